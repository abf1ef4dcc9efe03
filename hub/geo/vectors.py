"""Reading the vector files that people bring."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from hub.errors import HubError
from hub.geo.formats import table
from hub.geo.formats.opening import layers_in
from hub.geo.lines import as_line, line_parts
from hub.geo.matching import as_array
from hub.geo.polygons import joined, polygon_parts, repaired
from hub.geo.systems import in_lonlat, swapped, system_in
from hub.wording import counted, number

FORMATS = "GeoJSON, KML, KMZ, GeoPackage, a zipped Shapefile, GeoParquet, or CSV or xlsx with coordinates"
NOT_A_POLYGON, NOT_A_LINE = "skipped: not a polygon", "skipped: not a line"
NO_SHAPE = "skipped: no coordinates that can be read"
REPAIRED, CLOSED = "repaired: the outline crossed itself", "repaired: a closed line became a polygon"
MOST_AREA_VERTICES = 2_000_000
MOST_NAMED = 12
# A path drawn by hand never ends quite where it began. This share of its length may be missing.
WIDEST_GAP = 0.05
# What `require_overlap` may be told to call shapes and targets, apart from a file's name.
PLACES = (
    gettext_noop("The area"),
    gettext_noop("The test area"),
    gettext_noop("The priority area"),
    gettext_noop("The file of points"),
    gettext_noop("the imagery"),
    gettext_noop("the area's imagery"),
    gettext_noop("the project"),
    gettext_noop("the project's area"),
)


@dataclass
class Shapes:
    """A file's shapes in longitude and latitude, and what had to be done to get them."""

    name: str
    shapes: list[shapely.Geometry] = field(default_factory=list)
    properties: list[dict[str, Any]] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)
    """On how the file was read, in the reader's language."""
    formats: list[str] = field(default_factory=list)

    def keeping(self, usable: list[shapely.Geometry | None], unwanted: str) -> "Shapes":
        """With these in place of its shapes. Those that are None or empty are noted."""
        kept = Shapes(self.name, [], [], Counter(self.notes), list(self.remarks), self.formats)
        is_lost = shapely.get_num_coordinates(as_array(usable)) == 0
        for given, shape, row, lost in zip(self.shapes, usable, self.properties, is_lost, strict=True):
            if lost:
                kept.notes[unwanted if given else NO_SHAPE] += 1
            else:
                kept.shapes.append(shape)
                kept.properties.append(row)
        return kept

    @property
    def summary(self) -> str:
        """In English only, for the reports that jobs store."""
        count = len(self.shapes) + sum(n for what, n in self.notes.items() if what.startswith("skipped"))
        return f"Read {counted(count, 'shape')} from {self.name} ({', '.join(self.formats)})."


def read_features(path: Path) -> Shapes:
    """Every row of every layer, as it is. Its shape may be None."""
    found, layers = Shapes(path.name), layers_in(path)
    for name, layer in layers:
        system = system_in(layer.crs, name)
        has_more = shapely.get_coordinate_dimension(layer.shapes) > 2
        layer.shapes[has_more] = shapely.force_2d(layer.shapes[has_more])
        found.shapes += list(in_lonlat(layer.shapes, system, name))
        found.properties += layer.properties
        found.remarks += layer.remarks
        if system is not None:
            text = _("%(file)s was converted from %(system)s.")
            found.remarks.append(text % {"file": name, "system": system.name[:100]})
    found.formats = list(dict.fromkeys(layer.format for _name, layer in layers))
    found.remarks = list(dict.fromkeys(found.remarks))[:MOST_NAMED]
    if len(layers) > 1:
        names = [f"{layer.name or name:.60} ({number(len(layer.shapes))})" for name, layer in layers]
        shown = ", ".join(names[:MOST_NAMED]) + ", …" * (len(names) > MOST_NAMED)
        text = _("All the layers of %(file)s were read: %(layers)s.")
        found.remarks.insert(0, text % {"file": path.name, "layers": shown})
    return found


def polygons_among(given: Shapes, keep_points: bool = False, unwanted: str = NOT_A_POLYGON) -> Shapes:
    """Made valid. Closed lines count too, unless open ones show that lines are meant as lines."""
    shapes, notes = as_array(given.shapes), Counter[str]()
    west, _south, east, _north = shapely.bounds(shapes).T
    is_polygon = shapely.get_type_id(shapes) == shapely.GeometryType.POLYGON
    is_plain = is_polygon & (west >= -180) & (east <= 180) & (east - west <= 180) & shapely.is_valid(shapes)
    lines = {at: line_parts(shapes[at]) for at in np.flatnonzero(~is_plain) if not polygon_parts(shapes[at])}
    are_closed = all(_is_closed(each) for parts in lines.values() for each in parts)
    usable = list(given.shapes)
    for at in np.flatnonzero(~is_plain):
        shape = shapes[at]
        if are_closed and lines.get(at):
            shape = shapely.GeometryCollection([shapely.Polygon(each.coords) for each in lines[at]])
        usable[at] = repaired(shape)
        if keep_points and shapely.get_num_coordinates(shape) == 1:
            usable[at] = shapely.centroid(shape)
        elif usable[at] and at in lines:
            notes[CLOSED] += 1
        elif usable[at] and not all(part.is_valid for part in polygon_parts(shape)):
            notes[REPAIRED] += 1
    found = given.keeping(usable, unwanted)
    found.notes += notes
    return found


