"""What is left of a suggested line or area beside what is mapped. Geometry is in longitude and latitude."""

from collections.abc import Sequence

import shapely
from shapely.ops import nearest_points

from hub.geo.lines import as_line, cut_to, is_line, line_parts
from hub.geo.plane import to_lonlat, to_plane, units_per_metre
from hub.geo.polygons import EMPTY, joined, without_slivers

# A suggestion this near a mapped line is that line, unless it only crosses it.
NEAR_METRES = 5
LONGEST_CROSSING_METRES = 20
# With less of it left, a suggested area only disagrees about the edge of a mapped one.
LEAST_SHARE = 0.2


def remainder(
    shape: shapely.Geometry, mapped: Sequence[shapely.Geometry], ground: shapely.Geometry
) -> shapely.Geometry:
    """It lies on `ground`, and may be empty."""
    return cut_to(_of_line(shape, mapped) if is_line(shape) else _of_area(shape, mapped), ground)


def _of_area(area: shapely.Geometry, mapped: Sequence[shapely.Geometry]) -> shapely.Geometry:
    under = [each for each in mapped if each.intersects(area) and not each.touches(area)]
    if not under:
        return area
    rest = without_slivers(area - joined(under))
    return rest if rest.area >= LEAST_SHARE * area.area else EMPTY


def _of_line(line: shapely.Geometry, mapped: Sequence[shapely.Geometry]) -> shapely.Geometry:
    """Where it comes up to a mapped line, it ends exactly on it."""
    metre, own = units_per_metre(line), to_plane(line)
    near = [each for each in to_plane(list(mapped)) if each.dwithin(own, NEAR_METRES * metre)]
    if not near:
        return line
    network = shapely.union_all(near)
    strip = network.buffer(NEAR_METRES * metre)
    crossings = [
        each
        for each in line_parts(shapely.line_merge(own & strip))
        if each.length < LONGEST_CROSSING_METRES * metre and not each.intersects(own.boundary)
    ]
    found = []
    for part in line_parts(shapely.line_merge(as_line([*line_parts(own - strip), *crossings]))):
        corners = list(part.coords)
        for end in (0, -1):
            place, other = nearest_points(shapely.Point(corners[end]), network)
            if place.distance(other) <= 1.01 * NEAR_METRES * metre:
                corners[end] = other.coords[0]
        if part.length > NEAR_METRES * metre:
            found.append(shapely.LineString(corners).simplify(0.01 * metre))
    return to_lonlat(as_line([each for each in found if each.length]))
