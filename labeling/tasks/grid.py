"""Cutting ground into pieces along map tiles."""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from django.utils.translation import gettext

from hub.errors import HubError
from hub.geo.plane import WORLD, tile_bounds, to_lonlat, units_per_metre
from hub.geo.polygons import without_slivers

MOST_TASKS = 500_000
CHILDREN = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])


@dataclass(frozen=True)
class Piece:
    x: int
    y: int
    shape: shapely.Geometry
    in_test_area: bool


def zoom_for(ground: shapely.Geometry, metres: float) -> int:
    """The zoom whose tiles are nearest this width on the ground."""
    return round(math.log2(WORLD / (metres * units_per_metre(ground))))


def cut(ground: shapely.Geometry, zoom: int, test_area: shapely.Geometry | None = None) -> list[Piece]:
    """One piece for each tile, or two where the test area's edge runs through it."""
    if test_area is None:
        return _cut(ground, zoom, in_test_area=False)
    return _cut(ground - test_area, zoom, in_test_area=False) + _cut(
        ground & test_area, zoom, in_test_area=True
    )


def _cut(ground: shapely.Geometry, zoom: int, in_test_area: bool) -> list[Piece]:
    shapely.prepare(ground)
    # Descending from the whole world visits only tiles that hold ground, however far apart they lie.
    tiles = np.zeros((1, 2), np.int64)
    for level in range(1, zoom + 1):
        tiles = (2 * tiles[:, None] + CHILDREN).reshape(-1, 2)
        boxes = to_lonlat(shapely.box(*tile_bounds(level, *tiles.T)))
        touched = shapely.intersects(ground, boxes)
        tiles, boxes = tiles[touched], boxes[touched]
        if len(tiles) > MOST_TASKS:
            raise HubError(
                gettext(
                    "The area would make more than %(most)s tasks or cells. Split it into several projects."
                )
                % {"most": f"{MOST_TASKS:,}"}
            )
    for index in np.flatnonzero(~shapely.covers(ground, boxes)):
        boxes[index] = without_slivers(boxes[index] & ground)
    kept = ~shapely.is_empty(boxes)
    return [
        Piece(x, y, shape, in_test_area)
        for (x, y), shape in zip(tiles[kept].tolist(), boxes[kept], strict=True)
    ]
