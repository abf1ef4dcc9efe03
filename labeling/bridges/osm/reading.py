"""The ways and multipolygons in a file that JOSM saved."""

import functools
from dataclasses import dataclass
from pathlib import Path
from xml.parsers import expat

import osmium
import shapely
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.footprints.osm.files import UNSAVED, in_order
from hub.geo.lines import line_parts
from hub.geo.plane import MAX_LATITUDE


@dataclass(frozen=True)
class Element:
    """A way, or a multipolygon with all its ways."""

    lines: list[shapely.LineString]
    tags: dict[str, str]
    osm_id: str
    """Such as way/123 if it was downloaded from OpenStreetMap, and otherwise blank."""

    @property
    def line(self) -> shapely.Geometry:
        return self.lines[0] if len(self.lines) == 1 else shapely.MultiLineString(self.lines)

    @property
    def area(self) -> shapely.Geometry | None:
        """What its rings enclose, or None if one is not closed. It is invalid if a ring is."""
        loose = shapely.line_merge(
            shapely.MultiLineString([each for each in self.lines if not each.is_closed])
        )
        rings = [*(each for each in self.lines if each.is_closed), *line_parts(loose)]
        if not rings or not all(ring.is_closed and len(ring.coords) > 3 for ring in rings):
            return None
        insides = [shapely.Polygon(ring.coords) for ring in rings]
        faulty = next((each for each in insides if not each.is_valid), None)
        # Roles are often missing or wrong. Ground inside an odd number of rings is inside.
        return faulty or functools.reduce(shapely.symmetric_difference, insides)


def read_elements(path: Path) -> list[Element]:
    """Deleted objects are left out, and so is a way that only gives a multipolygon its shape."""
    try:
        with in_order(path) as ordered:
            ways, relations = _objects(ordered)
    except (RuntimeError, ValueError, LookupError, expat.ExpatError, osmium.InvalidLocationError) as error:
        raise HubError(
            _("This is not a whole .osm file. In JOSM, choose File, Save As, and the type .osm.")
        ) from error
    elements, used = [], set()
    for name, tags, members in relations:
        if any(number not in ways for number, _role in members):
            raise HubError(_("A multipolygon in this file lacks one of its ways. Delete it, or complete it."))
        used |= {number for number, _role in members if not ways[number].tags}
        # An older style leaves some or all of the tags on the outer way.
        for number in [number for number, role in members if role != "inner" and ways[number].tags]:
            if not tags or tags.items() & ways[number].tags.items() or _are_ours(ways[number].tags):
                tags = {**ways[number].tags, **tags}
                used.add(number)
        elements.append(
            Element([line for number, _role in members for line in ways[number].lines], tags, name)
        )
    return [each for each in [*(ways[key] for key in ways if key not in used), *elements] if each.lines]


def _are_ours(tags: dict[str, str]) -> bool:
    return all(key.startswith("trainathon:") for key in tags)


def _objects(
    path: Path,
) -> tuple[dict[int, Element], list[tuple[str, dict[str, str], list[tuple[int, str]]]]]:
    ways, relations = {}, []
    for item in osmium.FileProcessor(path).with_locations():
        if isinstance(item, osmium.osm.Way):
            corners = [(node.lon, node.lat) for node in item.nodes]
            if any(abs(lat) > MAX_LATITUDE for _lon, lat in corners):
                raise ValueError("off the map")
            lines = [shapely.LineString(corners)] if len(set(corners)) > 1 else []
            ways[item.id] = Element(lines, dict(item.tags), _osm_id("way", item.id))
        elif isinstance(item, osmium.osm.Relation) and item.tags.get("type") == "multipolygon":
            tags = {tag.k: tag.v for tag in item.tags if tag.k != "type"}
            members = [(each.ref, each.role) for each in item.members if each.type == "w"]
            relations.append((_osm_id("relation", item.id), tags, members))
    return ways, relations


def _osm_id(kind: str, number: int) -> str:
    return f"{kind}/{number}" if number < UNSAVED else ""
