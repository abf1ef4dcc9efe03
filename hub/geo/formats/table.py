"""A spreadsheet whose rows have a shape as WKT, or a longitude and a latitude."""

import math
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import shapely
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.geo.formats.layer import Layer, Tally, tidy
from hub.geo.headings import degrees, position_columns
from hub.tables import Table, read_table

FORMAT = "table"
WKT = re.compile(
    r"(?:SRID=([0-9]+);)?\s*((?:MULTI)?(?:POINT|LINESTRING|POLYGON|GEOMETRYCOLLECTION) ?[ZM]* ?\(.*)",
    re.IGNORECASE,
)
# Of several columns of WKT, such as an outline and its middle, the one with more corners is taken.
SAMPLE = 100


def read_placed_table(path: Path, name: str, tally: Tally) -> Iterator[Layer]:
    table = read_table(path, as_written=lambda headings: position_columns(headings) or ())
    tally.add(shapes=len(table.rows))
    crs = None
    if column := _wkt_column(table):
        used, found = [column], [WKT.fullmatch(str(row.get(column))) for row in table.rows]
        shapes = shapely.from_wkt(np.array([each and each[2] for each in found], object), on_invalid="fix")
        crs = next((f"EPSG:{each[1]}" for each in found if each and each[1]), None)
    elif position := position_columns(table.columns):
        used = [table.columns[at] for at in position]
        shapes = _points(table, used, name)
    else:
        text = _("%(file)s needs a column named longitude and one named latitude, or a column of WKT.")
        raise HubError(text % {"file": name})
    properties = [tidy((key, value) for key, value in row.items() if key not in used) for row in table.rows]
    said = _("The coordinates in %(file)s were taken from %(columns)s.") % {
        "file": name,
        "columns": ", ".join(used),
    }
    yield Layer(FORMAT, tally.counted(shapes), properties, crs, remarks=[said, *table.notes])


def _wkt_column(table: Table) -> str | None:
    def corners(column: str) -> int:
        texts = [str(row[column]) for row in table.rows if column in row][:SAMPLE]
        return sum(text.count(",") + 1 for text in texts if WKT.match(text))

    best = max(table.columns, key=corners)
    return best if corners(best) else None


def _points(table: Table, columns: Sequence[str], name: str) -> np.ndarray:
    """A row may have none. A phone with no fix writes 0, 0."""
    lonlat = np.array([[_degrees(row.get(each), each, name) for each in columns] for row in table.rows])
    points = shapely.points(lonlat)
    points[np.isnan(lonlat).any(axis=1) | ~lonlat.any(axis=1)] = None
    return points


def _degrees(value: object, column: str, name: str) -> float:
    found = degrees(value)
    if math.isnan(found) and re.search("[0-9]", str(value)):
        text = _("In %(file)s, %(value)s in the column %(column)s is not in degrees, such as 85.5213.")
        raise HubError(text % {"file": name, "value": repr(str(value)[:40]), "column": column})
    return found
