"""Finding the columns of a table that hold its positions, and reading those."""

import math
import re
import unicodedata
from collections.abc import Sequence

# A column goes by the first of these words that any heading holds.
LONGITUDE = ("longitude", "longitud", "lon", "lng", "long", "x", "xcoord", "coordx", "easting")
LATITUDE = ("latitude", "latitud", "lat", "y", "ycoord", "coordy", "northing")
AMOUNT = r"([0-9]+(?:\.[0-9]*)?)"
ANGLE = re.compile(
    rf"([NSEWO]?) ?([+-]?){AMOUNT}"
    rf"(?: ?[°: ] ?(?:{AMOUNT}(?: ?[':] ?| )?(?:{AMOUNT} ?(?:\"|'')?)?)?)? ?([NSEWO]?)"
)
MARKS = str.maketrans(
    {",": ".", "\N{MINUS SIGN}": "-", "\N{MASCULINE ORDINAL INDICATOR}": "°"}
    | dict.fromkeys("\N{PRIME}\N{RIGHT SINGLE QUOTATION MARK}", "'")
    | dict.fromkeys("\N{DOUBLE PRIME}\N{RIGHT DOUBLE QUOTATION MARK}", '"')
)


def position_columns(headings: Sequence[str]) -> tuple[int, int] | None:
    """The indexes of the longitude and the latitude."""
    lon, lat = _column(headings, LONGITUDE), _column(headings, LATITUDE)
    return None if lon is None or lat is None or lon == lat else (lon, lat)


def _column(headings: Sequence[str], names: tuple[str, ...]) -> int | None:
    words = [
        re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])|(?<=GPS)", " ", each).casefold())
        for each in headings
    ]
    # Of `lat` and `lat_error`, the shorter.
    ranked = [
        (rank, len(held), i)
        for rank, name in enumerate(names)
        for i, held in enumerate(words)
        if name in held
    ]
    return min(ranked)[-1] if ranked else None


def degrees(value: object) -> float:
    """From 85.52, 85,52° or 85°31'12"E, or else NaN. No comma in degrees can mark thousands."""
    text = unicodedata.normalize("NFKC", str(value).translate(MARKS)).strip().upper()
    try:
        return float(text) if math.isfinite(float(text)) else math.nan
    except ValueError:
        angle = ANGLE.fullmatch(text[:100])
    if not angle:
        return math.nan
    before, sign, *parts, after = angle.groups("0")
    whole, minutes, seconds = map(float, parts)
    if max(minutes, seconds) >= 60 or ("." in parts[0] and minutes):
        return math.nan
    return (whole + minutes / 60 + seconds / 3600) * (-1 if {sign, before, after} & set("-SWO") else 1)
