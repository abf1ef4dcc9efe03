"""The areas that take more than one plain ring: multipolygons, and ways that touch themselves."""

import functools
import itertools
import math
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import osmium
import shapely

MISSING = "skipped: missing nodes"
NOT_CLOSED = "skipped: not closed"
CROSSING = "skipped: the outline crosses or doubles itself"
# Tags that say nothing of what a multipolygon is.
NEUTRAL = ("type", "source", "note", "created_by", "test:")


@dataclass(frozen=True)
class Way:
    id: int
    tags: dict[str, str]
    nodes: list[int]
    corners: list[tuple[float, float]]

    @functools.cached_property
    def edges(self) -> set[tuple[int, int]]:
        return {(a, b) if a < b else (b, a) for a, b in itertools.pairwise(self.nodes) if a != b}


@dataclass(frozen=True)
class Outline:
    """A relation, or a way by itself."""

    kind: str
    id: int
    tags: dict[str, str]
    members: list[tuple[Way | None, str]]
    """Each with its role. None if the file lacks it."""

    @property
    def ways(self) -> list[Way]:
        return [way for way, _role in self.members if way]


def is_bare(keys: Iterable[str]) -> bool:
    """In the older style, a multipolygon leaves its tags on its outer ways."""
    return all(key.startswith(NEUTRAL) for key in keys)


def with_tags(relation: Outline, key: str) -> Outline | None:
    """None if neither it nor, in the older style, all of its outer ways have the tag."""
    if key in relation.tags:
        return relation
    outer = [way for way, role in relation.members if way and role != "inner"]
    if len(values := {way.tags.get(key, "no") for way in outer}) != 1 or values == {"no"}:
        return None
    return Outline(relation.kind, relation.id, {**relation.tags, **outer[0].tags}, relation.members)


def mere_rings(relation: Outline, key: str) -> set[int]:
    """Its ways that only repeat its tags. Another one, such as a kiosk in a courtyard, is a thing too."""
    own = relation.tags
    return {
        way.id
        for way, role in relation.members
        if way and (way.tags == own if role == "inner" else way.tags.get(key) == own[key])
    }


def assembled(outlines: Sequence[Outline]) -> Iterator[tuple[Outline, shapely.Geometry | str]]:
    """Each with its area, or with why it has none."""
    faults = [_fault(each) for each in outlines]
    areas = _areas({number: each for number, each in enumerate(outlines, 1) if not faults[number - 1]})
    for number, (outline, fault) in enumerate(zip(outlines, faults, strict=True), 1):
        yield outline, fault or areas.get(number, CROSSING)


def _fault(outline: Outline) -> str:
    """osmium would guess at most of these, though OpenStreetMap's rules call them invalid."""
    ways = outline.ways
    corners = [corner for way in ways for corner in way.corners]
    if len(ways) < len(outline.members) or any(math.isnan(lon) for lon, _lat in corners):
        return MISSING
    loose: set[int] = set()
    for way in ways:
        loose ^= {way.nodes[0]} ^ {way.nodes[-1]}
    if loose:
        return NOT_CLOSED
    nodes = {node for way in ways for node in way.nodes}
    neighbours = Counter(node for edge in set().union(*(way.edges for way in ways)) for node in edge)
    is_doubled = len(set(corners)) < len(nodes) or len({frozenset(way.nodes) for way in ways}) < len(ways)
    has_spike = 1 in neighbours.values()
    return CROSSING if is_doubled or has_spike or _has_open_hole(outline) else ""


def _has_open_hole(outline: Outline) -> bool:
    """Whether a hole runs along the ring around it. An island may run along its hole."""
    holes, outer = (
        [way for way, own in outline.members if way and own == role] for role in ("inner", "outer")
    )
    return any(
        shapely.LineString(ring.corners).envelope.covers(shapely.LineString(hole.corners))
        for hole, ring in itertools.product(holes, outer)
        if not hole.edges.isdisjoint(ring.edges)
    )


def _areas(outlines: dict[int, Outline]) -> dict[int, shapely.Geometry]:
    """osmium gets each as a relation with this number, and ways that have their places on them."""
    if not outlines:
        return {}
    ways = {way.id: way for each in outlines.values() for way in each.ways}
    lines = [
        f"w{key} N"
        + ",".join(f"n{n}x{x:.7f}y{y:.7f}" for n, (x, y) in zip(way.nodes, way.corners, strict=True))
        for key, way in sorted(ways.items())
    ]
    relations = [
        f"r{number} Ttype=multipolygon M" + ",".join(f"w{way.id}@" for way in each.ways)
        for number, each in outlines.items()
    ]
    manager, collector = osmium.area.AreaManager(), _Collector()
    _feed(relations, manager.first_pass_handler())
    _feed(lines, manager.second_pass_handler(collector))
    return collector.areas


def _feed(lines: list[str], handler: object) -> None:
    data = "\n".join([*lines, ""]).encode()
    osmium.apply(osmium.io.FileBuffer(data, "opl"), handler)


class _Collector:
    def __init__(self) -> None:
        self.areas: dict[int, shapely.Geometry] = {}
        self.factory = osmium.geom.WKBFactory()

    def area(self, area: osmium.osm.Area) -> None:
        if area.num_rings()[0]:
            self.areas[area.orig_id()] = shapely.from_wkb(
                bytes.fromhex(self.factory.create_multipolygon(area))
            )
