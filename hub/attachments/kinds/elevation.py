"""A surface or terrain model: how each footprint stands above the ground, and how that ground lies."""

import math
import re
from pathlib import Path

import numpy as np
import shapely
from rasterio.io import DatasetReader

from hub.attachments.kinds import raster as rasters
from hub.attachments.kinds.found import Found, measured, places
from hub.attachments.kinds.sampling import FILE, METRES_PER_DEGREE, Sampler
from hub.attachments.models import Attachment
from hub.errors import HubError
from hub.imagery.look import data_bands
from hub.imagery.rasters import open_raster, stored_raster
from hub.progress import Progress

MEASURES = ("m", "height_m", "top_m", "roughness_m", "slope_deg", "slope_around_deg", "relief_m")
# Finer pixels are averaged, or the slope of a tin roof would be that of its ripples.
FINEST_METRES = 0.5
FOOT = 0.3048
SIDE = 7
LATTICE = (np.mgrid[:SIDE, :SIDE].reshape(2, -1).T + 0.5) / SIDE - 0.5
# The ground is sought on rings this far beyond a house, and further for a larger footprint or pixel.
RING_METRES = np.array([2, 5, 10, 20])
TURNS = (np.arange(12) + np.arange(len(RING_METRES))[:, None] / 2) * np.pi / 6
RINGS = np.stack([np.cos(TURNS), np.sin(TURNS)], axis=-1)
# Trees and other roofs stand on most of a town's ground, so it is the plane below most of the rings.
GROUND_SHARE = 0.15
FITTING_ROUNDS = 12
FEWEST_AROUND = 12
AT_ONCE = 2000


def store(attachment: Attachment, path: Path, progress: Progress) -> None:
    with open_raster(path) as raster:
        if (count := len(data_bands(raster))) > 1:
            raise HubError(f"{path.name} has {count} bands. A surface or terrain model has one, of heights.")
    rasters.store(attachment, path, progress)


def find(attachment: Attachment, progress: Progress) -> Found:
    ids, shapes = places(attachment.project)
    # Of a footprint that is cut at 180°, one side stands for both.
    west, _south, east, _north = shapely.bounds(shapes).T
    shapes = np.where(east - west > 180, shapely.get_geometry(shapes, 0), shapes)
    middles = shapely.get_coordinates(shapely.point_on_surface(shapes))
    values = np.full((len(MEASURES), len(ids)), np.nan)
    with stored_raster(f"{attachment.folder}/{FILE}", attachment.name) as raster:
        in_feet = _is_in_feet(raster)
        sampler = Sampler(raster, data_bands(raster), _shrink(raster))
        order = sampler.in_reading_order(sampler.pixels(middles))
        for at in range(0, len(order), AT_ONCE):
            progress(at / len(order), f"Measuring heights: {at:,} of {len(order):,}")
            part = order[at : at + AT_ONCE]
            values[:, part] = _measure(sampler, shapes[part], middles[part], FOOT if in_feet else 1)
    names = [f"{attachment.name}_{each}" for each in MEASURES]
    found = measured(ids, dict(zip(names, values.round(2) + 0, strict=True)))
    if in_feet:
        found.notes.append("Its heights are taken to be in feet, and are given in metres.")
    if lacking := len(ids) - found.matched:
        found.notes.append(f"Off the raster or on its nodata: {lacking:,}.")
    return found


def _is_in_feet(raster: DatasetReader) -> bool:
    return bool(re.search(r"\b(ft|foot|feet)", (raster.units[0] or raster.crs.linear_units).lower()))


def _shrink(raster: DatasetReader) -> int:
    unit = METRES_PER_DEGREE if raster.crs.is_geographic else raster.crs.linear_units_factor[1]
    times = min(FINEST_METRES / (raster.res[1] * unit), *raster.shape)
    return 2 ** max(0, math.floor(math.log2(times)))


