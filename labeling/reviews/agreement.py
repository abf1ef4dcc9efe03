"""How far two answers to one task agree, from 0 to 1."""

from collections.abc import Sequence

import numpy as np
import shapely

from hub.geo.lines import body
from hub.geo.matching import as_array, covered_share, matches, shared_areas
from hub.geo.polygons import joined
from hub.recipes.numbers import nearness
from hub.recipes.recipe import Number
from labeling.tasks.models import Label, Suggestion

# Intersection over union. Two outlines agree wholly from the second, and not at all below the first.
APART, TOGETHER = 0.4, 0.7

Shapes = Sequence[Label | Suggestion]


def agreement(shape: str, left: Shapes, right: Shapes, number: Number | None = None) -> float:
    """Like F1, with one agreed object thrown in, so that one slip in a nearly empty task is no verdict."""
    if shape == "grade":
        shared = _grades(left, right, number)
    else:
        shared = {"outline": _outlines, "line": _lines, "area": _areas}[shape](left, right)
    return (2 * shared + 1) / (len(left) + len(right) + 1)


def _outlines(left: Shapes, right: Shapes) -> float:
    ones, others = (as_array([each.geometry for each in side]) for side in (left, right))
    i, j = np.array([*matches(ones, others, APART)], int).reshape(-1, 2).T
    common = shared_areas(ones[i], others[j])
    iou = common / (shapely.area(ones[i]) + shapely.area(others[j]) - common)
    is_alike = [left[one].class_name == right[other].class_name for one, other in zip(i, j, strict=True)]
    return float(np.sum(np.minimum(1, (iou - APART) / (TOGETHER - APART)) * np.where(is_alike, 1, 0.5)))


def _lines(left: Shapes, right: Shapes) -> float:
    """Two people break a network into lines differently, so each line counts by how much of it is covered."""
    ones, others = ([body(each.geometry) for each in side] for side in (left, right))
    shares = np.concatenate([covered_share(ones, others), covered_share(others, ones)])
    return float(np.minimum(1, shares / TOGETHER).sum()) / 2


def _areas(left: Shapes, right: Shapes) -> float:
    """By the ground that both give one class, however they break it into shapes."""
    either, common = joined([each.geometry for each in [*left, *right]]).area, 0.0
    for name in {each.class_name for each in left}:
        one, other = (
            joined([each.geometry for each in side if each.class_name == name]) for side in (left, right)
        )
        common += (one & other).area
    return float(np.interp(common / (either or 1), (APART, TOGETHER), (0, 1))) * (len(left) + len(right)) / 2


def _grades(left: Shapes, right: Shapes, number: Number | None) -> float:
    others = {each.footprint_id: each for each in right}
    pairs = [(each, others[each.footprint_id]) for each in left if each.footprint_id in others]
    if number:
        return sum(nearness(number, one.value or 0, other.value or 0) for one, other in pairs)
    return sum(one.class_name == other.class_name for one, other in pairs)
