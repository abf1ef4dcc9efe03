"""Footprints to grade, outlined by another project's model."""

import itertools
import json
from collections import Counter

from django.db import transaction
from django.utils.translation import gettext as _

from hub import licences
from hub.errors import Conflict, HubError
from hub.footprints.found import Account, fingerprints
from hub.footprints.storing import KNOWN, Rows, store_footprints
from hub.geo.bulk import Packed
from hub.geo.matching import as_array, on_free_ground
from hub.geo.plane import to_lonlat, to_plane, units_per_metre
from hub.geo.polygons import only_polygons
from hub.imagery.layer import open_layer
from hub.imagery.models import Imagery, stack_of
from hub.progress import Progress, stage
from hub.projects.lifecycle import require_tasks
from hub.projects.models import Project
from training.borrowing import lineage
from training.models import Model

MARK = "outlined_by"


def takes_outlines(project: Project) -> bool:
    """Where people trace, a model's outlines are suggestions, and are kept off blind tasks."""
    return project.recipe.shape == "grade" and not project.recipe.cells and project.layers.exists()


def detectors() -> dict[str, Model]:
    """The champions that outline separate objects, by their project's slug."""
    champions = Model.objects.filter(is_champion=True).select_related("project").order_by("project__slug")
    found = champions.defer("submission_ids", "report", "project__area")
    return {each.project.slug: each for each in found if each.project.recipe.learns_outlines}


def find_detector(project: Project, source: str) -> Model:
    require_tasks(project)
    if not takes_outlines(project):
        raise Conflict(_("Only a project that grades footprints on imagery can take them from a model."))
    known = detectors()
    if source not in known:
        text = _("%(name)s is not a project with a model that outlines objects. There are: %(known)s.")
        raise HubError(text % {"name": source, "known": ", ".join(known) or _("none yet")})
    return known[source]


def detect_footprints(project: Project, source: str, progress: Progress) -> list[str]:
    """Add what the source's champion finds in the earliest imagery, wherever no footprint is known."""
    from training import workshop

    model = find_detector(project, source)
    imagery = stack_of(project, Imagery.Role.BEFORE).first() or stack_of(project)[0]
    size = model.object_size / units_per_metre(model.project.area) * units_per_metre(project.area)
    ground = only_polygons(project.area & imagery.coverage)
    shop, fitted = workshop.Workshop(open_layer(imagery.key)), workshop.load(model, size)
    found = shop.outlines(fitted, to_plane(ground), stage(progress, 0, 0.9))
    shapes = [to_lonlat(each.shape) for each in found]
    if not shapes:
        raise HubError(
            f"{model} of {source} found nothing in this imagery. Train it on imagery more like it."
        )

    progress(0.9, "Storing footprints")
    mark, licence = f"model {model.version} of {source}", _licence(model)
    with transaction.atomic():
        project.lock()
        is_free = on_free_ground(shapes, list(project.footprints.values_list("geometry", flat=True)))
        new = list(itertools.compress(shapes, is_free))
        details = [(json.dumps({MARK: mark}), "{}", "")] * len(new)
        rows = Rows(fingerprints(new), Packed.of(as_array(new)), details)
        report = store_footprints(project, [rows], licence, Account(Counter({KNOWN: len(shapes) - len(new)})))
    return (
        [*report, f"They were outlined by {mark}, under {licence}, and nobody has checked them."]
        if new
        else report
    )


def _licence(model: Model) -> str:
    own = model.project.labels.values_list("licence", flat=True).distinct().order_by("licence")
    inherited = licences.inherited([*model.ancestry, lineage(model.project)])
    return licences.combined([licences.LABELS_DEFAULT, *own, *sorted(inherited)])
