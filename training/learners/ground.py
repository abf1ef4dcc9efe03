"""What goes into a learner and what comes out. All geometry is in one planar frame."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from math import ceil, floor, log2
from typing import Protocol, TypeAlias

import numpy as np
import shapely
from shapely import MultiPolygon, Polygon

from hub.geo.plane import WORLD, Bounds, to_lonlat, units_per_metre
from hub.geo.polygons import polygon_parts, reaches_into

Area: TypeAlias = Polygon | MultiPolygon

# A web map tile at zoom 20, so that held-out windows never leave slivers along the edges of tasks.
HELD_OUT_SIDE = WORLD / 2**20
# For lines and areas it is the tile nearest this many pixels wide, if that is larger than zoom 19's.
HELD_OUT_PIXELS = 64
# In frame units. A line this near some ground shows on it.
LINE_REACH = 6


class Pixels(Protocol):
    @property
    def key(self) -> str:
        """Identifies the imagery and its rendering, for caches."""

    @property
    def resolution(self) -> float:
        """The side of a native pixel, in frame units."""

    def render(self, bounds: Bounds, width: int, height: int) -> np.ndarray:
        """RGBA as uint8 (4, height, width), north up, with alpha 0 where there is no imagery.

        Further bands may follow, as bytes too.
        """


@dataclass
class Examples:
    """Inside `known`, whatever is not a shape is background. Outside it, nothing is assumed."""

    shapes: list[shapely.Geometry]
    classes: list[int]
    known: Area
    shape: str = "outline"

    def within(self, ground: Area) -> "Examples":
        """The same examples on less ground. Shapes stay whole."""
        near = ground.buffer(LINE_REACH) if self.shape == "line" else ground
        kept = [index for index, shape in enumerate(self.shapes) if reaches_into(shape, near)]
        return replace(
            self, shapes=[self.shapes[i] for i in kept], classes=[self.classes[i] for i in kept], known=ground
        )


@dataclass
class Outline:
    """What a model finds: an object, a stretch of line or a region."""

    shape: shapely.Geometry
    class_index: int
    confidence: float


def held_out_side(shape: str, resolution: float) -> float:
    if shape == "outline":
        return HELD_OUT_SIDE
    return HELD_OUT_SIDE * 2 ** max(round(log2(HELD_OUT_PIXELS * resolution / HELD_OUT_SIDE)), 1)


def hold_out(examples: Examples, side: float = HELD_OUT_SIDE) -> tuple[Examples, Examples]:
    """Split examples into training and validation, by windows that depend on position alone.

    One window in seven is held out, on a lattice where no two of them touch. If that would leave
    nothing to learn from, training keeps everything and validation is empty.
    """
    windows = MultiPolygon(
        [
            square(column, row, side)
            for column, row in squares_over(examples.known, side)
            if (column + 3 * row) % 7 == 0
        ]
    )
    training = examples.within(polygonal(examples.known.difference(windows)))
    if not mostly_inside(training.shapes, training.known).any():
        return examples, Examples([], [], MultiPolygon(), examples.shape)
    return training, examples.within(polygonal(examples.known.intersection(windows)))


def mostly_inside(shapes: list[Area], ground: Area) -> np.ndarray:
    """Whether at least half of each shape lies on `ground`."""
    array = np.array(shapes, dtype=object)
    shapely.prepare(ground)
    inside = shapely.contains(ground, array)
    crossing = shapely.intersects(ground, array) & ~inside
    size = shapely.area if shapely.area(array).any() else shapely.length
    inside[crossing] = 2 * size(shapely.intersection(array[crossing], ground)) >= size(array[crossing])
    return inside


def metre_on(ground: Area) -> float:
    """In frame units, where most of the ground is."""
    largest = max(polygon_parts(ground), key=shapely.area, default=None)
    return units_per_metre(to_lonlat(largest.envelope)) if largest else 1.0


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
