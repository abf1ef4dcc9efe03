"""Copying an area's tiles from an XYZ or TMS address."""

import itertools
import math
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path
from urllib.parse import unquote

import numpy as np
import shapely
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.fetching import Fetcher, Refused, origin_of
from hub.geo.plane import WORLD, grown, to_plane, units_per_metre
from hub.geo.polygons import joined, polygon_parts
from hub.imagery.remote import MARGIN_METRES, despite_drops
from hub.imagery.sheets import MOST_TILES, NotAPicture, Place, decoded, write_sheets
from hub.imagery.tiles import DEEPEST_ZOOM, SIDE, tiles_over
from hub.progress import Progress
from hub.recipes.recipe import Recipe
from hub.wording import counted, number

# As JOSM writes it: tms[22]:https://…
PREFIX = re.compile(r"tms(?:\[(?:\d+,)?(\d+)\])?:(?=http)")
# A bucket that may not be listed answers 403 for a file that it lacks.
MISSING = (400, 403, 404, 410)
LARGEST_BODY = 10_000_000
THREADS = 6
PROBES = 12
# Many servers enlarge tiles without end, so the search for a zoom starts at this many pixels across a task.
TASK_PIXELS = 1024


def is_template(url: str) -> bool:
    return bool(re.search(r"\{(x|q|u|quadkey)\}", unquote(url), re.IGNORECASE))


@dataclass(frozen=True)
class Template:
    text: str
    deepest: int | None = None
    is_flipped: bool = False

    @classmethod
    def parse(cls, given: str) -> "Template":
        prefix = PREFIX.match(given)
        text = re.sub(r"%7B([^%/]*)%7D", r"{\1}", given[prefix.end() if prefix else 0 :], flags=re.IGNORECASE)
        template = cls(text, min(int(prefix[1]), DEEPEST_ZOOM) if prefix and prefix[1] else None)
        if len({template.url(3, 1, 1), template.url(3, 1, 2), template.url(4, 1, 1)}) < 3:
            raise HubError(_("A tile address needs {z}, {x} and {y} in it."))
        return template

    def url(self, zoom: int, x: int, y: int) -> str:
        key = "".join(str((x >> bit & 1) + 2 * (y >> bit & 1)) for bit in reversed(range(zoom)))
        north, south = (y, 2**zoom - 1 - y)[:: -1 if self.is_flipped else 1]
        values = {"z": zoom, "zoom": zoom, "x": x, "y": north, "-y": south, "ty": south, "s": "a", "r": ""}
        values |= dict.fromkeys(["q", "u", "quadkey"], key)

        def fill(field: re.Match[str]) -> str:
            if host := re.fullmatch(r"switch:(\w+)[\w,]*|(\w)-\w", field[1]):
                return host[1] or host[2]
            if field[1].lower() not in values:
                raise HubError(_("Replace %(field)s in the tile address by its value.") % {"field": field[0]})
            return str(values[field[1].lower()])

        return re.sub(r"\$?\{([^{}]*)\}", fill, self.text)


class TileServer:
    def __init__(self, fetcher: Fetcher, template: Template) -> None:
        self.fetcher, self.template = fetcher, template

    def tile(self, zoom: int, place: Place) -> bytes | None:
        try:
            return self.fetcher.read(self.template.url(zoom, *place), LARGEST_BODY)[0]
        except Refused as refusal:
            if refusal.answer in MISSING:
                return None
            raise

    def probe(self, zoom: int, places: Sequence[Place]) -> list[bytes]:
        """Some tiles from all over the area, of those that show anything."""
        spread = [places[index] for index in np.unique(np.linspace(0, len(places) - 1, PROBES).astype(int))]
        with ThreadPoolExecutor(THREADS) as pool:
            bodies = list(pool.map(lambda place: self.tile(zoom, place), spread))
        return [body for body in bodies if body and decoded(body).convert("RGBA").getbbox()]

    def copy(self, zoom: int, places: Sequence[Place]) -> Iterator[bytes | None]:
        with ThreadPoolExecutor(THREADS) as pool:
            # A few at a time, so that memory stays level and Cancel is heard.
            for start in range(0, len(places), 8 * THREADS):
                some = places[start : start + 8 * THREADS]
                yield from pool.map(lambda place: despite_drops(lambda: self.tile(zoom, place)), some)


def copy_tiles(
    fetcher: Fetcher,
    template: Template,
    area: shapely.Geometry,
    recipe: Recipe,
    stem: Path,
    progress: Progress,
) -> tuple[list[Path], str]:
    """Rasters from the deepest zoom that has the area, and a note on them."""
    progress(0, "Looking for tiles")
    try:
        server, zoom, places, first = _deepest(fetcher, template, _places_by_zoom(template, area, recipe))
        paths, missing = write_sheets(
            places, zoom, decoded(first), lambda some: server.copy(zoom, some), stem, progress
        )
    except NotAPicture as error:
        text = _("%(host)s sent something other than a JPEG, PNG or WebP tile. Check the address.")
        raise HubError(text % {"host": origin_of(template.url(0, 0, 0))}) from error
    lacking = f"; the server lacked {missing:,} more" * bool(missing)
    return paths, f"Copied {counted(len(places) - missing, 'tile')} at zoom {zoom}{lacking}."


def _places_by_zoom(template: Template, area: shapely.Geometry, recipe: Recipe) -> dict[int, list[Place]]:
    """The deepest first, of the zooms that are fine enough and have few enough tiles."""

    def zoom_for(metres: float) -> float:
        return math.log2(WORLD / SIDE / metres / units_per_metre(area))

    deepest = template.deepest or max(0, round(zoom_for(recipe.task_metres / TASK_PIXELS)))
    shallowest = min(deepest, max(0, math.ceil(zoom_for(recipe.coarsest_metres)) - 1))
    ground = to_plane(joined([grown(part, MARGIN_METRES) for part in polygon_parts(area)]))
    shapely.prepare(ground)
    found = {}
    for zoom, xs, ys in itertools.islice(
        tiles_over(lambda boxes, _side: ground.intersects(boxes)), deepest + 1
    ):
        if len(xs) > MOST_TILES:
            break
        if zoom >= shallowest:
            found[zoom] = sorted({*zip((xs % 2**zoom).tolist(), ys.tolist(), strict=True)})
        if len(xs) > MOST_TILES / 3:
            break
    if not found:
        text = _("The area would need more than %(most)s tiles. Split it into several projects.")
        raise HubError(text % {"most": number(MOST_TILES)})
    return dict(reversed(found.items()))


def _deepest(
    fetcher: Fetcher, template: Template, places: dict[int, list[Place]]
) -> tuple[TileServer, int, list[Place], bytes]:
    alike = []
    # TMS counts rows from the south, and its addresses are often written with {y} all the same.
    for server in (TileServer(fetcher, template), TileServer(fetcher, replace(template, is_flipped=True))):
        for zoom in places:
            bodies = server.probe(zoom, places[zoom])
            # Some servers answer a zoom that they lack with one picture that says so.
            if len(set(bodies)) > 1:
                return server, zoom, places[zoom], bodies[len(bodies) // 2]
            alike += [(server, zoom, places[zoom], body) for body in bodies[:1]]
        if alike:
            return alike[0]
    text = _(
        "%(host)s has no tiles of the area that are fine enough. Check the address, its key and the area."
    )
    raise HubError(text % {"host": origin_of(template.url(0, 0, 0))})
