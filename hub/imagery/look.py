"""How a layer's values become colours. One look serves the whole layer, so its rasters match."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np
from rasterio.enums import ColorInterp
from rasterio.io import DatasetReader

RGB = (ColorInterp.red, ColorInterp.green, ColorInterp.blue)
# What red, green and blue are called: in words, and by Sentinel-2 and Landsat 8.
RGB_NAMES = [("red", "green", "blue"), ("b4", "b3", "b2")]
# Red, green and blue in the usual band order of sensors that do not name their bands.
SENSOR_BANDS = {4: [3, 2, 1], 8: [5, 3, 2], 12: [4, 3, 2], 13: [4, 3, 2]}
STRETCH_PERCENTILES = (1, 99)
# Where clouds or radar echoes would leave the typical value darker than this, the dark end is opened up.
DARKEST_MEDIAN, FLATTEST_GAMMA = 0.3, 0.3
# Bytes that never get brighter than this have fewer than eight bits in use.
DIM = 64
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
    gamma: float = 1
    """Stretched values, from 0 to 1, are raised to this power."""

    def colours(self, values: np.ndarray) -> np.ndarray:
        """Red, green and blue bytes from the values of `bands`."""
        if self.palette:
            return np.asarray(self.palette, np.uint8).take(values[0], axis=0, mode="clip").transpose(2, 0, 1)
        if self.stretch:
            low, high = np.asarray(self.stretch, np.float32).T[:, :, None, None]
            values = np.clip(np.nan_to_num((values - low) / (high - low)), 0, 1) ** self.gamma * 255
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


def band_names(raster: DatasetReader) -> list[str]:
    """One for each band with data."""
    kinds = raster.colorinterp
    return [
        (raster.descriptions[band - 1] or "")[:40]
        or (kinds[band - 1].name if kinds[band - 1] in RGB else f"band{band}")
        for band in data_bands(raster)
    ]


def usual_bands(raster: DatasetReader) -> list[int]:
    names = [re.sub(r"^b0", "b", name.casefold()) for name in band_names(raster)]
    bands = data_bands(raster)
    for wanted in RGB_NAMES:
        if set(wanted) <= set(names):
            return [bands[names.index(name)] for name in wanted]
    if len(bands) == 2:  # such as the two polarisations of a radar
        return [*bands, bands[1]]
    if raster.dtypes[0] != "uint8" and len(bands) in SENSOR_BANDS:
        return SENSOR_BANDS[len(bands)]
    return bands[: 3 if len(bands) >= 3 else 1]


def sample(raster: DatasetReader, side: int = SAMPLE_SIDE) -> np.ndarray:
    """Some values of each band with data, NaN where one is missing."""
    bands = data_bands(raster)
    shape = (len(bands), min(raster.height, side), min(raster.width, side))
    values = np.ma.masked_invalid(raster.read(bands, out_shape=shape, masked=True))
    return np.where(np.ma.getmaskarray(values), np.nan, values.data).reshape(len(bands), -1)


def choose_look(first: DatasetReader, samples: np.ndarray, chosen: Sequence[int] = ()) -> Look:
    bands, every = list(chosen) or usual_bands(first), data_bands(first)
    if first.colorinterp[0] == ColorInterp.palette:
        table = first.colormap(1)
        return Look(bands, palette=[list(table.get(value, (0, 0, 0))[:3]) for value in range(max(table) + 1)])
    rows = [every.index(band) for band in bands]
    samples = _without_padding(samples[:, ~np.isnan(samples[rows]).any(axis=0)])
    if not samples.size:
        return Look(bands)
    is_picture = first.dtypes[0] == "uint8" and samples[rows].max() >= DIM
    if is_picture and set(every) == set(bands):
        return Look(bands)
    valid = [band[~np.isnan(band)] for band in samples]
    levels = [np.percentile(band if band.size else [0], LEVEL_PERCENTILES).tolist() for band in valid]
    if is_picture:
        return Look(bands, levels=levels)
    low, high = np.percentile(samples[rows], STRETCH_PERCENTILES, axis=1)
    high = np.where(high > low, high, low + 1)
    median = float(np.mean((np.median(samples[rows], axis=1) - low) / (high - low)))
    gamma = math.log(DARKEST_MEDIAN) / math.log(median) if 0 < median < DARKEST_MEDIAN else 1
    return Look(bands, np.column_stack([low, high]).tolist(), levels=levels, gamma=max(gamma, FLATTEST_GAMMA))


def _without_padding(samples: np.ndarray) -> np.ndarray:
    """A value such as 0 or -9999 often stands for no data, though the file does not say so."""
    if not samples.size:
        return samples
    is_padding = (samples == np.nanmin(samples)).all(axis=0) | (samples == np.nanmax(samples)).all(axis=0)
    rest = samples[:, ~is_padding]
    return rest if len(np.unique(rest[0])) > 2 else samples
