"""Imagery in an MBTiles file. GDAL would read it as one rectangle round all of its tiles."""

import contextlib
import html
import sqlite3
import time
from collections.abc import Iterator, Sequence
from pathlib import Path

from django.utils.html import strip_tags
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.imagery.sheets import NotAPicture, Place, decoded, write_sheets
from hub.imagery.tiles import DEEPEST_ZOOM
from hub.progress import Progress

MOST_TILES = 2_000_000
# Its tables may be views, and a view may never end.
QUERY_SECONDS = 60
LARGEST_VALUE = 20_000_000


class _Tiles:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self.connection, self.deadline = connection, 0.0
        connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, LARGEST_VALUE)
        connection.set_progress_handler(lambda: time.monotonic() > self.deadline, 100_000)

    def ask(self, query: str, *values: int) -> list[tuple]:
        self.deadline = time.monotonic() + QUERY_SECONDS
        return self.connection.execute(query, values).fetchall()


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[_Tiles]:
    try:
        with contextlib.closing(sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)) as file:
            yield _Tiles(file)
    except (sqlite3.Error, NotAPicture, TypeError, IndexError) as error:
        text = _(
            "%(file)s could not be read as imagery: it is damaged, cut short, or holds a vector map. "
            "Use an MBTiles file of JPEG, PNG or WebP tiles."
        )
        raise HubError(text % {"file": path.name}) from error


def as_rasters(path: Path, stem: Path, progress: Progress) -> list[Path]:
    """From the deepest zoom."""
    with _opened(path) as tiles:
        zoom = tiles.ask("SELECT max(zoom_level) FROM tiles WHERE zoom_level BETWEEN 0 AND ?", DEEPEST_ZOOM)[
            0
        ][0]
        last = 2**zoom - 1
        listing = "SELECT tile_column, tile_row FROM tiles WHERE zoom_level = ? LIMIT ?"
        rows = tiles.ask(listing, zoom, MOST_TILES + 1)
        if len(rows) > MOST_TILES:
            text = _("%(file)s has more than %(most)s tiles at its deepest zoom. Split it into parts.")
            raise HubError(text % {"file": path.name, "most": f"{MOST_TILES:,}"})
        places = [(x, last - y) for x, y in set(rows) if 0 <= x <= last and 0 <= y <= last]

        def fetch(wanted: Sequence[Place]) -> Iterator[bytes]:
            query = "SELECT tile_data FROM tiles WHERE zoom_level = ? AND tile_column = ? AND tile_row = ?"
            return (tiles.ask(f"{query} LIMIT 1", zoom, x, last - y)[0][0] for x, y in wanted)

        # Tiles along the edge are often PNG, for their transparency, and the rest JPEG.
        middle = sorted(places)[len(places) // 2]
        return write_sheets(places, zoom, decoded(next(fetch([middle]))), fetch, stem, progress)[0]


def credit(path: Path) -> str:
    with _opened(path) as tiles, contextlib.suppress(sqlite3.OperationalError):
        for (text,) in tiles.ask("SELECT value FROM metadata WHERE name = 'attribution' LIMIT 1"):
            return html.unescape(strip_tags(str(text or "")[:1000]))
    return ""