def _is_closed(line: shapely.LineString) -> bool:
    gap = shapely.get_point(line, 0).distance(shapely.get_point(line, -1))
    return shapely.get_num_points(line) > 3 and gap <= WIDEST_GAP * line.length


def lines_among(given: Shapes) -> Shapes:
    return given.keeping([as_line(line_parts(each)) for each in given.shapes], NOT_A_LINE)


def read_polygons(path: Path) -> Shapes:
    return require_polygons(polygons_among(read_features(path)))


def require_polygons(found: Shapes) -> Shapes:
    """A file with no rows at all passes, since it may rightly say that there is nothing."""
    if found.notes and not found.shapes:
        text = _("%(file)s holds no polygons, only points, lines, or shapes without readable coordinates.")
        raise HubError(text % {"file": found.name})
    return found


def read_area(path: Path) -> tuple[shapely.Geometry, list[str]]:
    """All of a file's polygons as one area, with notes on how it was read and on any repairs."""
    given = read_features(path)
    if shapely.get_num_coordinates(as_array(given.shapes)).sum() > MOST_AREA_VERTICES:
        text = _("%(file)s has more than %(most)s corners, too many for an area. Simplify its outline.")
        raise HubError(text % {"file": path.name, "most": number(MOST_AREA_VERTICES)})
    if given.formats == [table.FORMAT] and all(isinstance(each, shapely.Point) for each in given.shapes):
        text = _("The rows of %(file)s were taken for the corners of the area, in their order.")
        return _from_corners(given), [*given.remarks, text % {"file": path.name}]
    found = require_polygons(polygons_among(given))
    if not found.shapes:
        raise HubError(" ".join([_("%(file)s holds no polygons.") % {"file": path.name}, *found.remarks]))
    return joined(found.shapes), [*found.remarks, *repairs(path.name, found.notes)]


def _from_corners(given: Shapes) -> shapely.Geometry:
    """Points that are scattered, as a survey's are, make a ring that crosses itself."""
    corners = shapely.get_coordinates(as_array(given.shapes))
    if len(np.unique(corners, axis=0)) < 3 or not shapely.Polygon(corners).is_valid:
        text = _(
            "The points in %(file)s do not go round an area. List its corners in order, or give a polygon."
        )
        raise HubError(text % {"file": given.name})
    return repaired(shapely.Polygon(corners))


def repairs(file: str, notes: Counter[str]) -> list[str]:
    """What `read_polygons` noted, in the reader's language."""
    sentences = {
        NOT_A_POLYGON: ngettext(
            "%(file)s: %(count)s shape skipped: not a polygon.",
            "%(file)s: %(count)s shapes skipped: not a polygon.",
            notes[NOT_A_POLYGON],
        ),
        NO_SHAPE: ngettext(
            "%(file)s: %(count)s shape skipped: no coordinates that can be read.",
            "%(file)s: %(count)s shapes skipped: no coordinates that can be read.",
            notes[NO_SHAPE],
        ),
        REPAIRED: ngettext(
            "%(file)s: %(count)s shape repaired: the outline crossed itself.",
            "%(file)s: %(count)s shapes repaired: the outline crossed itself.",
            notes[REPAIRED],
        ),
        CLOSED: ngettext(
            "%(file)s: %(count)s shape repaired: a closed line became a polygon.",
            "%(file)s: %(count)s shapes repaired: a closed line became a polygon.",
            notes[CLOSED],
        ),
    }
    return [sentences[what] % {"file": file, "count": number(n)} for what, n in notes.items()]


def listed(notes: Counter[str]) -> list[str]:
    """In English only, for the reports that jobs store."""
    return [f"{counted(count, 'shape')} {what}." for what, count in notes.items() if count]


def require_overlap(shapes: list[shapely.Geometry], target: shapely.Geometry, name: str, where: str) -> None:
    """Refuse shapes that all miss their target, naming the likely reason."""
    shapely.prepare(target)
    if shapely.intersects(target, as_array(shapes)).any():
        return
    name, where = (_(each) if each in PLACES else each for each in (name, where))
    if shapely.intersects(target, shapely.transform(as_array(shapes), lambda xy: xy[:, ::-1])).any():
        raise swapped(name)
    here, there = shapes[0].centroid, target.representative_point()
    raise HubError(
        _(
            "%(name)s does not overlap %(where)s: it is near latitude %(latitude)s, longitude %(longitude)s, "
            "and %(where)s near %(there)s."
        )
        # Coordinates keep their decimal points in every language, since a comma parts them.
        % {
            "name": name,
            "where": where,
            "latitude": f"{here.y:.4f}",
            "longitude": f"{here.x:.4f}",
            "there": f"{there.y:.4f}, {there.x:.4f}",
        }
    )
