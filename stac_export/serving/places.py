"""Which of a collection's items a shape touches."""

import numpy as np
import shapely

from stac_export.serving.index import Index

FEW = 256  # boxes, which it is quickest to test one by one
MOST_BUFFERED = 200  # corners; with more, a buffer costs more than it saves


def surrounds(shape: shapely.Geometry, extent: shapely.Geometry) -> bool:
    # GEOS overlooks the holes of a collection whose polygons lie on each other.
    return not isinstance(shape, shapely.GeometryCollection) and shape.covers(extent)


def touched(index: Index, shape: shapely.Geometry) -> np.ndarray:
    """Whether each item intersects the shape, which should be prepared."""
    west, south, east, north = shape.bounds
    sides = index.bounds
    found = (sides[0] <= east) & (sides[2] >= west) & (sides[1] <= north) & (sides[3] >= south)
    odd = found[index.odd_rows]
    if not shape.equals_exact(shape.envelope, normalize=True):
        found[index.odd_rows] = False
        rows = np.flatnonzero(found)
        found[rows] = _boxes_touched(sides[:, rows], shape)
    found[index.odd_rows[odd]] = shapely.intersects(shape, index.odd_shapes[odd])
    return found


def _boxes_touched(sides: np.ndarray, shape: shapely.Geometry) -> np.ndarray:
    """A centre is ten times quicker to test than a box, and settles all but those along the shape's edge."""
    west, south, east, north = sides
    x, y = (west + east) / 2, (south + north) / 2
    is_area = isinstance(shape, shapely.Polygon | shapely.MultiPolygon)
    found = shapely.intersects_xy(shape, x, y) if is_area else np.zeros(len(x), bool)
    doubted = np.flatnonzero(~found)
    if len(doubted) > FEW and shapely.get_num_coordinates(shape) <= MOST_BUFFERED:
        reach = np.sqrt(np.max((east - x) ** 2 + (north - y) ** 2))
        # A quarter more, for the buffer's cut corners.
        near = shape.buffer(1.25 * reach, quad_segs=2)
        shapely.prepare(near)
        doubted = doubted[shapely.intersects_xy(near, x[doubted], y[doubted])]
    found[doubted] = shapely.intersects(shape, shapely.box(*sides[:, doubted]))
    return found