def _measure(sampler: Sampler, shapes: np.ndarray, middles: np.ndarray, unit: float) -> list[np.ndarray]:
    """Places are in metres east and north of the centre of each footprint's bounds."""
    low, high = np.hsplit(shapely.bounds(shapes), 2)
    centres, per_metre = (low + high) / 2, sampler.per_metre((low + high) / 2)
    scale = METRES_PER_DEGREE * np.column_stack([np.cos(np.radians(centres[:, 1])), np.ones(len(shapes))])
    origins, sizes = sampler.pixels(centres), (high - low) * scale

    def surface(metres: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        heights, rises = sampler.surface((origins[:, None] + metres @ per_metre).reshape(-1, 2))
        return unit * heights.reshape(metres.shape[:2]), unit * rises.reshape(metres.shape)

    within = np.concatenate([sizes[:, None] * LATTICE, ((middles - centres) * scale)[:, None]], axis=1)
    lon, lat = (centres[:, None] + within / scale[:, None]).transpose(2, 0, 1)
    shapely.prepare(shapes)
    is_outside = ~shapely.intersects_xy(shapes[:, None], lon, lat)
    shapely.destroy_prepared(shapes)
    is_outside[:, -1] = False
    roof, rises = surface(within)
    slopes = np.linalg.norm(rises @ per_metre.transpose(0, 2, 1), axis=2)
    roof[is_outside] = slopes[is_outside] = np.nan

    radius = np.linalg.norm(sizes, axis=1) / 2
    pixel = 1 / np.maximum(np.linalg.norm(per_metre[:, 1], axis=1), 1e-6)
    reach = np.maximum(1, np.maximum(pixel, radius / 2) / RING_METRES[1])
    distances = radius[:, None] + reach[:, None] * RING_METRES
    around = (distances[:, :, None, None] * RINGS).reshape(len(shapes), -1, 2)
    land = surface(around)[0]
    land[(np.isfinite(land).sum(axis=1) < FEWEST_AROUND) | np.isnan(roof).all(axis=1)] = np.nan

    ground = _plane(around, land, GROUND_SHARE)
    heights = roof - _on(ground, within)
    both = np.concatenate([roof, land], axis=1)
    return [
        _quantile(roof, 0.5),
        _quantile(heights, 0.5),
        _quantile(heights, 0.95),
        _quantile(np.abs(roof - _on(_plane(within, roof, 0.5), within)), 0.5),
        np.degrees(np.arctan(_quantile(slopes, 0.5))),
        np.degrees(np.arctan(np.linalg.norm(ground[:, :2], axis=1))),
        _quantile(both, 0.95) - _quantile(both, 0.05),
    ]


def _plane(metres: np.ndarray, heights: np.ndarray, share: float) -> np.ndarray:
    """For each row, the plane with this share of its heights below it: two slopes and a level."""
    terms = np.concatenate([metres, np.ones((*heights.shape, 1))], axis=2)
    known, level = np.isfinite(heights), _quantile(heights, share)
    above = np.nan_to_num(heights - level[:, None])
    weights = known.astype(float)
    for _round in range(FITTING_ROUNDS):
        weighted = (terms * weights[:, :, None]).transpose(0, 2, 1)
        plane = np.linalg.solve(weighted @ terms + 1e-6 * np.eye(3), weighted @ above[:, :, None])
        errors = above - (terms @ plane)[:, :, 0]
        weights = known * np.where(errors > 0, share, 1 - share) / np.maximum(np.abs(errors), 0.02)
    return plane[:, :, 0] + level[:, None] * [0, 0, 1]


def _on(plane: np.ndarray, metres: np.ndarray) -> np.ndarray:
    return (metres @ plane[:, :2, None])[:, :, 0] + plane[:, 2:]


def _quantile(rows: np.ndarray, share: float) -> np.ndarray:
    """Of each row's known values. NumPy's own goes through the rows one by one."""
    ordered, at = np.sort(rows, axis=1), share * np.maximum(np.isfinite(rows).sum(axis=1) - 1, 0)
    low, high = (ordered[np.arange(len(rows)), way(at).astype(int)] for way in (np.floor, np.ceil))
    return low + (high - low) * (at % 1)
