"""Reading points, one for each structure, from a vector file or a table."""

import csv
import io
import math
from pathlib import Path

import numpy as np
import shapely
from charset_normalizer import from_bytes
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hub.errors import HubError
from hub.files import require_file
from hub.geo.headings import position_columns
from hub.geo.matching import as_array
from hub.geo.vectors import in_lonlat, read_features
from hub.wording import number

TABLES = (".csv", ".tsv", ".txt")


def read_points(path: Path) -> tuple[np.ndarray, list[str]]:
    """Distinct points in longitude and latitude, with notes on what was left out."""
    if path.suffix.lower() in TABLES:
        shapes = in_lonlat(as_array(_read_table(path)), None, path.name)
    else:
        shapes = as_array([shape for shape, _ in read_features(path)])
    parts = shapely.get_parts(shapes)
    places = shapely.get_coordinates(parts[shapely.get_type_id(parts) == shapely.GeometryType.POINT])
    if not len(places):
        raise HubError(_("%(file)s holds no points.") % {"file": path.name})
    distinct = np.unique(places, axis=0)
    others = len(parts) - len(places) + int(shapely.is_missing(shapes).sum())
    return shapely.points(distinct), _notes(path.name, others, len(places) - len(distinct))


def _notes(file: str, others: int, repeated: int) -> list[str]:
    not_points = ngettext(
        "%(file)s: %(count)s shape skipped: not a point.",
        "%(file)s: %(count)s shapes skipped: not a point.",
        others,
    )
    twice = ngettext(
        "%(file)s: %(count)s shape skipped: in the file twice.",
        "%(file)s: %(count)s shapes skipped: in the file twice.",
        repeated,
    )
    counted = [(not_points, others), (twice, repeated)]
    return [text % {"file": file, "count": number(count)} for text, count in counted if count]


def _read_table(path: Path) -> list[shapely.Point | None]:
    require_file(path)
    text = str(from_bytes(path.read_bytes()).best() or "")
    try:
        for delimiter in "\t;,|":
            rows = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter)
            # Titles and notes may come before the headings.
            for headings in rows:
                if position := position_columns(headings):
                    lon, lat = position
                    return [
                        _point(row, len(headings), lon, lat, {"file": path.name, "line": rows.line_num})
                        for row in rows
                        if any(cell.strip() for cell in row) and row != headings
                    ]
    except csv.Error as error:
        raise HubError(
            _("%(file)s could not be read as a table: %(error)s.") % {"file": path.name, "error": error}
        ) from error
    raise HubError(_("%(file)s needs a column named longitude and one named latitude.") % {"file": path.name})


def _point(row: list[str], width: int, lon: int, lat: int, where: dict[str, object]) -> shapely.Point | None:
    if any(cell.strip() for cell in row[width:]):
        raise HubError(
            _(
                "In %(file)s, line %(line)s, there are more values than headings. "
                "Put quotes around any with a comma."
            )
            % where
        )
    cells = [row[index].strip() if index < len(row) else "" for index in (lon, lat)]
    return shapely.Point([_degrees(cell, where) for cell in cells]) if any(cells) else None


def _degrees(cell: str, where: dict[str, object]) -> float:
    try:
        # Degrees never reach a thousand, so a comma can only be a decimal one.
        value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-").removesuffix("°"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise HubError(
            _("In %(file)s, line %(line)s, %(value)s is not in decimal degrees, such as 85.5213.")
            % {**where, "value": repr(cell[:40])}
        )
    return value
