"""Pooling projects and releases into a base model, and scoring it on each place that it has not seen."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from hub.errors import HubError
from hub.geo.plane import to_lonlat, units_per_metre
from hub.geo.polygons import joined
from hub.imagery.layer import layer_of
from hub.progress import Progress, stage
from hub.projects.lifecycle import require_outliner
from hub.projects.models import Project
from hub.validation import require_valid
from training.borrowing import lineage
from training.examples import outside_test
from training.learners.ground import hold_out
from training.learners.pooling import OBJECT_SIZE, Place, Pool, object_size
from training.models import BaseModel


@dataclass(frozen=True)
class Material:
    """What one source can teach. It holds no test ground."""

    place: Place
    class_names: list[str]
    lineage: dict[str, Any]


def material_of(project: Project) -> Material:
    require_outliner(project)
    return Material(
        Place(layer_of(project), outside_test(project)), project.recipe.class_names, lineage(project)
    )


def create_base(name: str, materials: Sequence[Material], progress: Progress) -> BaseModel:
    base = BaseModel(name=name, class_names=materials[0].class_names, object_size=OBJECT_SIZE)
    require_valid(base, only=["name"])
    _require_poolable(materials)
    from training import workshop

    pool, count = Pool([each.place for each in materials]), len(materials)
    shop = workshop.Workshop(pool)

    def fit(indexes: Sequence[int], report: Progress) -> Any:
        training, validation = hold_out(pool.examples(indexes))
        return shop.fit(training, validation, report, class_count=len(base.class_names))

    base.ancestry = []
    for index, material in enumerate(materials):
        report = stage(progress, index / (count + 1), (index + 1) / (count + 1))
        without = fit([other for other in range(count) if other != index], stage(report, 0, 0.8))
        base.ancestry.append(
            {
                **material.lineage,
                "left_out": shop.metrics(without, pool.examples([index]), stage(report, 0.8, 1)),
            }
        )
    fitted = fit(range(count), stage(progress, count / (count + 1), 1))

    grounds = [to_lonlat(each.place.examples.known) for each in materials]
    sizes = [object_size(each.place.examples.shapes) for each in materials]
    base.object_metres = float(
        np.median([size / units_per_metre(g) for size, g in zip(sizes, grounds, strict=True)])
    )
    base.ground, base.weights = joined(grounds), workshop.store(fitted, "bases")
    base.save()
    return base


def _require_poolable(materials: Sequence[Material]) -> None:
    if len(materials) < 2:
        raise HubError(
            "A base model needs at least two sources. To start from one project, use train --from."
        )
    for index, material in enumerate(materials):
        name, examples = material.lineage["name"], material.place.examples
        if not examples.shapes:
            raise HubError(f"{name} has no accepted labels outside its test split.")
        if material.class_names != materials[0].class_names:
            raise HubError(f"{name} and {materials[0].lineage['name']} have different classes.")
        for other in materials[:index]:
            if (examples.known & other.place.examples.known).area > 0.01 * examples.known.area:
                raise HubError(
                    f"{name} and {other.lineage['name']} cover the same ground, so neither could be scored "
                    "as unseen. Use one of them."
                )
