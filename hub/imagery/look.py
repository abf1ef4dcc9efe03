"""How a layer's values become colours. One look serves the whole layer, so its rasters match."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from rasterio.enums import ColorInterp
from rasterio.io import DatasetReader

RGB = (ColorInterp.red, ColorInterp.green, ColorInterp.blue)
# Red, green and blue in the usual band order of sensors that do not name their bands.
SENSOR_BANDS = {8: [5, 3, 2], 12: [4, 3, 2], 13: [4, 3, 2]}
STRETCH_PERCENTILES = (1, 99)
SAMPLE_SIDE = 256
# Even steps of a normal distribution, so that rare values keep their detail, in decibels or out of them.
LEVEL_PERCENTILES = [100 * NormalDist().cdf(step / 2) for step in range(-7, 8)]


@dataclass(frozen=True)
class Look:
    bands: list[int]
    stretch: list[list[float]] | None = None
    palette: list[list[int]] | None = None
    levels: list[list[float]] | None = None
    """For each band with data, the values at even steps from 0 to 255. None if the colours say it all."""

    def colours(self, values: np.ndarray) -> np.ndarray:
        """Red, green and blue bytes from the values of `bands`."""
        if self.palette:
            return np.asarray(self.palette, np.uint8)[values[0]].transpose(2, 0, 1)
        if self.stretch:
            low, high = np.asarray(self.stretch, np.float32).T[:, :, None, None]
            values = np.clip(np.nan_to_num((values - low) / (high - low)), 0, 1) * 255
        return np.broadcast_to(values.astype(np.uint8, copy=False), (3, *values.shape[1:]))

    def measures(self, values: np.ndarray) -> np.ndarray:
        """Bytes from the values of every band with data. One that lacks a value counts as typical."""
        steps = np.linspace(0, 255, len(LEVEL_PERCENTILES))
        scaled = [
            np.interp(band, levels, steps) for band, levels in zip(values, self.levels or (), strict=True)
        ]
        return np.nan_to_num(scaled, nan=128).round().astype(np.uint8)


def data_bands(raster: DatasetReader) -> list[int]:
    return [
        band
        for band, kind in zip(raster.indexes, raster.colorinterp, strict=True)
        if kind != ColorInterp.alpha
    ]


def shown_bands(raster: DatasetReader) -> list[int]:
    names = [(name or "").casefold() for name in raster.descriptions]
    if all(colour.name in names for colour in RGB):
        return [names.index(colour.name) + 1 for colour in RGB]
    if all(colour in raster.colorinterp for colour in RGB):
        return [raster.colorinterp.index(colour) + 1 for colour in RGB]
    bands = data_bands(raster)
    if len(bands) == 2:  # such as the two polarisations of a radar
        return [*bands, bands[1]]
    return SENSOR_BANDS.get(len(bands)) or bands[: 3 if len(bands) >= 3 else 1]


def sample(raster: DatasetReader) -> np.ndarray:
    """Some valid values of each band with data."""
    bands = data_bands(raster)
    shape = (len(bands), min(raster.height, SAMPLE_SIDE), min(raster.width, SAMPLE_SIDE))
    values = np.ma.masked_invalid(raster.read(bands, out_shape=shape, masked=True))
    missing, shown = np.ma.getmaskarray(values), [bands.index(band) for band in shown_bands(raster)]
    return np.where(missing, np.nan, values.data)[:, ~missing[shown].any(axis=0)]


def choose_look(first: DatasetReader, samples: np.ndarray) -> Look:
    bands = shown_bands(first)
    if first.colorinterp[0] == ColorInterp.palette:
        table = first.colormap(1)
        return Look(bands, palette=[list(table.get(value, (0, 0, 0))[:3]) for value in range(max(table) + 1)])
    every, is_bytes = data_bands(first), first.dtypes[0] == "uint8"
    if not samples.size or (is_bytes and set(every) == set(bands)):
        return Look(bands)
    valid = [band[~np.isnan(band)] for band in samples]
    levels = [np.percentile(band if band.size else [0], LEVEL_PERCENTILES).tolist() for band in valid]
    if is_bytes:
        return Look(bands, levels=levels)
    shown = samples[[every.index(band) for band in bands]].astype(float)
    limits = np.percentile(shown, STRETCH_PERCENTILES, axis=1).T.tolist()
    return Look(bands, [[low, high if high > low else low + 1] for low, high in limits], levels=levels)
