"""Structures as they are counted: an interior point, a roof area and a class each."""

from collections.abc import Sequence

import numpy as np
import shapely

from hub.geo.matching import as_array
from hub.geo.plane import to_plane

STRUCTURE = np.dtype([("lon", "<f8"), ("lat", "<f8"), ("roof_m2", "<f4"), ("class_index", "u1")])
WGS84_ECCENTRICITY_SQUARED = 0.00669437999014


def structures(shapes: Sequence[shapely.Geometry], classes: Sequence[int] | int = 0) -> np.ndarray:
    outlines = as_array(shapes)
    found = np.zeros(len(outlines), STRUCTURE)
    found["lon"], found["lat"] = shapely.get_coordinates(shapely.point_on_surface(outlines)).T
    found["roof_m2"] = square_metres(outlines)
    found["class_index"] = classes
    return found


def square_metres(shapes: np.ndarray) -> np.ndarray:
    """Areas on the ellipsoid, of many shapes at once. Each must be small enough to have one scale."""
    _, south, _, north = np.nan_to_num(shapely.bounds(shapes)).T
    latitude, e2 = np.radians((south + north) / 2), WGS84_ECCENTRICITY_SQUARED
    scale = (1 - e2) * (np.cos(latitude) / (1 - e2 * np.sin(latitude) ** 2)) ** 2
    return shapely.area(to_plane(shapes)) * scale


def places_of(found: np.ndarray) -> np.ndarray:
    return shapely.points(found["lon"], found["lat"])


def holders(points: np.ndarray, grounds: np.ndarray) -> np.ndarray:
    """For each point, the index of the first ground that holds it, or -1."""
    first = np.full(len(points), len(grounds))
    ground, point = shapely.STRtree(points).query(grounds, predicate="intersects")
    np.minimum.at(first, point, ground)
    return np.where(first < len(grounds), first, -1)
