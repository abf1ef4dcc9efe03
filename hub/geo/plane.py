"""Geometry is stored in longitude and latitude, and worked on in the Web Mercator plane.

The plane keeps right angles, and it is the frame of map tiles, tasks and learners.
"""

import math
from typing import Any

import numpy as np
import shapely

RADIUS = 6378137.0
WORLD = 2 * math.pi * RADIUS
MAX_LATITUDE = 85.0511287798

Bounds = tuple[float, float, float, float]


def _project(lonlat: np.ndarray) -> np.ndarray:
    lon, lat = np.radians(lonlat.T)
    return RADIUS * np.column_stack([lon, np.arcsinh(np.tan(lat))])


def _unproject(xy: np.ndarray) -> np.ndarray:
    x, y = xy.T / RADIUS
    return np.degrees(np.column_stack([x, np.arctan(np.sinh(y))]))


def to_plane(shapes: Any) -> Any:
    """A shape, or a sequence of them, in the plane."""
    return shapely.transform(shapes, _project)


def to_lonlat(shapes: Any) -> Any:
    return shapely.transform(shapes, _unproject)


def units_per_metre(shape: shapely.Geometry) -> float:
    """The plane's scale at a shape given in longitude and latitude."""
    _, south, _, north = shape.bounds
    return 1 / math.cos(math.radians((south + north) / 2))


def grown(shape: shapely.Geometry, metres: float) -> shapely.Geometry:
    """A shape in longitude and latitude with a margin around it."""
    if shape.is_empty:
        return shape
    return to_lonlat(
        to_plane(shape).buffer(metres * units_per_metre(shape), join_style="mitre", mitre_limit=2)
    )


def grown_box(shape: shapely.Geometry, metres: float) -> shapely.Geometry:
    """`grown` for the shape's bounds, which needs no buffer."""
    west, south, east, north = shape.bounds
    margin = metres / RADIUS / math.cos(math.radians((south + north) / 2))
    low, high = (
        math.degrees(math.atan(math.sinh(math.asinh(math.tan(math.radians(edge))) + way * margin)))
        for edge, way in [(south, -1), (north, 1)]
    )
    return shapely.box(west - math.degrees(margin), low, east + math.degrees(margin), high)


def shifted(shapes: Any, east: float, north: float) -> Any:
    """A shape in longitude and latitude, or a sequence of them, moved by some metres."""

    def move(lonlat: np.ndarray) -> np.ndarray:
        across = east / np.cos(np.radians(lonlat[:, 1]))
        return lonlat + np.degrees(np.column_stack([across, np.full_like(across, north)]) / RADIUS)

    return shapely.transform(shapes, move) if east or north else shapes


def tile_bounds(zoom: int, x: Any, y: Any) -> Any:
    """West, south, east and north of a map tile in the plane. `x` and `y` may be arrays."""
    side = WORLD / 2**zoom
    return (
        x * side - WORLD / 2,
        WORLD / 2 - (y + 1) * side,
        (x + 1) * side - WORLD / 2,
        WORLD / 2 - y * side,
    )


def area_km2(shape: shapely.Geometry) -> float:
    """Area on the ellipsoid."""
    from pyproj import Geod

    # Short edges follow parallels, as they do on a map; long ones would be read as great circles.
    rings = shapely.orient_polygons(shapely.segmentize(shape, 0.1))
    return Geod(ellps="WGS84").geometry_area_perimeter(rings)[0] / 1e6
