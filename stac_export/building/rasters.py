"""A chip's image and mask, as cloud-optimised GeoTIFFs on one grid."""

import contextlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import rasterio
import shapely
from rasterio.features import rasterize

from hub.geo.plane import to_plane
from hub.imagery.layer import PLANE, open_layer
from hub.imagery.look import data_bands
from hub.imagery.models import Imagery
from hub.storage.files import storage
from stac_export.building.chips import Chip

BACKGROUND = 0
UNKNOWN = 255


class Source:
    """A layer, with what its rasters say about their bands."""

    def __init__(self, imagery: Imagery) -> None:
        self.imagery, self.layer = imagery, open_layer(imagery.key)
        with storage().raster(self.layer.files[0]) as raster:
            self.bands = data_bands(raster)
            self.dtype, self.nodata = raster.dtypes[0], raster.nodata
            self.band_facts = {
                name: [getattr(raster, name)[band - 1] for band in self.bands]
                for name in ("colorinterp", "descriptions", "scales", "offsets")
            }

    def pixels(self, chip: Chip) -> np.ma.MaskedArray:
        """The layer's own values. The rest of the tile is blank, as it may belong to another split."""
        values = self.layer.read(chip.bounds, chip.side, chip.side, self.bands)
        if values is None:
            values = np.ma.masked_all((len(self.bands), chip.side, chip.side), self.dtype)
        missing = np.ma.getmaskarray(values) | (burn(chip, [chip.task.geometry], [1]) == 0)
        return np.ma.MaskedArray(values.data, missing)

    def write(self, path: Path, chip: Chip, pixels: np.ma.MaskedArray) -> None:
        palette = self.layer.look.palette
        options = {"resampling": "NEAREST"} if palette else {"resampling": "AVERAGE", "predictor": "YES"}
        with _cog(path, chip, pixels.filled(self.nodata or 0), nodata=self.nodata, **options) as raster:
            if palette:
                raster.write_colormap(1, dict(enumerate(map(tuple, palette))))
            for name, values in self.band_facts.items():
                setattr(raster, name, values)
            if np.ma.is_masked(pixels):
                raster.write_mask(~np.ma.getmaskarray(pixels)[0])


def class_mask(chip: Chip, class_names: Sequence[str], pixels: np.ma.MaskedArray) -> np.ndarray:
    values = [class_names.index(name) + 1 for _, name in chip.regions]
    mask = burn(chip, [shape for shape, _ in chip.regions], values)
    mask[np.ma.getmaskarray(pixels)[0] | (burn(chip, [chip.known], [1]) == 0)] = UNKNOWN
    return mask


def number_mask(chip: Chip, column: str, known: np.ndarray) -> np.ndarray:
    """Each footprint's pixels hold its number, and all others NaN."""
    grid = np.full(known.shape, np.nan, np.float32)
    pairs = [(to_plane(shape), properties[column]) for _, shape, properties in chip.features]
    return np.where(known, rasterize(pairs, out=grid, transform=chip.transform), np.nan) if pairs else grid


def write_mask(path: Path, chip: Chip, mask: np.ndarray) -> None:
    nodata = UNKNOWN if mask.dtype == np.uint8 else np.nan
    with _cog(path, chip, mask[None], nodata=nodata, resampling="NEAREST"):
        pass


def burn(chip: Chip, shapes: Sequence[shapely.Geometry], values: Sequence[int]) -> np.ndarray:
    """Each pixel takes the value of the shape that holds its centre."""
    grid = np.full((chip.side, chip.side), BACKGROUND, np.uint8)
    pairs = [(to_plane(shape), value) for shape, value in zip(shapes, values, strict=True) if shape.area]
    return rasterize(pairs, out=grid, transform=chip.transform) if pairs else grid


@contextlib.contextmanager
def _cog(path: Path, chip: Chip, values: np.ndarray, **options: Any) -> Iterator[Any]:
    grid = {"width": chip.side, "height": chip.side, "crs": PLANE, "transform": chip.transform}
    options |= {"driver": "COG", "compress": "DEFLATE", "level": 1}
    with rasterio.open(path, "w", count=len(values), dtype=values.dtype, **grid, **options) as raster:
        raster.write(values)
        yield raster
