"""Shapes as OpenStreetMap XML. Every object is new to OpenStreetMap, and JOSM will not upload the file."""

import itertools
import tempfile
from collections.abc import Iterable, Mapping
from pathlib import Path

import osmium
import shapely
from osmium.osm import mutable

from hub.geo.lines import is_line, line_parts
from hub.geo.plane import Bounds
from hub.geo.polygons import polygon_parts

CONTENT_TYPE = "application/xml; charset=utf-8"
DECIMALS = 7
LONGEST_TAG = 255

Tagged = tuple[shapely.Geometry, Mapping[str, object]]


class Objects:
    """Shapes that meet at a corner share its node, as OpenStreetMap expects."""

    def __init__(self) -> None:
        self.ids = itertools.count(-1, -1)
        self.nodes: list[mutable.Node] = []
        self.shared: dict[tuple[float, float], int] = {}
        self.ways: list[mutable.Way] = []
        self.relations: list[mutable.Relation] = []

    def add(self, shape: shapely.Geometry, given: Mapping[str, object]) -> None:
        tags = {_text(key): _text(value) for key, value in given.items() if value not in (None, "")}
        parts = polygon_parts(shape)
        if is_line(shape):
            for line in line_parts(shape):
                self._way(line, tags)
        elif len(parts) == 1 and not parts[0].interiors:
            self._way(parts[0].exterior, tags)
        else:
            members = [
                ("w", self._way(ring, {}), "inner" if index else "outer")
                for part in parts
                for index, ring in enumerate([part.exterior, *part.interiors])
            ]
            tags = {**tags, "type": "multipolygon"}
            self.relations.append(mutable.Relation(id=next(self.ids), members=members, tags=tags))

    def _way(self, line: shapely.LineString, tags: dict[str, str]) -> int:
        places = ((round(lon, DECIMALS), round(lat, DECIMALS)) for lon, lat in line.coords)
        nodes = [self._node(place) for place, _ in itertools.groupby(places)]
        number = next(self.ids)
        self.ways.append(mutable.Way(id=number, nodes=nodes, tags=tags))
        return number

    def _node(self, place: tuple[float, float]) -> int:
        if place not in self.shared:
            self.shared[place] = next(self.ids)
            self.nodes.append(mutable.Node(id=self.shared[place], location=place))
        return self.shared[place]


def osm_xml(shapes: Iterable[Tagged], apart: Iterable[Tagged] = (), bounds: Bounds | None = None) -> bytes:
    """Shapes that stand `apart` share no nodes. JOSM hatches the ground outside the `bounds`."""
    objects, header = Objects(), osmium.io.Header()
    for each in shapes:
        objects.add(*each)
    for each in apart:
        objects.shared.clear()
        objects.add(*each)
    if bounds:
        header.add_box(osmium.osm.Box(*bounds))
    header.set("generator", "Trainathon")
    header.set("xml_josm_upload", "false")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "shapes.osm")
        with osmium.SimpleWriter(path, header=header) as writer:
            for node in objects.nodes:
                writer.add_node(node)
            for way in objects.ways:
                writer.add_way(way)
            for relation in objects.relations:
                writer.add_relation(relation)
        # osmium knows only "false", at which JOSM warns. At "never" it refuses.
        return path.read_bytes().replace(b'upload="false"', b'upload="never" download="never"', 1)


def _text(value: object) -> str:
    """XML has no way to write control characters."""
    return "".join(letter if letter.isprintable() else " " for letter in str(value))[:LONGEST_TAG]
