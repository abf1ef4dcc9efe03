"""Copying a raster from a web server: all of it, or only the part that an area needs.

GDAL is never given an address. It reads through the hub's fetcher, which keeps off private networks.
"""

import contextlib
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

import numpy as np
import shapely
from rasterio import warp
from rasterio.windows import Window

from hub import fetching
from hub.errors import HubError
from hub.fetching import Fetcher, Unreachable
from hub.files import require_room
from hub.geo.plane import grown
from hub.geo.polygons import joined, polygon_parts
from hub.geo.vectors import require_overlap
from hub.imagery.coverage import extent
from hub.imagery.rasters import is_north_up, reading, require_plain
from hub.imagery.scenes import MOST_BYTES
from hub.imagery.storing import bands_of, part_of, rewrite
from hub.pieces import PiecedRaster
from hub.progress import Progress, stage

Result = TypeVar("Result")
HEAD = 1 << 16
READ_AHEAD, PIECE = 1 << 18, 1 << 23
# Mappers see this far past the area, to finish what crosses its edge.
MARGIN_METRES = 50
# Windows start on multiples of this many pixels, so that those of close parts join.
SNAP = 256
# Beyond this share of a file, the whole of it comes faster, and need not be encoded again.
MOST_OF_IT = 0.5


def despite_drops(call: Callable[[], Result]) -> Result:
    """For a server that has answered before: a connection that fails is tried again."""
    for wait in fetching.WAITS:
        with contextlib.suppress(Unreachable):
            return call()
        time.sleep(wait)
    return call()


def name_in(url: str) -> str:
    return Path(unquote(urlsplit(url).path)).name or "imagery"


class RemoteFile:
    def __init__(self, fetcher: Fetcher, url: str) -> None:
        self.fetcher, self.url, self.name = fetcher, url, name_in(url)
        self.head, self.size = fetcher.read_range(url, 0, HEAD)

    def piece(self, start: int, count: int) -> bytes:
        count = min(count, PIECE, (self.size or 0) - start)
        if start + count <= len(self.head) or count <= 0:
            return self.head[start : start + count]
        body, size = despite_drops(lambda: self.fetcher.read_range(self.url, start, count))
        if size != self.size or len(body) != count:
            raise HubError(f"{self.name} changed on its server while it was being copied. Try again.")
        return body

    def copy(self, target: Path, area: shapely.Geometry | None, progress: Progress) -> list[Path]:
        """One raster for each separate part of the area, or else the whole file."""
        is_tiff = self.size and self.head.startswith((b"II*\0", b"II+\0", b"MM\0*", b"MM\0+"))
        if area is not None and is_tiff and (parts := self._copy_parts(target, area, progress)):
            return parts
        self._copy_whole(target, progress)
        return [target]

    def _copy_whole(self, target: Path, progress: Progress) -> None:
        if self.size is None or self.size > MOST_BYTES:
            self.fetcher.download(self.url, target, MOST_BYTES, progress)
            return
        require_room(target.parent, self.size)
        with target.open("wb") as file:
            for start in range(0, self.size, PIECE):
                progress(start / self.size, f"Downloading: {start / 1e6:,.0f} of {self.size / 1e6:,.0f} MB")
                file.write(self.piece(start, PIECE))

    def _copy_parts(self, target: Path, area: shapely.Geometry, progress: Progress) -> list[Path]:
        with reading(self.name), PiecedRaster(self.size or 0, self.piece, READ_AHEAD).opened() as raster:
            require_plain(raster, self.name)
            grid = raster.transform
            if not (raster.crs and is_north_up(grid) and raster.profile["tiled"]):
                return []
            ground = extent(raster, self.name)
            require_overlap([area], ground, "The area", "the imagery")
            windows = _windows(raster, area & ground)
            share = sum(each.width * each.height for each in windows) / raster.width / raster.height
            if share > MOST_OF_IT:
                return []
            paths = [part_of(target, number) for number in range(len(windows))]
            for number, (window, path) in enumerate(zip(windows, paths, strict=True)):
                span = stage(progress, number / len(windows), (number + 1) / len(windows))
                rewrite(bands_of(raster), path, window, progress=span)
            return paths


def _windows(raster: Any, area: shapely.Geometry) -> list[Window]:
    boxes = []
    for part in polygon_parts(area):
        bounds = warp.transform_bounds("EPSG:4326", raster.crs, *grown(part.envelope, MARGIN_METRES).bounds)
        rows, columns = np.divide(raster.window(*bounds).toranges(), SNAP)
        corners = math.floor(columns[0]), math.floor(rows[0]), math.ceil(columns[1]), math.ceil(rows[1])
        boxes.append(shapely.box(*np.multiply(corners, SNAP)))
    merged = polygon_parts(joined(boxes) & shapely.box(0, 0, raster.width, raster.height))
    edges = shapely.bounds(merged).astype(int).tolist() if merged else []
    return [Window(left, top, right - left, bottom - top) for left, top, right, bottom in edges]
