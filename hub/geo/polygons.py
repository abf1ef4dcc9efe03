"""Repairing and trimming polygons given in longitude and latitude."""

from collections.abc import Sequence

import numpy as np
import shapely
from shapely.affinity import translate

from hub.geo.plane import to_plane, units_per_metre

SLIVER_METRES = 1.0
EMPTY = shapely.Polygon()


def polygon_parts(shape: shapely.Geometry | None) -> list[shapely.Polygon]:
    """The polygons in any geometry, however nested. Points and lines are left out."""
    if shape is None or shape.is_empty:
        return []
    if isinstance(shape, shapely.Polygon):
        return [shape]
    return [polygon for part in getattr(shape, "geoms", ()) for polygon in polygon_parts(part)]


def joined(parts: Sequence[shapely.Geometry]) -> shapely.Geometry:
    if len(parts) == 1:
        return parts[0]
    return shapely.union_all(parts) if len(parts) else EMPTY


def only_polygons(shape: shapely.Geometry) -> shapely.Geometry:
    """Without the points and lines that an overlay leaves where shapes touch."""
    return joined(polygon_parts(shape))


def repaired(shape: shapely.Geometry | None) -> shapely.Geometry:
    """A valid polygon or multipolygon, cut at the antimeridian. Empty if the shape encloses nothing."""
    pieces = [piece for polygon in polygon_parts(shape) for piece in _valid_pieces(polygon)]
    return joined(pieces)


def _valid_pieces(polygon: shapely.Polygon) -> list[shapely.Polygon]:
    west, _, east, _ = polygon.bounds
    if east - west > 180 and _leaps(polygon):
        polygon = shapely.transform(polygon, lambda xy: xy + np.where(xy[:, :1] < 0, [360, 0], 0))
        west, _, east, _ = polygon.bounds
    valid = polygon if polygon.is_valid else shapely.make_valid(polygon, method="structure")
    if west >= -180 and east <= 180:
        return polygon_parts(valid)
    world = shapely.box(-180, -90, 180, 90)
    return [part for turn in (-360, 0, 360) for part in polygon_parts(translate(valid, turn) & world)]


def _leaps(polygon: shapely.Polygon) -> bool:
    """Whether an edge is shorter by way of the antimeridian. One right round the world is meant so."""
    steps = np.abs(np.diff(shapely.get_coordinates(polygon.exterior)[:, 0]))
    return bool(np.any((steps > 180) & (steps < 360)))


def without_slivers(shape: shapely.Geometry) -> shapely.Geometry:
    """Drop the parts too thin to map, which appear wherever two edges almost coincide."""
    return joined(
        [
            part
            for part in polygon_parts(shape)
            if not to_plane(part).buffer(-SLIVER_METRES / 2 * units_per_metre(part)).is_empty
        ]
    )


def reaches_into(shape: shapely.Geometry, ground: shapely.Geometry) -> bool:
    """Whether they share more than an edge."""
    shapely.prepare(ground)
    return ground.contains_properly(shape) or (ground.intersects(shape) and not ground.touches(shape))
