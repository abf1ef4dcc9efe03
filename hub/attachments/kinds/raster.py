"""A weather or hazard raster: each band's mean over each footprint."""

import itertools
from pathlib import Path

import numpy as np
import shapely
from rasterio.enums import ColorInterp
from rasterio.io import DatasetReader

from hub.attachments.kinds.found import Found, measured, places
from hub.attachments.kinds.sampling import FILE, METRES_PER_DEGREE, Sampler
from hub.attachments.models import Attachment
from hub.errors import HubError
from hub.imagery.look import data_bands
from hub.imagery.rasters import open_raster, stored_raster
from hub.imagery.storing import store_as_cog
from hub.progress import Progress
from hub.storage.files import storing
from hub.tables import plain_name

MOST_BANDS = 200
# Places along each side of a footprint's bounds.
FEWEST, MOST = 4, 256
VALUES_AT_ONCE = 500_000


def store(attachment: Attachment, path: Path, progress: Progress) -> None:
    with open_raster(path) as raster:
        if raster.count > MOST_BANDS:
            raise HubError(f"{path.name} has {raster.count:,} bands, and may have {MOST_BANDS}.")
        if raster.dtypes[0].startswith("complex"):
            raise HubError(f"{path.name} holds complex numbers. Save their amplitude instead.")
    with storing(f"{attachment.folder}/{FILE}") as draft:
        store_as_cog(path, draft)


def find(attachment: Attachment, progress: Progress) -> Found:
    ids, shapes = places(attachment.project)
    with stored_raster(f"{attachment.folder}/{FILE}", attachment.name) as raster:
        sampler = Sampler(raster, data_bands(raster))
        names = _names(attachment.name, raster, sampler.bands)
        # A palette marks kinds of ground, such as land cover, whose numbers have no mean.
        is_classes = raster.colorinterp[0] == ColorInterp.palette
        values = _summaries(sampler, shapes, is_classes, progress)
    if is_classes:
        values = np.where(np.isnan(values), "", np.char.mod("class %.0f", values))
    found = measured(ids, dict(zip(names, values, strict=True)))
    if lacking := len(ids) - found.matched:
        found.notes.append(f"Off the raster or on its nodata: {lacking:,}.")
    return found


def _names(name: str, raster: DatasetReader, bands: list[int]) -> list[str]:
    titles = [plain_name(raster.descriptions[band - 1] or str(band))[:40] for band in bands]
    parts = titles if len(set(titles)) == len(titles) else bands
    return [f"{name}_{part}" for part in parts] if len(bands) > 1 else [name]


def _summaries(sampler: Sampler, lonlat: np.ndarray, is_classes: bool, progress: Progress) -> np.ndarray:
    """A row for each band. Every pixel counts, up to a number that grows with the footprint's size."""
    shapes = shapely.transform(lonlat, sampler.pixels)
    middles = sampler.pixels(shapely.get_coordinates(shapely.point_on_surface(lonlat)))
    low, high = np.hsplit(shapely.bounds(shapes), 2)
    metres = np.sqrt(shapely.area(lonlat)) * METRES_PER_DEGREE
    most = np.clip(4 * np.sqrt(metres), FEWEST**2, MOST)[:, None]
    is_small = high - low < FEWEST
    steps = np.where(is_small, (high - low) / FEWEST, np.ceil((high - low) / most))
    firsts = np.where(is_small, low + steps / 2, np.floor(low) + (steps - 1) // 2 + 0.5)
    sides = np.where(is_small, FEWEST, (high - firsts) // np.maximum(steps, 1) + 1).astype(int)
    # One place is enough for a footprint within one pixel, as most are on a weather grid.
    sides[(np.floor(low) == np.floor(high)).all(axis=1)] = 0

    values = np.full((len(sampler.bands), len(shapes)), np.nan)
    order = sampler.in_reading_order(middles)
    load = np.cumsum(sides.prod(axis=1)[order] + 1) * len(sampler.bands) // VALUES_AT_ONCE
    for start, end in itertools.pairwise([0, *np.flatnonzero(np.diff(load)) + 1, len(order)]):
        progress(start / max(len(order), 1), f"Reading the raster: {start:,} of {len(order):,}")
        part = order[start:end]
        owners, pixels = _inside(shapes[part], middles[part], firsts[part], steps[part], sides[part])
        for band, samples in enumerate(sampler.nearest(pixels)):
            known = np.isfinite(samples)
            values[band, part] = (_commonest if is_classes else _mean)(
                owners[known], samples[known], len(part)
            )
    return values


def _inside(
    shapes: np.ndarray, middles: np.ndarray, firsts: np.ndarray, steps: np.ndarray, sides: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The places of each shape's lattice that are in it, or else its middle, each with the shape's index."""
    counts = sides.prod(axis=1)
    owners = np.repeat(np.arange(len(shapes)), counts)
    row, column = np.divmod(np.arange(len(owners)) - (np.cumsum(counts) - counts)[owners], sides[owners, 0])
    pixels = firsts[owners] + steps[owners] * np.column_stack([column, row])
    shapely.prepare(shapes)
    kept = shapely.contains_xy(shapes[owners], *pixels.T)
    shapely.destroy_prepared(shapes)
    missed = np.flatnonzero(np.bincount(owners[kept], minlength=len(shapes)) == 0)
    return np.concatenate([owners[kept], missed]), np.concatenate([pixels[kept], middles[missed]])


def _mean(owners: np.ndarray, samples: np.ndarray, size: int) -> np.ndarray:
    with np.errstate(invalid="ignore"):
        return np.bincount(owners, samples, size) / np.bincount(owners, minlength=size)


def _commonest(owners: np.ndarray, samples: np.ndarray, size: int) -> np.ndarray:
    (owner, value), counts = np.unique([owners, samples], axis=1, return_counts=True)
    order = np.lexsort((-counts, owner))
    present, first = np.unique(owner[order], return_index=True)
    result = np.full(size, np.nan)
    result[present.astype(int)] = value[order][first]
    return result
