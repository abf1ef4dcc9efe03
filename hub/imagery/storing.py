"""Writing rasters: as cloud-optimised GeoTIFFs to keep, and as drafts on the way there."""

import contextlib
import shutil
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import rasterio.shutil
from rasterio.enums import ColorInterp, Compression, MaskFlags
from rasterio.io import DatasetReader, DatasetWriter
from rasterio.windows import Window
from rio_cogeo import cog_validate

from hub.files import require_room, scratch_folder
from hub.imagery.look import data_bands
from hub.imagery.rasters import open_upright, original
from hub.progress import Progress, silent

BLOCK = 512
# A draft with this tag holds pixels that came through JPEG.
LOSSY = "TRAINATHON_LOSSY"
# Below this, a file reads quickly without overviews.
SMALL_SIDE = 2048


def store_as_cog(source: Path, target: Path, crs: str = "") -> None:
    require_room(target.parent, source.stat().st_size)
    with open_upright(source, crs) as raster:
        # A file cut short still opens, but its last block is gone.
        file = original(raster)
        file.read(window=Window(file.width - 1, file.height - 1, 1, 1))
        is_infrared = _has_false_alpha(raster)
        if is_infrared or _has_odd_alpha(raster):
            bands = [(raster, band) for band in raster.indexes] if is_infrared else bands_of(raster)
            with scratch_folder() as folder:
                rewrite(bands, folder / source.name, is_masked=not is_infrared)
                store_as_cog(folder / source.name, target)
        elif raster is file and _is_whole_cog(raster):
            shutil.copyfile(source, target)
        else:
            rasterio.shutil.copy(raster, target, **_cog_options(raster))


def is_lossy(raster: Any) -> bool:
    file = original(raster)
    return file.compression == Compression.jpeg or file.driver == "JPEG" or LOSSY in file.tags()


@contextlib.contextmanager
def draft(path: Path, lossy: bool, **profile: Any) -> Iterator[DatasetWriter]:
    """A GeoTIFF that takes no room where nothing is written."""
    layout = {"tiled": True, "blockxsize": BLOCK, "blockysize": BLOCK, "sparse_ok": True, "bigtiff": "YES"}
    with rasterio.open(path, "w", "GTiff", compress="ZSTD", zstd_level=1, **layout, **profile) as raster:
        if lossy:
            raster.update_tags(**{LOSSY: "yes"})
        yield raster


def part_of(whole: Path, number: int) -> Path:
    """Where to draft one part. It has the name of the whole, which is what any message should say."""
    (folder := whole.parent / f"part-{number}").mkdir()
    return folder / whole.name


def rewrite(
    bands: Sequence[tuple[Any, int]],
    target: Path,
    window: Window | None = None,
    names: Sequence[str] = (),
    progress: Progress = silent,
    is_masked: bool = True,
) -> None:
    """Copy bands of rasters that cover the same ground into one file, on the finest one's grid."""
    finest = max((raster for raster, _band in bands), key=lambda raster: raster.width)
    window = window or Window(0, 0, finest.width, finest.height)
    dtype = np.result_type(*(raster.dtypes[band - 1] for raster, band in bands))
    grid = {"crs": finest.crs, "transform": finest.window_transform(window), "nodata": finest.nodata}
    size = {"width": window.width, "height": window.height, "count": len(bands), "dtype": dtype}
    alpha = _alpha_band(finest)
    has_mask = is_masked and (alpha or MaskFlags.per_dataset in finest.mask_flag_enums[0])
    # Left to itself, GDAL takes the fourth of four byte bands for transparency.
    with draft(target, is_lossy(finest), alpha="UNSPECIFIED", **grid, **size) as copy:
        _describe(copy, bands, names)
        for _index, block in copy.block_windows():
            progress(block.row_off / window.height, "Copying pixels")
            require_room(target.parent, 0)
            wanted, shape = finest.window_bounds(_moved(block, window)), (block.height, block.width)
            values = [each.read(band, window=each.window(*wanted), out_shape=shape) for each, band in bands]
            copy.write(np.stack(values, dtype=dtype), window=block)
            if has_mask:
                read_mask = partial(finest.read, alpha) if alpha else partial(finest.read_masks, 1)
                copy.write_mask(read_mask(window=_moved(block, window)) > 0, window=block)


