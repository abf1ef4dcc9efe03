"""Opening one raster file, or saying why it cannot be put on a map."""

import contextlib
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import rasterio
from django.utils.translation import gettext as _
from rasterio._err import CPLE_BaseError
from rasterio.crs import CRS
from rasterio.enums import ColorInterp, MaskFlags
from rasterio.errors import CRSError, RasterioError
from rasterio.io import DatasetReader
from rasterio.vrt import WarpedVRT

from hub.errors import HubError
from hub.files import require_file
from hub.storage.files import storage
from hub.wording import number

# Formats that hold their own pixels. Others, such as VRT, can point at any file on the hub's disk.
DRIVERS = ["GTiff", "JP2OpenJPEG", "JPEG", "PNG", "WEBP"]
WORLD_FILES = (".tfw", ".tifw", ".jgw", ".jpgw", ".jpw", ".jpegw", ".pgw", ".pngw", ".j2w", ".wld")
MOST_PIXELS = 100_000_000_000
MOST_BANDS = 500
CACHE_BYTES = 256_000_000
ZONE_DEGREES = 6
FEWEST_CONTROL_POINTS = 3
# No aerial pixel is a millimetre wide, so a world file with smaller steps is in degrees.
LARGEST_DEGREE_STEP = 0.001


class Unplaced(HubError):
    """A picture that does not say where it lies."""


@contextlib.contextmanager
def reading(name: str) -> Iterator[None]:
    """Bounds GDAL's memory, and explains its errors."""
    try:
        with warnings.catch_warnings(action="ignore"), rasterio.Env(GDAL_CACHEMAX=CACHE_BYTES):
            yield
    except (RasterioError, CPLE_BaseError) as error:
        raise HubError(
            _(
                "%(file)s could not be read as imagery: it is damaged, cut short, or not a GeoTIFF, "
                "JPEG 2000, MBTiles, JPEG or PNG file. Save or download it again."
            )
            % {"file": name}
        ) from error


@contextlib.contextmanager
def open_raster(path: Path, name: str = "") -> Iterator[DatasetReader]:
    """A raster that holds its own coordinate system."""
    with _opened(path, name or path.name) as raster:
        if not raster.gcps[1] and (not raster.crs or raster.transform.is_identity):
            raise _unplaced(name or path.name)
        yield raster


@contextlib.contextmanager
def stored_raster(file: str, name: str = "") -> Iterator[DatasetReader]:
    """One that the hub has checked and stored."""
    with reading(name or file), storage().raster(file) as raster:
        yield raster


def is_north_up(grid: rasterio.Affine) -> bool:
    return bool(grid.b == grid.d == 0 and grid.a > 0 > grid.e)


@contextlib.contextmanager
def open_upright(path: Path, crs: str = "") -> Iterator[Any]:
    """A raster with north up. `crs` serves if neither it nor a .prj beside it has one."""
    with _opened(path, path.name) as raster:
        grid, frame = raster.transform, _frame(raster, path, crs)
        target = None if grid.is_identity else _frame_without_seam(raster, frame)
        is_upright = is_north_up(grid) and target is None
        if is_upright and raster.crs:
            yield raster
            return
        same = {"transform": grid, "width": raster.width, "height": raster.height} if is_upright else {}
        unmarked = raster.nodata is None and ColorInterp.alpha not in raster.colorinterp
        is_full = is_upright and MaskFlags.all_valid in raster.mask_flag_enums[0]
        with WarpedVRT(raster, frame, target or frame, add_alpha=unmarked and not is_full, **same) as upright:
            yield upright


def original(raster: Any) -> DatasetReader:
    """The file behind what `open_upright` gave."""
    return raster.src_dataset if isinstance(raster, WarpedVRT) else raster


def parse_crs(text: str) -> CRS:
    """Only a code, since GDAL would take other text for the name of a file or an address."""
    if code := re.fullmatch(r"\s*(?:EPSG[:\s]*)?(\d{4,6})\s*", text, re.IGNORECASE):
        with contextlib.suppress(CRSError), rasterio.Env():
            return CRS.from_epsg(int(code[1]))
    raise HubError(_("%(text)s is not a known EPSG code. Give one such as EPSG:32645.") % {"text": text})


def require_plain(raster: DatasetReader, name: str) -> None:
    if raster.tags(ns="OVERVIEWS"):
        raise HubError(
            _("%(file)s refers to another file for its overviews. Save it as a plain GeoTIFF.")
            % {"file": name}
        )
    if raster.width * raster.height > MOST_PIXELS or raster.count > MOST_BANDS:
        raise HubError(
            _("%(file)s has more than %(most)s pixels or %(bands)s bands. Cut it into smaller scenes.")
            % {"file": name, "most": number(MOST_PIXELS), "bands": MOST_BANDS}
        )
    if raster.dtypes[0].startswith("complex"):
        raise HubError(
            _("%(file)s holds radar phases, which make no picture. Use its amplitude (GRD) product.")
            % {"file": name}
        )


@contextlib.contextmanager
def _opened(path: Path, name: str) -> Iterator[DatasetReader]:
    require_file(path)
    with reading(name), DatasetReader(path.resolve(), driver=DRIVERS) as raster:
        require_plain(raster, name)
        yield raster


def _unplaced(name: str) -> Unplaced:
    text = _(
        "%(file)s has no coordinate system, so it cannot be put on a map. "
        "Use a georeferenced file, or give its world file and .prj with it."
    )
    return Unplaced(text % {"file": name})


def _frame(raster: DatasetReader, path: Path, crs: str) -> CRS:
    if raster.transform.is_identity and len(raster.gcps[0]) < FEWEST_CONTROL_POINTS:
        beside = map(path.with_suffix, [*WORLD_FILES, *map(str.upper, WORLD_FILES)])
        if world := next(filter(Path.is_file, beside), None):
            text = _("%(file)s is not a world file that can be read. Save its six numbers as plain ASCII.")
            raise Unplaced(text % {"file": world.name})
        raise _unplaced(path.name)
    frame = raster.gcps[1] if raster.transform.is_identity else raster.crs
    if frame and (frame.is_geographic or frame.is_projected):
        return frame
    for prj in filter(Path.is_file, map(path.with_suffix, (".prj", ".PRJ"))):
        try:
            return CRS.from_wkt(prj.read_text("utf-8-sig", "replace").strip())
        except CRSError as error:
            text = _("%(file)s names no coordinate system. Leave it out, and give the EPSG code.")
            raise HubError(text % {"file": prj.name}) from error
    if crs:
        return parse_crs(crs)
    west, south, east, north = map(abs, raster.bounds)
    if max(raster.res) < LARGEST_DEGREE_STEP and max(west, east) <= 360 and max(south, north) <= 90:
        return CRS.from_epsg(4326)
    text = _(
        "%(file)s has coordinates but no coordinate system, so it cannot be put on a map. "
        "Give its .prj file with it, or its EPSG code."
    )
    raise Unplaced(text % {"file": path.name})


def _frame_without_seam(raster: DatasetReader, frame: CRS) -> str | None:
    """A UTM zone for a scene whose longitudes run past 180°, where map tiles could not find its pixels."""
    west, _south, east, _north = raster.bounds
    if not (frame.is_geographic and max(-west, east) > 180 and east - west < ZONE_DEGREES):
        return None
    return f"EPSG:{32601 + int(((west + east) / 2 + 180) % 360 // ZONE_DEGREES)}"
