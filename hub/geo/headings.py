"""Finding the columns of a table that hold its positions."""

import re
from collections.abc import Sequence

# A column goes by the first of these words that any heading holds.
LONGITUDE = ("longitude", "lon", "lng", "long", "x")
LATITUDE = ("latitude", "lat", "y")


def position_columns(headings: Sequence[str]) -> tuple[int, int] | None:
    """The indexes of the longitude and the latitude."""
    lon, lat = _column(headings, LONGITUDE), _column(headings, LATITUDE)
    return None if lon is None or lat is None or lon == lat else (lon, lat)


def _column(headings: Sequence[str], names: tuple[str, ...]) -> int | None:
    words = [re.findall("[a-z]+", heading.casefold()) for heading in headings]
    # Of `lat` and `lat_error`, the shorter.
    ranked = [
        (rank, len(held), i)
        for rank, name in enumerate(names)
        for i, held in enumerate(words)
        if name in held
    ]
    return min(ranked)[-1] if ranked else None