def bands_of(raster: Any) -> list[tuple[Any, int]]:
    return [(raster, band) for band in data_bands(raster)]


def _moved(block: Window, window: Window) -> Window:
    return Window(block.col_off + window.col_off, block.row_off + window.row_off, block.width, block.height)


def _describe(copy: DatasetWriter, bands: Sequence[tuple[Any, int]], names: Sequence[str]) -> None:
    def each(fact: str) -> list[Any]:
        return [getattr(raster, fact)[band - 1] for raster, band in bands]

    copy.descriptions, copy.scales, copy.offsets = (
        names or each("descriptions"),
        each("scales"),
        each("offsets"),
    )
    kinds = [ColorInterp.undefined if kind == ColorInterp.alpha else kind for kind in each("colorinterp")]
    if kinds == [ColorInterp.palette]:
        copy.write_colormap(1, bands[0][0].colormap(1))
    elif not names:
        copy.colorinterp = kinds


def _alpha_band(raster: Any) -> int | None:
    return (
        raster.colorinterp.index(ColorInterp.alpha) + 1 if ColorInterp.alpha in raster.colorinterp else None
    )


def _has_odd_alpha(raster: Any) -> bool:
    """GDAL heeds transparency only in a second or fourth band, where opaque is the type's largest value."""
    if (band := _alpha_band(raster)) is None:
        return False
    if band != raster.count or band not in (2, 4) or raster.dtypes[0] not in ("uint8", "uint16"):
        return True
    rows = Window(0, raster.height // 2, raster.width, 1)
    return 0 < raster.read(band, window=rows).max() < np.iinfo(raster.dtypes[0]).max


def _has_false_alpha(raster: Any) -> bool:
    """Near infrared is often saved as if it were transparency, which is nearly all or nothing."""
    if raster.colorinterp[-1] != ColorInterp.alpha or raster.count != original(raster).count:
        return False
    middle = Window(raster.width // 2, raster.height // 2, BLOCK, BLOCK)
    values = raster.read(raster.count, window=middle)
    return bool(((values > 0) & (values < values.max())).mean() > 0.5)


def _is_whole_cog(raster: DatasetReader) -> bool:
    """Whether it is a COG that needs none of the files beside it."""
    if raster.driver != "GTiff":
        return False
    with rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN="EMPTY_DIR"):
        with DatasetReader(raster.name, driver="GTiff") as alone:
            facts = ("crs", "transform", "mask_flag_enums", "colorinterp", "descriptions", "nodatavals")
            if any(str(getattr(alone, fact)) != str(getattr(raster, fact)) for fact in facts):
                return False
        return cog_validate(raster.name, strict=max(raster.shape) > SMALL_SIDE, quiet=True)[0]


def _cog_options(raster: Any) -> dict[str, Any]:
    palette = raster.colorinterp[0] == ColorInterp.palette
    options = {
        "driver": "COG",
        "bigtiff": "IF_SAFER",
        "num_threads": "ALL_CPUS",
        "overview_resampling": "nearest" if palette else "average",
        "compress": "ZSTD" if palette else "DEFLATE",
        "level": 3,
        "predictor": "NO" if palette else "YES",
        "sparse_ok": True,
        # Packed values, such as those of 12 bits, would be kept so, and cannot be compressed this way.
        "nbits": 8 * np.dtype(raster.dtypes[0]).itemsize,
    }
    # Pixels are kept exactly, unless they were lossy already and would only grow tenfold.
    is_photo = len(data_bands(raster)) == 3 and raster.dtypes[0] == "uint8" and raster.nodata is None
    return options | ({"compress": "JPEG", "quality": 92} if is_photo and is_lossy(raster) else {})
