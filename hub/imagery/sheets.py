"""Map tiles, joined into rasters. Only squares that hold tiles are written, however far apart they lie."""

import io
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

import numpy as np
from PIL import Image
from rasterio.transform import from_bounds
from rasterio.windows import Window

from hub.files import require_room
from hub.geo.plane import tile_bounds
from hub.imagery.storing import draft, part_of
from hub.progress import Progress

Place = tuple[int, int]  # x, and y from the north
# The bodies of the tiles at these places, with None for one that is missing.
Fetch = Callable[[Sequence[Place]], Iterable[bytes | None]]
SHEET_TILES = 32
LARGEST_TILE = 2048
MOST_TILES = 250_000


class NotAPicture(Exception):
    pass


def decoded(body: bytes) -> Image.Image:
    try:
        picture = Image.open(io.BytesIO(body), formats=["JPEG", "PNG", "WEBP"])
        if picture.width != picture.height or picture.width > LARGEST_TILE:
            raise NotAPicture
        picture.load()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError) as error:
        raise NotAPicture from error
    return picture


def write_sheets(
    places: Sequence[Place], zoom: int, first: Image.Image, fetch: Fetch, stem: Path, progress: Progress
) -> tuple[list[Path], int]:
    """The rasters, and how many tiles were missing. All tiles are taken to be the size of `first`."""
    sheets, side = defaultdict(list), first.width
    for x, y in sorted(places, key=lambda place: place[::-1]):
        sheets[x // SHEET_TILES, y // SHEET_TILES].append((x, y))
    paths, done, missing = [], 0, 0
    for index, held in enumerate(sheets.values()):
        (left, top), (right, bottom) = np.min(held, axis=0).tolist(), np.max(held, axis=0).tolist()
        (west, *_, north), (_, south, east, _) = (
            tile_bounds(zoom, left, top),
            tile_bounds(zoom, right, bottom),
        )
        size = {"width": (right - left + 1) * side, "height": (bottom - top + 1) * side}
        grid = {"crs": "EPSG:3857", "transform": from_bounds(west, south, east, north, **size)}
        paths.append(part_of(stem, index))
        require_room(stem.parent, 0)
        colours = {"count": 4, "dtype": "uint8", "photometric": "RGB", "alpha": "YES"}
        with draft(paths[-1], first.format == "JPEG", **colours, **grid, **size) as sheet:
            for (x, y), body in zip(held, fetch(held), strict=True):
                done, missing = done + 1, missing + (not body)
                progress(done / len(places), f"Copying tiles: {done:,} of {len(places):,}")
                if body:
                    pixels = np.asarray(decoded(body).convert("RGBA").resize((side, side)))
                    window = Window((x - left) * side, (y - top) * side, side, side)
                    sheet.write(pixels.transpose(2, 0, 1), window=window)
    return paths, missing
