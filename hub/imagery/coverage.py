"""Where a north-up raster lies, and where it has data."""

import math
from typing import Any

import numpy as np
import shapely
from django.utils.translation import gettext as _
from rasterio import features, warp
from rasterio._err import CPLE_BaseError
from rasterio.enums import MaskFlags

from hub.errors import HubError
from hub.geo.plane import MAX_LATITUDE, to_plane
from hub.geo.polygons import EMPTY, joined, repaired
from hub.imagery.look import data_bands

MASK_SIDE = 2048
SPECK_PIXELS = 16
# JPEG leaves a collar this many levels off black or white.
COLLAR_NOISE = 2
USUAL_FILL = -9999
COLLAR_SIDE = 512
SMALLEST_COLLAR = 0.01


def extent(raster: Any, name: str) -> shapely.Geometry:
    """In longitude and latitude, without reading a pixel."""
    return _in_lonlat(shapely.box(*raster.bounds), raster, name)


def coverage(raster: Any, name: str, trims_collar: bool) -> shapely.Geometry:
    """Where it has data, in longitude and latitude."""
    floats = raster.dtypes[0].startswith("float")
    if floats or MaskFlags.all_valid not in raster.mask_flag_enums[0]:
        shape = _reduced(raster, MASK_SIDE)
        valid = raster.dataset_mask(out_shape=shape) > 0
        if floats:
            valid &= np.isfinite(raster.read(1, out_shape=shape))
        found = joined(_patches(raster, valid)).simplify(raster.res[0] * raster.width / shape[1])
    else:
        found = shapely.box(*raster.bounds)
    return _in_lonlat(found - _collar(raster) if trims_collar else found, raster, name)


def resolution(raster: Any) -> float:
    """The size of the middle pixel in the Web Mercator plane."""
    column, row = raster.width / 2, raster.height / 2
    corners = np.array(
        [raster.transform * (column + x, row + y) for x, y in [(0, 0), (1, 0), (1, 1), (0, 1)]]
    )
    lon, lat = warp.transform(raster.crs, "EPSG:4326", *corners.T)
    return math.sqrt(to_plane(shapely.Polygon(zip(np.unwrap(lon, period=360), lat, strict=True))).area)


def _reduced(raster: Any, side: int) -> tuple[int, int]:
    # By a power of two, so that gaps which follow tile edges keep those edges exactly.
    step = 2 ** max(0, math.ceil(math.log2(max(raster.shape) / side)))
    return math.ceil(raster.height / step), math.ceil(raster.width / step)


def _patches(raster: Any, chosen: np.ndarray) -> list[shapely.Geometry]:
    mask = chosen.astype(np.uint8)
    if mask.size > SPECK_PIXELS:
        mask = features.sieve(mask, SPECK_PIXELS)
    grid = raster.transform * raster.transform.scale(*np.divide(raster.shape, mask.shape)[::-1])
    return [shapely.geometry.shape(patch) for patch, _value in features.shapes(mask, mask, transform=grid)]


def _collar(raster: Any) -> shapely.Geometry:
    """Black, white or -9999 that fills a scene out to its rectangle, where no mask says so."""
    bands, shape = data_bands(raster)[:4], _reduced(raster, COLLAR_SIDE)
    is_bytes = raster.dtypes[0] == "uint8"
    # In one band of bytes, black may be water on a radar image.
    if MaskFlags.all_valid not in raster.mask_flag_enums[0] or (is_bytes and len(bands) < 3):
        return EMPTY
    values = raster.read(bands, out_shape=(len(bands), *shape))
    if is_bytes:
        blank = (values.max(axis=0) <= COLLAR_NOISE) | (values.min(axis=0) >= 255 - COLLAR_NOISE)
    else:
        blank = (values == 0).all(axis=0) | (values.max(axis=0).astype(float) <= USUAL_FILL)
    whole, step = shapely.box(*raster.bounds), raster.res[0] * raster.width / shape[1]
    patches = [
        patch
        for patch in _patches(raster, blank)
        if patch.area > SMALLEST_COLLAR * whole.area and patch.distance(whole.exterior) < step / 2
    ]
    return joined(patches).simplify(step).buffer(step / 100, join_style="mitre")


def _in_lonlat(shape: shapely.Geometry, raster: Any, name: str) -> shapely.Geometry:
    if shape.is_empty:
        return shape
    if raster.crs.to_epsg() not in (3857, 4326):
        shape = shapely.segmentize(shape, shape.envelope.length / 64)
    misfit = HubError(
        _("The coordinates of %(file)s do not fit its coordinate system. Check its .prj or EPSG code.")
        % {"file": name}
    )
    try:
        lonlat = shapely.transform(
            shape, lambda xy: np.column_stack(warp.transform(raster.crs, "EPSG:4326", *xy.T))
        )
    except CPLE_BaseError as error:
        raise misfit from error
    if not (np.abs(shapely.get_coordinates(lonlat)) <= (361, 91)).all():
        raise misfit
    return repaired(lonlat) & shapely.box(-180, -MAX_LATITUDE, 180, MAX_LATITUDE)
