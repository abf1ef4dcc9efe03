"""Cutting ground into pieces along map tiles."""

import math
from dataclasses import dataclass

import numpy as np
import shapely
from django.utils.translation import gettext

from hub.errors import HubError
from hub.geo.plane import WORLD, tile_bounds, to_lonlat, to_plane, units_per_metre
from hub.geo.polygons import SLIVER_METRES, polygon_parts, without_slivers

MOST_TASKS = 500_000
CHILDREN = np.array([[0, 0], [1, 0], [0, 1], [1, 1]])


@dataclass(frozen=True)
class Piece:
    x: int
    y: int
    shape: shapely.Geometry
    in_test_area: bool


@dataclass(frozen=True)
class Grid:
    """Pieces as arrays. Only those on an edge have a shape, so that many take little memory."""

    zoom: int
    tiles: np.ndarray
    """The x and y of each."""
    in_test_area: np.ndarray
    cuts: np.ndarray
    """The shape of each, or None where it is the whole tile."""

    def __len__(self) -> int:
        return len(self.tiles)

    def shapes(self, which: np.ndarray | slice) -> np.ndarray:
        cuts = self.cuts[which]
        return np.where(shapely.is_missing(cuts), _boxes(self.zoom, self.tiles[which]), cuts)


def zoom_for(ground: shapely.Geometry, metres: float) -> int:
    """The zoom whose tiles are nearest this width on the ground."""
    return round(math.log2(WORLD / (metres * units_per_metre(ground))))


def cut(ground: shapely.Geometry, zoom: int, test_area: shapely.Geometry | None = None) -> list[Piece]:
    grid = lay_out(ground, zoom, test_area)
    columns = (grid.tiles.tolist(), grid.shapes(slice(None)), grid.in_test_area.tolist())
    return [Piece(x, y, shape, in_test_area) for (x, y), shape, in_test_area in zip(*columns, strict=True)]


def lay_out(ground: shapely.Geometry, zoom: int, test_area: shapely.Geometry | None = None) -> Grid:
    """One piece for each tile, or two where the test area's edge runs through it."""
    require_few_tiles(ground, zoom)
    sides = [ground] if test_area is None else [ground - test_area, ground & test_area]
    tiles, cuts = zip(*(_tiles_of(side, zoom) for side in sides), strict=True)
    require_few(sum(map(len, tiles)))
    in_test_area = np.repeat([False, True][: len(sides)], [len(each) for each in tiles])
    return Grid(zoom, np.concatenate(tiles), in_test_area, np.concatenate(cuts))


def require_few_tiles(ground: shapely.Geometry, zoom: int) -> None:
    """Refuse at once ground whose size alone is too much."""
    require_few(to_plane(ground).area / (WORLD / 2**zoom) ** 2)


def require_few(count: float) -> None:
    if count > MOST_TASKS:
        raise HubError(
            gettext("The area would make more than %(most)s tasks or cells. Split it into several projects.")
            % {"most": f"{MOST_TASKS:,}"}
        )


def _tiles_of(ground: shapely.Geometry, zoom: int) -> tuple[np.ndarray, np.ndarray]:
    """Descending from the whole world visits only tiles that hold ground, however far apart they lie.

    A tile inside the ground needs no more geometry. One on its edge is cut from its parent's piece, so that
    each corner of a ragged outline is met once for each zoom, and not once for each tile.
    """
    pieces = _only_polygons(np.array([ground]))
    ground = pieces[0]
    shapely.prepare(ground)
    inside, edge = np.zeros((0, 2), np.int32), np.zeros((1, 2), np.int32)
    for level in range(1, zoom + 1):
        inside, edge = _children(inside), _children(edge)
        boxes = _boxes(level, edge)
        is_inside = shapely.contains_properly(ground, boxes)
        on_edge = np.flatnonzero(shapely.intersects(ground, boxes) & ~is_inside)
        inside = np.concatenate([inside, edge[is_inside]])
        require_few(len(inside) * 4 ** (zoom - level) + len(on_edge))
        edge, pieces = edge[on_edge], _clipped(pieces[on_edge // 4], boxes[on_edge])

    pieces = _without_slivers(pieces)
    kept = ~shapely.is_empty(pieces)
    tiles = np.concatenate([inside, edge[kept]])
    order = _along_the_quadtree(tiles, zoom)
    return tiles[order], np.concatenate([np.full(len(inside), None), pieces[kept]])[order]


def _children(tiles: np.ndarray) -> np.ndarray:
    return (2 * tiles[:, None] + CHILDREN.astype(tiles.dtype)).reshape(-1, 2)


def _boxes(zoom: int, tiles: np.ndarray) -> np.ndarray:
    return to_lonlat(shapely.box(*tile_bounds(zoom, *tiles.T)))


def _clipped(pieces: np.ndarray, boxes: np.ndarray) -> np.ndarray:
    # At the first zooms, all of a project's ground lies in one tile.
    crosses = ~shapely.covers(boxes, shapely.envelope(pieces))
    pieces[crosses] = _only_polygons(shapely.intersection(pieces[crosses], boxes[crosses]))
    return pieces


def _only_polygons(shapes: np.ndarray) -> np.ndarray:
    """Where two shapes touch, their intersection has lines and points."""
    polygonal = [shapely.GeometryType.POLYGON, shapely.GeometryType.MULTIPOLYGON]
    for index in np.flatnonzero(~np.isin(shapely.get_type_id(shapes), polygonal)):
        shapes[index] = shapely.MultiPolygon(polygon_parts(shapes[index]))
    return shapes


def _without_slivers(pieces: np.ndarray) -> np.ndarray:
    """With no holes, a sliver's area is at most its perimeter times half its width. That clears most."""
    parts, owners = shapely.get_parts(pieces, return_index=True)
    flat, scale = to_plane(parts), 1 / np.cos(np.radians(shapely.bounds(parts)[:, 1]))
    is_thin = shapely.area(flat) <= shapely.length(flat) * scale * SLIVER_METRES / 2
    for index in np.unique(owners[is_thin | (shapely.get_num_interior_rings(parts) > 0)]):
        pieces[index] = without_slivers(pieces[index])
    return pieces


def _along_the_quadtree(tiles: np.ndarray, zoom: int) -> np.ndarray:
    """An order in which neighbours stay together."""
    key = np.zeros(len(tiles), np.int64)
    for bit in reversed(range(zoom)):
        key = 4 * key + (tiles >> bit & 1) @ (1, 2)
    return np.argsort(key)
