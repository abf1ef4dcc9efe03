"""Storing and offering a model's suggestions. No traced shape ever lies on a footprint or a label."""

import copy
from collections.abc import Sequence

import numpy as np
import shapely
from django.db import transaction

from hub.geo.matching import as_array, overlaps
from hub.geo.polygons import joined, polygon_parts
from hub.prepared import insert
from hub.recipes.numbers import presentable
from labeling.tasks.models import Suggestion, Task
from labeling.tasks.remainders import remainder
from labeling.tasks.surroundings import Surroundings

# Overlapping more than this, a suggestion is the mapped object itself; less, and it is a neighbour.
MOST_TRIMMED = 0.2


@transaction.atomic
def replace_suggestions(task: Task, model_id: int, suggestions: Sequence[Suggestion]) -> None:
    task.project.lock()
    # Someone who has held the task may have the old ones on screen, or in a draft.
    if not task.leases.exists():
        task.suggestions.all().delete()
    if not task.suggestions.filter(model_id=model_id, traced=False).exists():
        for suggestion in suggestions:
            suggestion.task = task
            if (number := task.project.recipe.number) and suggestion.value is not None:
                suggestion.value = presentable(number, suggestion.value)
        insert(suggestions)
    Task.objects.filter(pk=task.pk).update(suggested_by=model_id)


def offered(around: Surroundings) -> list[Suggestion]:
    """The task's suggestions, trimmed to what is mapped by now. Of grades, those that are still wanted."""
    task = around.task
    if task.suggested_by is None:
        return []
    rejected = task.latest.rejected if task.latest and not around.is_blind else ()
    stored = around.suggestions
    if task.project.recipe.shape == "grade":
        pending = {each.pk for each in around.starting_footprints}
        return [each for each in stored if each.footprint_id in pending]
    return trimmed([each for each in stored if each.pk not in rejected], around)


def trimmed(suggestions: Sequence[Suggestion], around: Surroundings) -> list[Suggestion]:
    if not around.task.project.recipe.is_cut:
        return clear_of(suggestions, around.mapped)
    rests = [
        _with(each, remainder(each.geometry, around.mapped, around.task.geometry)) for each in suggestions
    ]
    return [each for each in rests if not each.geometry.is_empty]


def _with(suggestion: Suggestion, shape: shapely.Geometry) -> Suggestion:
    trimmed = copy.copy(suggestion)
    trimmed.geometry = shape
    return trimmed


def clear_of(suggestions: Sequence[Suggestion], mapped: Sequence[shapely.Geometry]) -> list[Suggestion]:
    obstacles = as_array(mapped)
    i, j, common = overlaps(as_array([each.geometry for each in suggestions]), obstacles)
    clear, touched = [], set(i[common > 0].tolist())
    for index, suggestion in enumerate(suggestions):
        if index in touched:
            hits = np.flatnonzero((i == index) & (common > 0))
            shape, under = suggestion.geometry, obstacles[j[hits]]
            rest = max(polygon_parts(shape - joined(list(under))), key=shapely.area, default=None)
            swallows = (common[hits] > 0.5 * shapely.area(under)).any()
            if rest is None or swallows or rest.area < (1 - MOST_TRIMMED) * shape.area:
                continue
            suggestion = _with(suggestion, rest)
        clear.append(suggestion)
    return clear
