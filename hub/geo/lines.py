"""Cutting and joining lines given in longitude and latitude."""

from collections.abc import Sequence

import numpy as np
import shapely

from hub.geo.plane import grown, to_plane, units_per_metre
from hub.geo.polygons import joined, polygon_parts

# Two lines this close are one road.
HALF_WIDTH_METRES = 3
# What is left where a line or an area only grazes a border.
STUB_METRES = 0.1


def is_line(shape: shapely.Geometry) -> bool:
    return isinstance(shape, shapely.LineString | shapely.MultiLineString)


def line_parts(shape: shapely.Geometry | None) -> list[shapely.LineString]:
    """The lines in any geometry, however nested. Points and polygons are left out."""
    if shape is None or shape.is_empty:
        return []
    if isinstance(shape, shapely.LineString):
        return [shape] if shape.length else []
    return [line for part in getattr(shape, "geoms", ()) for line in line_parts(part)]


def as_line(parts: Sequence[shapely.LineString]) -> shapely.Geometry:
    return parts[0] if len(parts) == 1 else shapely.MultiLineString(parts)


def metres_long(line: shapely.Geometry) -> float:
    return to_plane(line).length / units_per_metre(line)


def square_metres(area: shapely.Geometry) -> float:
    return to_plane(area).area / units_per_metre(area) ** 2


def cut_to(shape: shapely.Geometry, ground: shapely.Geometry) -> shapely.Geometry:
    """The part of a line or an area on this ground, which may be empty."""
    if ground.covers(shape):
        return shape
    if not is_line(shape):
        return joined([part for part in polygon_parts(shape & ground) if square_metres(part) > STUB_METRES])
    pieces = shapely.line_merge(as_line(line_parts(shape & ground)), directed=True)
    return as_line([piece for piece in line_parts(pieces) if metres_long(piece) > STUB_METRES])


def body(shape: shapely.Geometry) -> shapely.Geometry:
    """An area by which to compare a shape with others: the polygon itself, or a strip along the line."""
    return grown(shape, HALF_WIDTH_METRES) if is_line(shape) else shape


def chains(
    lines: Sequence[shapely.LineString], sides: Sequence[object]
) -> list[tuple[list[int], shapely.LineString]]:
    """Joins lines of different sides that meet end to end, two at a place. Gives each result's members."""
    if not lines:
        return []
    # End 2n is the start of line n, and end 2n + 1 is its finish.
    ends = to_plane(shapely.get_point(np.repeat(np.array(lines, object), 2), [0, -1] * len(lines)))
    i, j = shapely.STRtree(ends).query(ends, "dwithin", STUB_METRES * units_per_metre(lines[0]))
    company = np.bincount(i)
    partner = {
        int(a): int(b)
        for a, b in zip(i, j, strict=True)
        if company[a] == company[b] == 2 and sides[a // 2] != sides[b // 2]
    }
    found, used = [], set()
    # Loose ends come first, so that only a closed loop is entered in its middle.
    for first in sorted(range(len(ends)), key=lambda end: end in partner):
        members, corners, end = [], list[tuple[float, ...]](), first
        while end >= 0 and end // 2 not in used:
            used.add(end // 2)
            members.append(end // 2)
            corners += list(lines[end // 2].coords)[:: -1 if end % 2 else 1][bool(corners) :]
            end = partner.get(end ^ 1, -1)
        if members:
            found.append((members, shapely.LineString(corners)))
    return found
