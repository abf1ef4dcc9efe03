"""Making a champion's report: what it gets wrong, and how its examples compare with the rest of the area."""

import dataclasses
from collections import Counter
from typing import Any

import numpy as np
import shapely

from hub.geo.geojson import geometry_json
from hub.geo.plane import to_lonlat, to_plane, units_per_metre
from hub.geo.polygons import joined
from hub.progress import Progress, stage
from labeling.tasks.models import Split, Task
from training import workshop
from training.examples import lesson, unseen
from training.learners import mistakes
from training.learners.ground import Examples, Outline, polygonal
from training.learners.masks import METHODS
from training.learners.scoring import LEAST_IOU, score
from training.learners.variety import unfamiliar_share
from training.models import Model

# Limits that keep a report quick in a project of any size.
TAUGHT_TASKS = 6
GLANCED_TASKS = 80
MAPPED_MISTAKES = 1000
PICTURES = 8
FEWEST_TO_COMPARE = 3


def inspect(model: Model, progress: Progress) -> dict[str, Any]:
    project = model.project
    given, shop, fitted = lesson(project), workshop.Workshop(project), workshop.load(model)
    taught = _spread(project.tasks.filter(accepted__in=model.submission_ids), GLANCED_TASKS)
    report: dict[str, Any] = {}

    # After a change of basis, the model may have trained on what is now validation ground.
    validation = unseen(given.validation, model)
    if validation.shapes and (model.is_borrowed or model.basis == given.basis):
        cutoff = None if project.recipe.is_cut else 0
        every = list(shop.outlines(fitted, validation.known, stage(progress, 0, 0.3), cutoff))
        if project.recipe.is_cut:
            report |= _by_extent(every, validation)
        else:
            report |= _on_validation(every, model.cutoff, validation, units_per_metre(project.area))

    sample = to_plane(joined([task.geometry for task in taught if task.split == Split.TRAIN][:TAUGHT_TASKS]))
    practised = given.training.within(polygonal(given.training.known & sample))
    report["training"] = shop.metrics(fitted, practised, stage(progress, 0.3, 0.6))

    rest = _spread(project.tasks.filter(state__in=Task.TO_MAP), GLANCED_TASKS)
    if min(len(taught), len(rest)) >= FEWEST_TO_COMPARE:
        looks: list[np.ndarray] = []
        for task in taught + rest:
            progress(0.6 + 0.4 * len(looks) / len(taught + rest), "Comparing finished ground with the rest")
            looks.append(shop.appearance(to_plane(task.geometry)))
        report["unfamiliar"] = unfamiliar_share(
            np.array(looks[: len(taught)]), np.array(looks[len(taught) :])
        )
    return report


def _spread(tasks: Any, most: int) -> list[Task]:
    """An even sample, which stays much the same from one report to the next."""
    keys = sorted(tasks.values_list("pk", flat=True), key=lambda key: key * 2654435761 % 2**32)[:most]
    found = tasks.in_bulk(keys)
    return [found[key] for key in keys]


def _on_validation(every: list[Outline], cutoff: float, examples: Examples, scale: float) -> dict[str, Any]:
    offered = [outline for outline in every if outline.confidence >= cutoff]
    edges_m2 = np.unique(np.round(np.quantile(shapely.area(examples.shapes), [1 / 3, 2 / 3]) / scale**2))
    bands = mistakes.by_size(offered, examples, list(edges_m2 * scale**2))
    found = mistakes.mistakes(offered, examples)
    return {
        "scores": [
            {"iou": iou, **dataclasses.asdict(score(offered, examples, iou))}
            for iou in (LEAST_IOU, mistakes.LOOSE_IOU)
        ],
        "average_precision": mistakes.average_precision(every, examples, mistakes.LOOSE_IOU),
        "sizes": [
            {"from_m2": low, "to_m2": high, **band}
            for low, high, band in zip(
                [0, *edges_m2.tolist()], [*edges_m2.tolist(), None], bands, strict=True
            )
        ],
        "mistake_counts": dict(Counter(mistake.kind for mistake in found).most_common()),
        **_shown(found, offered, examples),
    }


def _by_extent(offered: list[Outline], examples: Examples) -> dict[str, Any]:
    method = METHODS[examples.shape]
    found = mistakes.stray_parts(*method.compare(offered, examples)[2:])
    return {"scores": [method.score(offered, examples)], **_shown(found, offered, examples)}


def _shown(found: list[mistakes.Mistake], offered: list[Outline], examples: Examples) -> dict[str, Any]:
    return {
        "mistakes": [{"kind": each.kind, "geometry": _json(each.shape)} for each in found[:MAPPED_MISTAKES]],
        "pictures": [_scene(mistake, offered, examples) for mistake in _varied(found)],
    }


def _varied(found: list[mistakes.Mistake]) -> list[mistakes.Mistake]:
    """The worst of each kind, then the second worst of each, and so on."""
    seen = Counter[str]()
    turns = []
    for mistake in found:
        seen[mistake.kind] += 1
        turns.append(seen[mistake.kind])
    return [found[index] for index in np.argsort(turns, kind="stable")[:PICTURES]]


def _scene(mistake: mistakes.Mistake, offered: list[Outline], examples: Examples) -> dict[str, Any]:
    margin = -0.02 * mistake.shape.area**0.5 if examples.shape == "outline" else mistake.shape.length / 8
    around = mistake.shape.buffer(margin)
    return {
        "kind": mistake.kind,
        "focus": _json(mistake.shape),
        "people": [_json(shape) for shape in examples.shapes if shape.intersects(around)],
        "model": [_json(outline.shape) for outline in offered if outline.shape.intersects(around)],
    }


def _json(shape: shapely.Geometry) -> dict[str, Any]:
    return geometry_json(shapely.transform(to_lonlat(shape), lambda points: points.round(7)))
