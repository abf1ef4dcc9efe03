"""Fitting an outline among neighbours that are already settled. Distances are in cells."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import shapely
from shapely import Polygon, affinity

from training.learners.squaring import Plan, largest_part, rotation

NEGLIGIBLE = 1e-6
WIDEST_GAP = 1.0  # a wider one is an alley
DEEPEST_OVERLAP = 1.5
MOST_TURN = np.radians(6)
MOST_SKEW = np.radians(3)
CORNER_COST = 0.02  # of an outline's area
OPEN_SIDES = [sides for sides in product((False, True), repeat=4) if 0 < sum(sides) < 4]


def settle(plan: Plan, neighbours: Sequence[Plan]) -> Plan:
    """Share the walls that nearly coincide, and overlap nobody. The shape may come out empty.

    Neighbours come in order of authority.
    """
    shape, angle = plan
    beside = [
        other for other in neighbours if other.angle is not None and shape.distance(other.shape) <= WIDEST_GAP
    ]
    if angle is not None and beside:
        turns = (np.array([other.angle for other in beside]) - angle + np.pi / 4) % (np.pi / 2) - np.pi / 4
        turn = next((turn for turn in turns if abs(turn) <= MOST_TURN), 0.0)
        shape, angle = affinity.rotate(shape, turn, "centroid", use_radians=True), angle + turn
        shape = _share_walls(shape, [other.shape for other in beside])
    for other in neighbours:
        overlap = shape.intersection(other.shape)
        if overlap.area > NEGLIGIBLE:
            shape = (
                largest_part(shape.difference(other.shape))
                if angle is None
                else _give_way(shape, angle, overlap)
            )
    return Plan(shape, angle)


def _walls(shape: Polygon) -> tuple[np.ndarray, np.ndarray]:
    """The start and the span of each outer wall, anticlockwise, as complex numbers."""
    corners = shapely.get_coordinates(shapely.orient_polygons(shape).exterior) @ (1, 1j)
    return corners[:-1], np.diff(corners)


def _share_walls(shape: Polygon, neighbours: list[Polygon]) -> Polygon:
    """Move each wall on to the line of the neighbour's wall that it faces for longest."""
    starts, spans = _walls(shape)
    their_starts, their_spans = map(np.concatenate, zip(*map(_walls, neighbours), strict=True))
    for wall, (start, span) in enumerate(zip(starts, spans, strict=True)):
        # Seen from here the wall runs along the real axis, with the shape above it.
        length = abs(span)
        far, near = ((ends - start) * length / span for ends in (their_starts, their_starts + their_spans))
        common = far.real.clip(0, length) - near.real.clip(0, length)
        depth = (far.imag + near.imag) / 2
        facing = (
            (abs(np.angle(far - near)) <= MOST_SKEW) & (depth >= -WIDEST_GAP) & (depth <= DEEPEST_OVERLAP)
        )
        facing &= common > np.minimum(length, abs(their_spans)) / 3
        if facing.any():
            best = (common * facing).argmax()
            starts[wall], spans[wall] = their_starts[best], -their_spans[best]
    before_starts, before_spans = np.roll(starts, 1), np.roll(spans, 1)
    crossing = (spans / before_spans).imag
    if (abs(crossing) < NEGLIGIBLE).any():
        return shape
    corners = starts - spans * ((starts - before_starts) / before_spans).imag / crossing
    moved = Polygon(np.column_stack([corners.real, corners.imag]), shape.interiors).simplify(NEGLIGIBLE)
    return moved if moved.is_valid and moved.intersection(shape).area > shape.area / 2 else shape


def _give_way(shape: Polygon, angle: float, overlap: shapely.Geometry) -> Polygon:
    """Cut `overlap` out with square corners: by moving a wall back, or by a notch where that saves enough."""
    turn = rotation(angle)
    upright = shapely.transform(shape, lambda points: points @ turn.T)
    taken = np.array(shapely.transform(overlap, lambda points: points @ turn.T).bounds)
    beyond = np.add(upright.bounds, (-1, -1, 1, 1))
    # Each cut covers the overlap and runs out of the shape on one or more sides.
    cuts = [shapely.box(*np.where(runs_out, beyond, taken)) for runs_out in OPEN_SIDES]
    options = [largest_part(rest).simplify(NEGLIGIBLE) for rest in shapely.difference(upright, cuts)]
    sound = [option for option in options if option.minimum_clearance > 0.5 and not option.is_empty]
    best = max(
        sound,
        key=lambda option: option.area - CORNER_COST * shape.area * len(option.exterior.coords),
        default=Polygon(),
    )
    return shapely.transform(best, lambda points: points @ turn)
