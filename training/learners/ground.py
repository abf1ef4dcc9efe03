"""What goes into a learner and what comes out. All geometry is in one planar frame."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil, floor
from typing import Protocol, TypeAlias

import numpy as np
import shapely
from shapely import MultiPolygon, Polygon

from hub.geo.plane import WORLD, Bounds
from hub.geo.polygons import polygon_parts, reaches_into

Area: TypeAlias = Polygon | MultiPolygon

# A web map tile at zoom 20, so that held-out windows never leave slivers along the edges of tasks.
HELD_OUT_SIDE = WORLD / 2**20


class Pixels(Protocol):
    @property
    def key(self) -> str:
        """Identifies the imagery and its rendering, for caches."""

    @property
    def resolution(self) -> float:
        """The side of a native pixel, in frame units."""

    def render(self, bounds: Bounds, width: int, height: int) -> np.ndarray:
        """RGBA as uint8 (4, height, width), north up, with alpha 0 where there is no imagery."""


@dataclass
class Examples:
    """Inside `known`, whatever is not a shape is background. Outside it, nothing is assumed."""

    shapes: list[Area]
    classes: list[int]
    known: Area

    def within(self, ground: Area) -> "Examples":
        """The same examples on less ground. Shapes stay whole."""
        kept = [index for index, shape in enumerate(self.shapes) if reaches_into(shape, ground)]
        return Examples([self.shapes[i] for i in kept], [self.classes[i] for i in kept], ground)


@dataclass
class Outline:
    shape: Polygon
    class_index: int
    confidence: float


def hold_out(examples: Examples) -> tuple[Examples, Examples]:
    """Split examples into training and validation, by windows that depend on position alone.

    One window in seven is held out, on a lattice where no two of them touch. If that would leave
    nothing to learn from, training keeps everything and validation is empty.
    """
    windows = MultiPolygon(
        [
            square(column, row, HELD_OUT_SIDE)
            for column, row in squares_over(examples.known, HELD_OUT_SIDE)
            if (column + 3 * row) % 7 == 0
        ]
    )
    training = examples.within(polygonal(examples.known.difference(windows)))
    if not mostly_inside(training.shapes, training.known).any():
        return examples, Examples([], [], MultiPolygon())
    return training, examples.within(polygonal(examples.known.intersection(windows)))


def mostly_inside(shapes: list[Area], ground: Area) -> np.ndarray:
    """Whether at least half of each shape lies on `ground`."""
    array = np.array(shapes, dtype=object)
    shapely.prepare(ground)
    inside = shapely.contains(ground, array)
    crossing = shapely.intersects(ground, array) & ~inside
    share = shapely.area(shapely.intersection(array[crossing], ground))
    inside[crossing] = 2 * share >= shapely.area(array[crossing])
    return inside


def polygonal(geometry: shapely.Geometry) -> MultiPolygon:
    """Drop the stray lines and points that overlays leave where edges coincide."""
    return MultiPolygon(polygon_parts(geometry))


def square(column: int, row: int, side: float) -> Polygon:
    return shapely.box(column * side, row * side, (column + 1) * side, (row + 1) * side)


def squares_over(ground: Area, side: float) -> list[tuple[int, int]]:
    """The (column, row) of every square of a grid through the origin that meets `ground`."""

    def over(part: Polygon) -> Iterator[tuple[int, int]]:
        west, south, east, north = (edge / side for edge in part.bounds)
        shapely.prepare(part)
        for column in range(floor(west), ceil(east)):
            for row in range(floor(south), ceil(north)):
                if part.intersects(square(column, row, side)):
                    yield column, row

    return sorted({place for part in polygonal(ground).geoms for place in over(part)})
