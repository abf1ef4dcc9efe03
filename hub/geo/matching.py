"""Pairing shapes that stand for the same thing."""

from collections.abc import Iterator, Sequence

import numpy as np
import shapely

# A shape that overlaps others by more than this is the same roof, drawn differently.
TOUCHING = 0.2
Shapes = Sequence[shapely.Geometry] | np.ndarray


def as_array(shapes: Shapes) -> np.ndarray:
    return np.fromiter(shapes, dtype=object, count=len(shapes))


def overlaps(left: np.ndarray, right: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """For each pair that touches: its index in `left`, its index in `right`, and the area they share."""
    i, j = shapely.STRtree(right).query(left, predicate="intersects")
    return i, j, shared_areas(left[i], right[j])


def shared_areas(left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """Pair by pair. Many are copies, such as an accepted suggestion, and need no overlay."""
    areas, differ = shapely.area(left), ~shapely.equals_exact(left, right)
    areas[differ] = shapely.area(shapely.intersection(left[differ], right[differ]))
    return areas


def covered_share(shapes: Sequence[shapely.Geometry], covers: Sequence[shapely.Geometry]) -> np.ndarray:
    """How much of each shape lies under the covers, from 0 to 1."""
    below = as_array(shapes)
    i, _, common = overlaps(below, as_array(covers))
    return np.minimum(np.bincount(i, common, minlength=len(below)) / shapely.area(below), 1)


def on_free_ground(shapes: Sequence[shapely.Geometry], known: Sequence[shapely.Geometry]) -> list[bool]:
    """For each polygon, whether it is none of those that are known."""
    if not shapes or not known:
        return [True] * len(shapes)
    # A large polygon round a small one is hardly covered by it, but the ground is not free.
    swallowed = [each for each, share in zip(known, covered_share(known, shapes), strict=True) if share > 0.5]
    inside = shapely.STRtree(shapely.point_on_surface(as_array(swallowed)))
    return [
        share <= TOUCHING and not len(inside.query(each, "intersects"))
        for each, share in zip(shapes, covered_share(shapes, known), strict=True)
    ]


def matches(left: Shapes, right: Shapes, least_iou: float) -> Iterator[tuple[int, int]]:
    """One-to-one pairs of indexes, best intersection over union first."""
    first, second = as_array(left), as_array(right)
    i, j, common = overlaps(first, second)
    iou = common / (shapely.area(first[i]) + shapely.area(second[j]) - common)
    used_left, used_right = set(), set()
    for pair in np.argsort(-iou, kind="stable")[: np.count_nonzero(iou >= least_iou)]:
        if i[pair] not in used_left and j[pair] not in used_right:
            used_left.add(i[pair])
            used_right.add(j[pair])
            yield int(i[pair]), int(j[pair])
