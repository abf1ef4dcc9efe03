"""KML's placemarks. Nothing that it links to is opened.

GDAL offers any XML to each of its drivers, some of which follow what they find.
"""

import contextlib
import re
from collections.abc import Iterator
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

import numpy as np
import shapely
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.geo.formats.layer import Layer, Tally, other_format, tidy
from hub.geo.matching import as_array

ROOTS = ("kml", "Document", "Folder", "Placemark")
NUMBERS = dict.fromkeys(["int", "uint", "short", "ushort"], int) | dict.fromkeys(["float", "double"], float)
DEEPEST = 200


def read_kml(text: str, name: str, tally: Tally) -> Iterator[Layer]:
    reader = _Reader(name, tally)
    # With no namespaces, since programs use prefixes that they never declare.
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = reader.start, reader.end
    parser.CharacterDataHandler, parser.EntityDeclHandler = reader.builder.data, reader.refuse
    try:
        parser.Parse(text.strip("\ufeff\x1a \t\r\n"), True)
    except expat.ExpatError as error:
        sentence = _("%(file)s could not be read: it is cut short, or has a mistake in line %(line)s.")
        raise HubError(sentence % {"file": name, "line": error.lineno}) from error
    remarks = []
    if reader.has_links:
        sentence = _("%(file)s links to data elsewhere, which is not read. Save a copy with the data in it.")
        remarks.append(sentence % {"file": name})
    yield Layer("KML", as_array(reader.shapes), reader.properties, remarks=remarks)


class _Reader:
    def __init__(self, name: str, tally: Tally) -> None:
        self.name, self.tally, self.builder = name, tally, TreeBuilder()
        self.open: list[Element] = []
        self.shapes: list[shapely.Geometry | None] = []
        self.properties: list[dict[str, Any]] = []
        self.types: dict[str, str] = {}
        self.has_links = False

    def refuse(self, *_declaration: object) -> None:
        raise other_format(self.name)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        tag = tag.rpartition(":")[2]
        if not (self.open or tag in ROOTS) or len(self.open) > DEEPEST:
            self.refuse()
        self.open.append(self.builder.start(tag, attributes))

    def end(self, _tag: str) -> None:
        element = self.builder.end(self.open.pop().tag)
        if element.tag == "SimpleField":
            self.types[element.get("name", "")] = element.get("type", "")
        elif element.tag == "NetworkLink":
            self.has_links |= any(re.search(":|^/|[.][.]", each.text or "") for each in element.iter("href"))
        elif element.tag == "Placemark":
            self.tally.add(shapes=1)
            self.shapes.append(self._shape(element))
            self.properties.append(tidy(self._values(element)))
        if element.tag in ("Placemark", "Style", "StyleMap") and self.open:
            del self.open[-1][-1]

    def _values(self, placemark: Element) -> Iterator[tuple[str, Any]]:
        for folder in (each for each in self.open if each.tag == "Folder"):
            yield "folder", folder.findtext("name")
        for name in ("name", "description"):
            yield name, placemark.findtext(name, "").strip()
        for each in placemark.iter("Data"):
            yield each.get("name", ""), each.findtext("value", "").strip()
        for each in placemark.iter("SimpleData"):
            name, value = each.get("name", ""), (each.text or "").strip()
            try:
                yield name, NUMBERS.get(self.types.get(name, ""), str)(value)
            except ValueError:
                yield name, value

    def _shape(self, placemark: Element) -> shapely.Geometry | None:
        with contextlib.suppress(ValueError, LookupError, shapely.errors.ShapelyError):
            parts = list(self._parts(placemark))
            return parts[0] if len(parts) == 1 else shapely.GeometryCollection(parts) or None
        return None

    def _parts(self, parent: Element) -> Iterator[shapely.Geometry]:
        for each in parent:
            if each.tag == "MultiGeometry":
                yield from self._parts(each)
            elif each.tag == "Point":
                yield shapely.Point(self._paths(each, "coordinates")[0][0])
            elif each.tag == "LineString":
                yield shapely.LineString(self._paths(each, "coordinates")[0])
            elif each.tag == "LinearRing":
                yield shapely.Polygon(self._paths(each, "coordinates")[0])
            elif each.tag == "Polygon":
                outer, holes = (
                    self._paths(each, f"{side}BoundaryIs//coordinates") for side in ("outer", "inner")
                )
                yield shapely.Polygon(outer[0], holes)

    def _paths(self, parent: Element, where: str) -> list[np.ndarray]:
        """Google Earth allows spaces after the commas."""
        texts = (
            re.sub(r"\s*,\s*", ",", " ".join((each.text or "").split())) for each in parent.iterfind(where)
        )
        paths = [text.split() for text in texts]
        self.tally.add(vertices=sum(map(len, paths)))
        return [np.array([_corner(each) for each in path]) for path in paths]


def _corner(text: str) -> tuple[float, float]:
    """More than three numbers mean decimal commas, or commas between corners: either would be misread."""
    lon, lat, *height = text.rstrip(",").split(",")
    if len(height) > 1:
        raise ValueError(text)
    return float(lon), float(lat)
