"""Importing a dataset's labels into a project that has its own imagery, tasks and splits."""

from dataclasses import replace

import shapely
from django.db import transaction
from django.utils.translation import gettext as _

from hub.errors import Conflict, HubError
from hub.geo.lines import body
from hub.geo.polygons import joined, only_polygons, reaches_into
from hub.geo.vectors import require_overlap
from hub.progress import Progress, stage
from hub.projects.lifecycle import require_area
from hub.projects.models import Project
from labeling.tasks.borders import tasks_under
from labeling.tasks.importing import store_labels
from labeling.tasks.incoming import Given, Incoming
from labeling.tasks.joining import join_grades
from labeling.tasks.models import Split
from labeling.tasks.sharing_out import holders
from stac_export.harvesting.holdings import read_holding
from stac_export.harvesting.models import Dataset
from stac_export.harvesting.opening import opened, require_offer

HELD_BACK = "held back: in the source's test split, but not in this project's"
LEARNED = "in the source's test split will be learned from here, so do not score this project's models there"


def require_fit(dataset: Dataset, project: Project) -> None:
    require_offer(dataset, "labels")
    require_area(project)
    if dataset.shape not in ("", project.recipe.shape):
        text = _("%(dataset)s and %(project)s have different shapes of label.")
        raise Conflict(text % {"dataset": dataset, "project": project})


def import_as_labels(
    dataset: Dataset, project: Project, progress: Progress, train_on_test: bool = False, as_class: str = ""
) -> list[str]:
    """The source's test labels are taken only where they stay test labels, unless `train_on_test`."""
    require_fit(dataset, project)
    with opened(dataset, "labels", progress) as source:
        holding = read_holding(source, stage(progress, 0, 0.8))
    require_overlap([holding.ground()], project.area, dataset.name, "the project's area")
    incoming = holding.incoming(project.recipe, as_class)
    # The project's own splits stand. Only a test label may ask for a task, so as to stay one.
    incoming.given = [
        each if each.split == Split.TEST else replace(each, split="") for each in incoming.given
    ]
    progress(0.8, "Storing labels")
    with transaction.atomic():
        project.lock()
        join_grades(project, incoming)
        _guard_test_split(project, incoming, holding.ground(Split.TEST), train_on_test)
        report = store_labels(project, incoming)
        source.record(project=project)
    return [*report, *source.report()]


def _guard_test_split(project: Project, incoming: Incoming, theirs: shapely.Geometry, allowed: bool) -> None:
    tasks = tasks_under(project.pk, [incoming.complete, *(each.geometry for each in incoming.given)])
    exposed = only_polygons(theirs - joined([t.geometry for t in tasks if t.split == Split.TEST]))
    if project.recipe.is_cut:
        inside = exposed & project.area
        strays = [each for each in incoming.given if reaches_into(each.geometry, inside)]
    else:
        tests = [each for each in incoming.given if each.split == Split.TEST]
        found = holders(tests, tasks)
        strays = [each for each, task in zip(tests, found, strict=True) if task and task.split != Split.TEST]
    incoming.notes[LEARNED if allowed else HELD_BACK] += len(strays)
    if allowed:
        return
    incoming.complete = only_polygons(incoming.complete - exposed)
    if not reaches_into(incoming.complete, project.area):
        raise HubError(
            f"All that {incoming.name} has here is in its test split, and this project would learn from it. "
            "Import it as a new project, or allow training on its test labels."
        )
    # Lines and areas are cut to the complete area when they are stored.
    dropped: list[Given] = [] if project.recipe.is_cut else strays
    keys = {id(each) for each in dropped}
    incoming.unclear += [body(each.geometry) for each in dropped]
    incoming.given = [
        each
        for each in incoming.given
        if id(each) not in keys and reaches_into(each.geometry, incoming.complete)
    ]
