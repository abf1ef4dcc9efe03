"""Making a project from a dataset's own chips, recipe, labels and splits."""

import contextlib
import re
from collections.abc import Iterator

import shapely
from django.db import transaction
from django.utils.translation import gettext as _

from hub.errors import Conflict, HubError
from hub.imagery.importing import import_imagery
from hub.imagery.models import Imagery
from hub.jobs.runner import land
from hub.locks import alone
from hub.progress import Progress, stage
from hub.projects.lifecycle import discard_project, setting_up
from hub.projects.models import Project
from hub.recipes.library import source_of
from hub.recipes.recipe import parse_recipe
from hub.validation import require_valid
from hub.wording import counted
from labeling.tasks import states
from labeling.tasks.importing import store_labels
from labeling.tasks.models import Submission
from labeling.tasks.recording import record
from stac_export.harvesting.ground import give_tasks, read_tasks, unfinished_parts
from stac_export.harvesting.holdings import read_holding, recipe_of
from stac_export.harvesting.layers import fetch_layer
from stac_export.harvesting.models import Dataset
from stac_export.harvesting.opening import Opened, opened, require_offer


def require_makeable(dataset: Dataset, slug: str, recipe: str) -> None:
    require_offer(dataset, "labels")
    require_offer(dataset, "source")
    if recipe and dataset.shape:
        raise HubError(_("%(dataset)s has its own recipe, so choose none.") % {"dataset": dataset})
    if not (recipe or dataset.shape):
        raise HubError(
            _("%(dataset)s has no recipe that this hub can read. Choose one.") % {"dataset": dataset}
        )
    if not _half_made(slug):
        require_valid(Project(slug=slug), only=["slug"])


def import_as_project(
    dataset: Dataset, slug: str, progress: Progress, recipe: str = "", as_class: str = ""
) -> list[str]:
    """`recipe` is for a dataset with none. Everything is fetched and checked before anything is made."""
    require_makeable(dataset, slug, recipe)
    with _alone(slug), opened(dataset, "labels", progress) as source:
        if not recipe and not recipe_of(source.main[0]):
            raise Conflict(f"{dataset} has changed at its source. Refresh the source.")
        text = source_of(recipe) if recipe else source.main[0].recipe
        holding = read_holding(source, stage(progress, 0, 0.2))
        incoming = holding.incoming(parse_recipe(text), as_class)
        tasks = [] if recipe else read_tasks(source, holding)
        incoming.unclear += unfinished_parts(tasks, holding)
        current = fetch_layer(source, holding, Imagery.Role.CURRENT, stage(progress, 0.2, 0.45))
        before = fetch_layer(source, holding, Imagery.Role.BEFORE, stage(progress, 0.45, 0.55))
        with _new_project(source, slug, text) as project:
            harvest = source.record(project=project, is_complete=False)
            for role, layer, span in [("current", current, (0.55, 0.75)), ("before", before, (0.75, 0.85))]:
                if layer.paths:
                    facts = {"role": role, "licence": layer.licence, "credit": layer.credit}
                    import_imagery(project, layer.paths, stage(progress, *span), date=layer.date, **facts)
            progress(0.85, "Storing tasks and labels")
            with transaction.atomic():
                give_tasks(project, tasks, holding)
                report = store_labels(project, incoming)
                bare = _set_aside(project, current.grounds) if tasks else 0
                land()
                harvest.is_complete = True
                harvest.save()
    made = (
        f"Created {slug} from {dataset}: {counted(project.tasks.count(), 'task')}. Only the team can see it."
    )
    aside = [f"Marked as bad imagery, since the dataset has none for them: {counted(bare, 'task')}."]
    return [made, *report, *aside * bool(bare), *source.report()]


@contextlib.contextmanager
def _new_project(source: Opened, slug: str, recipe: str) -> Iterator[Project]:
    path, dataset = source.reader.scratch / "recipe.toml", source.dataset
    path.write_text(recipe, "utf-8", newline="")
    name = re.sub(r", version \d+$", "", dataset.title)[:100]
    with setting_up(slug=slug, name=name, recipe=str(path)) as project:
        yield project


@contextlib.contextmanager
def _alone(slug: str) -> Iterator[None]:
    """Under this lock, a half-made project of this name can only be what a killed import left."""
    with alone(f"harvest {slug}", f"Another import is making {slug}."):
        if left := _half_made(slug):
            discard_project(left)
        yield


def _half_made(slug: str) -> Project | None:
    return Project.objects.filter(slug=slug, harvests__is_complete=False, area_km2=0).first()


def _set_aside(project: Project, imaged: list[shapely.Geometry]) -> int:
    """A release has chips only of finished tasks. The rest keep their splits, but nobody can map them."""
    tree = shapely.STRtree(imaged)
    tasks = project.tasks.all()
    bare = [task for task in tasks if not len(tree.query(task.geometry.point_on_surface(), "intersects"))]
    for task in bare:
        record(task, [], kind=Submission.Kind.UNUSABLE, comment="The imported dataset has no imagery here.")
    states.refresh(project, bare)
    return len(bare)
