"""A table's rows, from a spreadsheet or from a vector file whose polygons they keep."""

import math
from dataclasses import dataclass
from pathlib import Path

import shapely
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.geo.polygons import repaired
from hub.geo.vectors import read_features
from hub.tables import Table, Value, read_table
from hub.wording import counted

VECTOR_SUFFIXES = {
    ".geojson",
    ".geojsonl",
    ".json",
    ".gpkg",
    ".kml",
    ".kmz",
    ".shp",
    ".zip",
    ".fgb",
    ".geoparquet",
}
MOST_NAMED = 30


@dataclass(frozen=True)
class Rows:
    table: Table
    shapes: list[shapely.Geometry | None]


def read_rows(path: Path) -> Rows:
    if path.suffix.lower() not in VECTOR_SUFFIXES:
        table = read_table(path)
        return Rows(table, [None] * len(table.rows))
    # A GeoPackage's row number tells a model nothing but the order of the file.
    file = read_features(path)
    columns = ({k: v for k, v in row.items() if k != "fid"} for row in file.properties)
    features = list(zip(file.shapes, columns, strict=True))
    rows = [
        {name.strip(): value for name, given in properties.items() if (value := _value(given)) is not None}
        for _shape, properties in features
    ]
    if not any(rows):
        raise HubError(_("%(file)s has no columns beside its shapes.") % {"file": path.name})
    table = Table(path.name, list(dict.fromkeys(name.strip() for _s, row in features for name in row)), rows)
    table.notes.extend(file.remarks)
    shapes = [repaired(shape) or None for shape, _properties in features]
    if lost := sum(bool(given) and not kept for (given, _p), kept in zip(features, shapes, strict=True)):
        table.notes.append(
            f"Only polygons are kept as shapes, which leaves {counted(lost, 'row')} with none."
        )
    return Rows(table, shapes)


def column_in(table: Table, name: str) -> str:
    if found := table.column(name):
        return found
    known = ", ".join(table.columns[:MOST_NAMED]) + ", …" * (len(table.columns) > MOST_NAMED)
    raise HubError(
        _("%(file)s has no column %(name)s. It has %(known)s.")
        % {"file": table.name, "name": name, "known": known}
    )


def as_text(value: Value | None) -> str:
    """A spreadsheet may have turned the id 12 into 12.0."""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else str(value)


def _value(given: object) -> Value | None:
    if isinstance(given, float):
        return given if math.isfinite(given) else None
    if isinstance(given, int):
        return int(given)
    return None if given is None else " ".join(str(given).replace("\0", " ").split()) or None
