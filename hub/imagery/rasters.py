"""Checking one raster file, storing it as a cloud-optimised GeoTIFF, and finding where it has data."""

import contextlib
import math
import shutil
import warnings
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import rasterio
import rasterio.shutil
import shapely
from django.utils.translation import gettext as _
from rasterio import features, warp
from rasterio._err import CPLE_BaseError
from rasterio.enums import ColorInterp, Compression, MaskFlags
from rasterio.errors import RasterioError
from rasterio.io import DatasetReader
from rasterio.vrt import WarpedVRT
from rasterio.windows import Window
from rio_cogeo import cog_validate

from hub.errors import HubError
from hub.files import require_file
from hub.geo.plane import MAX_LATITUDE, to_plane
from hub.geo.polygons import joined, repaired
from hub.wording import number

# Formats that hold their own pixels. Others, such as VRT, can point at any file on the hub's disk.
DRIVERS = ["GTiff", "JP2OpenJPEG", "JPEG", "PNG", "WEBP", "MBTiles"]
SUFFIXES = {".tif", ".tiff", ".jp2", ".jpg", ".jpeg", ".png", ".webp", ".mbtiles"}
MOST_PIXELS = 100_000_000_000
MASK_SIDE = 2048
SPECK_PIXELS = 16
ZONE_DEGREES = 6


@contextlib.contextmanager
def open_raster(path: Path, name: str = "") -> Iterator[DatasetReader]:
    """Open a raster that can be put on a map, or say why it cannot."""
    name = name or path.name
    require_file(path)
    try:
        with (
            warnings.catch_warnings(action="ignore"),
            rasterio.Env(GDAL_CACHEMAX=256_000_000),
            DatasetReader(path.resolve(), driver=DRIVERS) as raster,
        ):
            if raster.tags(ns="OVERVIEWS"):
                raise HubError(
                    _("%(file)s refers to another file for its overviews. Save it as a plain GeoTIFF.")
                    % {"file": name}
                )
            if not raster.gcps[1] and (not raster.crs or raster.transform.is_identity):
                raise HubError(
                    _(
                        "%(file)s has no coordinate system, so it cannot be put on a map. "
                        "Use a georeferenced file."
                    )
                    % {"file": name}
                )
            if raster.width * raster.height > MOST_PIXELS:
                raise HubError(
                    _("%(file)s has more than %(most)s pixels. Cut it into smaller scenes.")
                    % {"file": name, "most": number(MOST_PIXELS)}
                )
            yield raster
    except (RasterioError, CPLE_BaseError) as error:
        raise HubError(
            _(
                "%(file)s could not be read as imagery: it is damaged, cut short, or not a GeoTIFF, "
                "JPEG 2000, MBTiles, JPEG or PNG file."
            )
            % {"file": name}
        ) from error


def store_as_cog(source: Path, target: Path) -> None:
    with open_raster(source) as raster:
        # A file cut short still opens, but its last block is gone.
        raster.read(window=Window(raster.width - 1, raster.height - 1, 1, 1))
        north_up = (
            raster.crs and raster.transform.is_rectilinear and raster.transform.a > 0 > raster.transform.e
        )
        crs = _frame_without_seam(raster)
        north_up = north_up and crs is None
        alone = raster.driver == "GTiff" and len(raster.files) == 1
        if north_up and alone and cog_validate(source, strict=True, quiet=True)[0]:
            shutil.copyfile(source, target)
            return
        palette = raster.colorinterp[0] == ColorInterp.palette
        options = {
            "driver": "COG",
            "bigtiff": "IF_SAFER",
            "num_threads": "ALL_CPUS",
            "overview_resampling": "nearest" if palette else "average",
            "compress": "ZSTD" if palette else "DEFLATE",
            "level": 3,
            "predictor": "NO" if palette else "YES",
        }
        # Pixels are kept exactly, unless they were lossy already and would only grow tenfold.
        if raster.compression == Compression.jpeg and raster.count == 3 and raster.nodata is None:
            options |= {"compress": "JPEG", "quality": 92}
        if north_up:
            rasterio.shutil.copy(raster, target, **options)
            return
        unmarked = raster.nodata is None and ColorInterp.alpha not in raster.colorinterp
        with WarpedVRT(raster, src_crs=raster.crs or raster.gcps[1], crs=crs, add_alpha=unmarked) as upright:
            rasterio.shutil.copy(upright, target, **options)


def _frame_without_seam(raster: DatasetReader) -> str | None:
    """A UTM zone for a scene whose longitudes run past 180°, where map tiles could not find its pixels."""
    west, _south, east, _north = raster.bounds
    if not (
        raster.crs and raster.crs.is_geographic and max(-west, east) > 180 and east - west < ZONE_DEGREES
    ):
        return None
    return f"EPSG:{32601 + int(((west + east) / 2 + 180) % 360 // ZONE_DEGREES)}"


def coverage(raster: DatasetReader) -> shapely.Geometry:
    """Where a north-up raster has data, in longitude and latitude."""
    extent = shapely.box(*raster.bounds)
    floats = raster.dtypes[0].startswith("float")
    if floats or MaskFlags.all_valid not in raster.mask_flag_enums[0]:
        # A power of two, so that gaps which follow tile edges keep those edges exactly.
        step = 2 ** max(0, math.ceil(math.log2(max(raster.shape) / MASK_SIDE)))
        shape = (math.ceil(raster.height / step), math.ceil(raster.width / step))
        valid = raster.dataset_mask(out_shape=shape) > 0
        if floats:
            valid &= np.isfinite(raster.read(1, out_shape=shape))
        mask = valid.astype(np.uint8)
        if mask.size > SPECK_PIXELS:
            mask = features.sieve(mask, SPECK_PIXELS)
        grid = raster.transform * raster.transform.scale(raster.width / shape[1], raster.height / shape[0])
        patches = [
            shapely.geometry.shape(patch) for patch, _value in features.shapes(mask, mask, transform=grid)
        ]
        extent = joined(patches).simplify(grid.a)
    if extent.is_empty:
        return extent
    if raster.crs.to_epsg() not in (3857, 4326):
        extent = shapely.segmentize(extent, extent.envelope.length / 64)
    lonlat = shapely.transform(
        extent, lambda xy: np.column_stack(warp.transform(raster.crs, "EPSG:4326", *xy.T))
    )
    if not np.isfinite(shapely.get_coordinates(lonlat)).all():
        raise HubError("The imagery's coordinates do not fit its coordinate system.")
    return repaired(lonlat) & shapely.box(-180, -MAX_LATITUDE, 180, MAX_LATITUDE)


def resolution(raster: DatasetReader) -> float:
    """The size of the middle pixel in the Web Mercator plane."""
    column, row = raster.width / 2, raster.height / 2
    corners = np.array(
        [raster.transform * (column + x, row + y) for x, y in [(0, 0), (1, 0), (1, 1), (0, 1)]]
    )
    lon, lat = warp.transform(raster.crs, "EPSG:4326", *corners.T)
    return math.sqrt(to_plane(shapely.Polygon(zip(np.unwrap(lon, period=360), lat, strict=True))).area)
