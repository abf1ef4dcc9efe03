"""Asking Overpass what OpenStreetMap has in an area."""

import itertools
import json
from collections import deque
from collections.abc import Iterator
from pathlib import Path

import shapely
from django.conf import settings
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.fetching import Fetcher, origin_of
from hub.footprints.osm.files import Unfinished, check_xml
from hub.geo.plane import Bounds
from hub.geo.polygons import joined, polygon_parts
from hub.progress import Progress

# About 11 km. A piece that is too much for the server is halved, but not below the smallest.
PIECE_DEGREES, SMALLEST_DEGREES = 0.1, 0.01
# The public servers ask for no more than about 10,000 requests and 1 GB a day.
MOST_PIECES = 500
MOST_BYTES = 1_000_000_000
QUERY_SECONDS = 120
# The server may hold a query in its queue before that time starts.
SILENCE_SECONDS = QUERY_SECONDS + 60


def pieces_of(area: shapely.Geometry) -> list[shapely.Geometry]:
    pieces = list(itertools.islice(_pieces(area), MOST_PIECES + 1))
    if len(pieces) > MOST_PIECES:
        raise _too_large()
    return pieces


def _too_large() -> HubError:
    return HubError(
        _("The area is too large to ask Overpass for. Download the country's .osm.pbf file, and import that.")
    )


def _pieces(area: shapely.Geometry) -> Iterator[shapely.Geometry]:
    if _side(area) <= PIECE_DEGREES:
        yield area
    else:
        yield from (piece for half in _halves(area) for piece in _pieces(half))


def _side(area: shapely.Geometry) -> float:
    west, south, east, north = area.bounds
    return max(east - west, north - south)


def _halves(area: shapely.Geometry) -> list[shapely.Geometry]:
    west, south, east, north = area.bounds
    x, y = (west + east) / 2, (south + north) / 2
    if east - west > north - south:
        boxes = [(west, south, x, north), (x, south, east, north)]
    else:
        boxes = [(west, south, east, y), (west, y, east, north)]
    return [joined(parts) for box in boxes if (parts := polygon_parts(area & shapely.box(*box)))]


def query(key: str, as_lines: bool, bounds: Bounds) -> str:
    """For the ways and multipolygons with this tag, each with all its ways and nodes."""
    west, south, east, north = bounds
    tag, box = f"[{json.dumps(key, ensure_ascii=False)}]", f"({south:.7f},{west:.7f},{north:.7f},{east:.7f})"
    relations = "" if as_lines else f'relation{tag}["type"~"^(multipolygon|boundary)$"]{box};'
    return f"[out:xml][timeout:{QUERY_SECONDS}];(way{tag}{box};{relations});(._;>;);out body;"


def download(
    area: shapely.Geometry, key: str, as_lines: bool, folder: Path, progress: Progress
) -> list[Path]:
    """Replies that cover the whole area between them. They are asked for one at a time."""
    url, waiting, replies, size = settings.OVERPASS, deque(pieces_of(area)), list[Path](), 0
    with Fetcher(typed=url, silence=SILENCE_SECONDS) as fetcher:
        while waiting:
            done, total = len(replies), len(replies) + len(waiting)
            if total > MOST_PIECES or size > MOST_BYTES:
                raise _too_large()

            def report(*_download: object, done: int = done, total: int = total) -> None:
                progress(done / total, f"Asking Overpass for part {done + 1} of {total}")

            report()
            piece, path = waiting.popleft(), folder / f"part {done + 1} of {total}"
            fetcher.download(url, path, MOST_BYTES, report, form={"data": query(key, as_lines, piece.bounds)})
            size += path.stat().st_size
            try:
                _require_whole(path, url)
                replies.append(path)
            except Unfinished as error:
                cause = str(error.details["cause"])
                if not cause.startswith("Query") or _side(piece) < 2 * SMALLEST_DEGREES:
                    text = _("%(host)s gave up: %(cause)s. Try again later, or import an .osm.pbf file.")
                    raise HubError(text % {"host": origin_of(url), "cause": cause}) from error
                waiting.extendleft(_halves(piece))
    return replies


def _require_whole(path: Path, url: str) -> None:
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 100, 0))
        if not file.read().rstrip().endswith(b"</osm>"):
            text = _("%(host)s did not answer with whole OpenStreetMap data. Try again later.")
            raise HubError(text % {"host": origin_of(url)})
    check_xml(path)
