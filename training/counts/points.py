"""Reading points, one for each structure, from a vector file or a table."""

import csv
import io
import math
import re
from collections import Counter
from pathlib import Path

import numpy as np
import shapely
from charset_normalizer import from_bytes

from hub.errors import HubError
from hub.files import require_file
from hub.geo.matching import as_array
from hub.geo.vectors import in_lonlat, listed, read_features

TABLES = (".csv", ".tsv", ".txt")
# A column goes by the first of these words that any heading holds.
LONGITUDE = ("longitude", "lon", "lng", "long", "x")
LATITUDE = ("latitude", "lat", "y")


def read_points(path: Path) -> tuple[np.ndarray, list[str]]:
    """Distinct points in longitude and latitude, with notes on what was left out."""
    if path.suffix.lower() in TABLES:
        shapes = in_lonlat(as_array(_read_table(path)), None, path.name)
    else:
        shapes = as_array([shape for shape, _ in read_features(path)])
    parts = shapely.get_parts(shapes)
    places = shapely.get_coordinates(parts[shapely.get_type_id(parts) == shapely.GeometryType.POINT])
    if not len(places):
        raise HubError(f"{path.name} holds no points.")
    distinct = np.unique(places, axis=0)
    notes = Counter(
        {
            "skipped: not a point": len(parts) - len(places) + int(shapely.is_missing(shapes).sum()),
            "skipped: in the file twice": len(places) - len(distinct),
        }
    )
    return shapely.points(distinct), [f"{path.name}: {note}" for note in listed(notes)]


def _read_table(path: Path) -> list[shapely.Point | None]:
    require_file(path)
    text = str(from_bytes(path.read_bytes()).best() or "")
    try:
        for delimiter in "\t;,|":
            rows = csv.reader(io.StringIO(text, newline=None), delimiter=delimiter)
            # Titles and notes may come before the headings.
            for headings in rows:
                lon, lat = _column(headings, LONGITUDE), _column(headings, LATITUDE)
                if lon is not None and lat is not None and lon != lat:
                    return [
                        _point(row, len(headings), lon, lat, f"{path.name}, line {rows.line_num}")
                        for row in rows
                        if any(cell.strip() for cell in row) and row != headings
                    ]
    except csv.Error as error:
        raise HubError(f"{path.name} could not be read as a table: {error}.") from error
    raise HubError(f"{path.name} needs a column named longitude and one named latitude.")


def _column(headings: list[str], names: tuple[str, ...]) -> int | None:
    words = [re.findall("[a-z]+", heading.casefold()) for heading in headings]
    # Of `lat` and `lat_error`, the shorter.
    ranked = [
        (rank, len(held), i)
        for rank, name in enumerate(names)
        for i, held in enumerate(words)
        if name in held
    ]
    return min(ranked)[-1] if ranked else None


def _point(row: list[str], width: int, lon: int, lat: int, where: str) -> shapely.Point | None:
    if any(cell.strip() for cell in row[width:]):
        raise HubError(
            f"In {where}, there are more values than headings. Put quotes around any with a comma."
        )
    cells = [row[index].strip() if index < len(row) else "" for index in (lon, lat)]
    return shapely.Point([_degrees(cell, where) for cell in cells]) if any(cells) else None


def _degrees(cell: str, where: str) -> float:
    try:
        # Degrees never reach a thousand, so a comma can only be a decimal one.
        value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-").removesuffix("°"))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise HubError(f"In {where}, {cell[:40]!r} is not in decimal degrees, such as 85.5213.")
    return value
