"""Importing a release's model as a base model, for any project to start from."""

import shapely
from django.db import transaction
from django.utils.translation import gettext as _
from pydantic import ValidationError

from hub import licences
from hub.errors import Conflict, HubError
from hub.geo.plane import units_per_metre
from hub.geo.polygons import joined
from hub.jobs.runner import land
from hub.progress import Progress, stage
from hub.projects.models import Project
from hub.storage.files import discarded_on_failure
from hub.validation import require_valid
from labeling.tasks.models import Split
from stac_export.harvesting.documents import Document, OutputClass
from stac_export.harvesting.features import area_of
from stac_export.harvesting.holdings import read_chips
from stac_export.harvesting.models import Dataset
from stac_export.harvesting.opening import Opened, opened, require_offer
from training.models import BaseModel

WEIGHTS_BYTES = 2_000_000_000
MOST_CLASSES = 9
# Encoder pixels across a typical object. Far from these, a model would read imagery at an absurd scale.
PIXELS_ACROSS = (2, 500)


def require_takeable(dataset: Dataset, name: str) -> None:
    require_offer(dataset, "model")
    if not dataset.lends_model:
        raise Conflict(_("Only a model of outlines can be imported. Import the labels, and train on them."))
    require_valid(BaseModel(name=name), only=["name"])
    if Project.objects.filter(slug=name).exists():
        raise Conflict(_("A project is called %(name)s. Give the model another name.") % {"name": name})


def import_as_model(dataset: Dataset, name: str, progress: Progress) -> list[str]:
    require_takeable(dataset, name)
    from stac_export.harvesting.weights import checked_model
    from training import workshop
    from training.learners.pixel import OBJECT_SIZE

    with opened(dataset, "model", progress) as source:
        item = next(source.reader.items(source.main[0]), None)
        if item is None or item.properties.card is None or "weights" not in item.assets:
            raise HubError(f"The model of {dataset} is not one that this hub can run.")
        class_names, ground = _class_names(item), _ground_seen(source, item, stage(progress, 0, 0.5))
        progress(0.5, "Fetching the weights")
        path = source.reader.file(item, item.assets["weights"], WEIGHTS_BYTES)
        progress(0.8, "Checking the weights")
        fitted = checked_model(path, len(class_names), dataset.name)
        size = item.properties.object_size or fitted.resolution * OBJECT_SIZE
        if not PIXELS_ACROSS[0] <= size / fitted.resolution <= PIXELS_ACROSS[1]:
            raise HubError(f"The model of {dataset} states a size of object that does not fit its weights.")
        weights = workshop.store(fitted, "bases")
    terms = item.properties.licences or source.main[0].licences or [licences.PROPRIETARY]
    base = BaseModel(
        name=name,
        weights=weights,
        class_names=class_names,
        object_size=size,
        object_metres=size / units_per_metre(area_of(item.geometry, item.id)),
        ground=ground,
        ancestry=[{"name": dataset.name, "licences": terms, "binding": terms, "credits": source.credits}],
    )
    with discarded_on_failure(weights), transaction.atomic():
        require_takeable(dataset, name)
        land()
        base.save()
        source.record(base=base)
    return [
        f"Imported {base}, which knows {', '.join(class_names)}, under {' and '.join(terms)}.",
        f"Start from it on a project's model page, or with: trainathon train SLUG --from {base}",
        *source.report(),
    ]


def _class_names(item: Document) -> list[str]:
    try:
        names = [OutputClass.model_validate(c).name for each in item.properties.outputs for c in each.classes]
    except ValidationError:
        names = []
    if not 0 < len(names) <= MOST_CLASSES:
        raise HubError(f"{item.id} does not say which classes it knows.")
    return names


def _ground_seen(source: Opened, item: Document, progress: Progress) -> shapely.Geometry:
    """It is never scored on this ground. If the release does not say, that is all of its extent."""
    chips = read_chips(source, source.collections("labels"), progress)
    if not chips:
        return area_of(item.geometry, item.id)
    elsewhere = [area_of(item.properties.seen, item.id)] if item.properties.seen else []
    return joined([*(chip.ground for chip in chips if chip.split != Split.TEST), *elsewhere])
