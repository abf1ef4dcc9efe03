"""Reading a raster at many places, a block at a time."""

from collections.abc import Iterator

import numpy as np
from rasterio.enums import Resampling
from rasterio.io import DatasetReader
from rasterio.windows import Window

BLOCK = 256
METRES_PER_DEGREE = 111_195
FILE = "raster.tif"
# Often written for nodata without being declared as such.
SENTINELS = (-9999, -32767, -32768, -99999)
ABSURD = 1e30


class Sampler:
    """Places are a column and a row, in pixels that are `shrink` of the raster's own across."""

    def __init__(self, raster: DatasetReader, bands: list[int], shrink: int = 1) -> None:
        from pyproj import Transformer

        self.raster, self.bands, self.shrink = raster, bands, shrink
        self.size = np.array([raster.width, raster.height]) // shrink
        self.transform = Transformer.from_crs(4326, raster.crs.to_wkt(), always_xy=True).transform

    def pixels(self, lonlat: np.ndarray) -> np.ndarray:
        x, y = np.array(self.transform(*lonlat.T.tolist()))
        if self.raster.crs.is_geographic:
            # Weather grids often run from 0 to 360.
            west = (self.raster.bounds.left + self.raster.bounds.right) / 2 - 180
            x = (x - west) % 360 + west
        # What a projection cannot reach is infinite. Any place off the raster will do for it.
        with np.errstate(invalid="ignore"):
            found = np.column_stack(~self.raster.transform * (x, y)) / self.shrink
        return np.where(np.isfinite(found), found, -BLOCK)

    def per_metre(self, lonlat: np.ndarray) -> np.ndarray:
        """At each place, a matrix whose rows are a metre east and a metre north, in pixels."""
        steps = (
            1 / METRES_PER_DEGREE / np.column_stack([np.cos(np.radians(lonlat[:, 1])), np.ones(len(lonlat))])
        )
        here = self.pixels(lonlat)
        return np.stack([self.pixels(lonlat + steps * way) - here for way in ([1, 0], [0, 1])], axis=1)

    def in_reading_order(self, pixels: np.ndarray) -> np.ndarray:
        return np.lexsort((pixels // BLOCK).T)

    def nearest(self, pixels: np.ndarray) -> np.ndarray:
        """A row for each band. NaN is nodata."""
        values = np.full((len(self.bands), len(pixels)), np.nan)
        for chosen, block, corner in self._blocks(pixels, margin=0):
            column, row = (pixels[chosen] - corner).astype(int).T
            values[:, chosen] = block[:, row, column]
        return values

    def surface(self, pixels: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The first band between pixels' centres, and how much it rises with each column and row."""
        values, rises = np.full(len(pixels), np.nan), np.full(pixels.shape, np.nan)
        for chosen, (block, *_rest), corner in self._blocks(pixels, margin=1):
            last = np.array(block.shape[::-1]) - 1
            within = np.clip(pixels[chosen] - corner - 0.5, 0, last)
            low = np.clip(within.astype(int), 0, np.maximum(last - 1, 0))
            (left, top), (right, bottom), (x, y) = low.T, np.minimum(low + 1, last).T, (within - low).T
            a, b, c, d = block[top, left], block[top, right], block[bottom, left], block[bottom, right]
            upper, lower = a + x * (b - a), c + x * (d - c)
            values[chosen] = upper + y * (lower - upper)
            rises[chosen] = np.column_stack([(b - a) * (1 - y) + (d - c) * y, lower - upper])
        return values, rises

    def _blocks(self, pixels: np.ndarray, margin: int) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
        """For each block with places in it: their indexes, the pixels around them, and where those begin."""
        x, y = pixels.T
        inside = np.flatnonzero((x >= 0) & (y >= 0) & (x < self.size[0]) & (y < self.size[1]))
        keys = y[inside].astype(int) // BLOCK * self.size[0] + x[inside].astype(int) // BLOCK
        order = np.argsort(keys, kind="stable")
        for chosen in np.split(inside[order], np.flatnonzero(np.diff(keys[order])) + 1):
            if len(chosen):
                start = np.maximum(np.array([x[chosen].min(), y[chosen].min()], int) - margin, 0)
                end = np.minimum(np.array([x[chosen].max(), y[chosen].max()], int) + margin + 1, self.size)
                yield chosen, self._read(start, end - start), start

    def _read(self, start: np.ndarray, size: np.ndarray) -> np.ndarray:
        block = self.raster.read(
            self.bands,
            window=Window(*start * self.shrink, *size * self.shrink),
            out_shape=(len(self.bands), size[1], size[0]),
            resampling=Resampling.average,
            masked=True,
        )
        values = block.data.astype(float)
        values[np.ma.getmaskarray(block) | np.isin(values, SENTINELS) | ~(np.abs(values) < ABSURD)] = np.nan
        scales, offsets = np.array([self.raster.scales, self.raster.offsets])[:, np.array(self.bands) - 1]
        return values * scales[:, None, None] + offsets[:, None, None]
