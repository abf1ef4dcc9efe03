"""A stranger's rasters: chips of imagery, and the masks that say where nothing is known."""

import contextlib
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapely
from rasterio import features
from rasterio.io import DatasetReader

from hub.errors import HubError
from hub.geo.plane import to_lonlat, to_plane
from hub.geo.polygons import joined, polygon_parts
from hub.imagery.layer import PLANE
from hub.imagery.rasters import open_raster
from stac_export.building.rasters import UNKNOWN

# A small file can claim any size. These are pixels times bands.
IMAGE_VALUES = 2_000_000_000
MASK_VALUES = 4096 * 4096
# A mask's unknown ground is a few strips and roofs. Noise would be millions of polygons.
MASK_EDGES = 500_000


@contextlib.contextmanager
def _opened(path: Path, owner: str, most_values: int) -> Iterator[DatasetReader]:
    with open_raster(path, f"{path.name} of {owner}") as raster:
        if raster.width * raster.height * raster.count > most_values:
            raise HubError(f"{path.name} of {owner} has too many pixels to be a chip.")
        yield raster


def require_chip(path: Path, owner: str) -> None:
    with _opened(path, owner, IMAGE_VALUES):
        pass


def unknown_in(
    mask: Path, owner: str, ground: shapely.Geometry, labels: list[shapely.Geometry]
) -> list[shapely.Polygon]:
    """Finished ground that a release's mask leaves unknown, as along an unfinished neighbour.

    Ground under a label is left out: the hub works out again for itself which labels it withholds.
    """
    with _opened(mask, owner, MASK_VALUES) as raster:
        if raster.crs != PLANE:
            raise HubError(f"{mask.name} of {owner} is not in Web Mercator.")
        grid, unknown = raster.transform, raster.read(1) == UNKNOWN
    if unknown.any():
        burnt = zip(to_plane([ground, *labels]), [1] + [0] * len(labels), strict=True)
        unknown &= features.rasterize(burnt, unknown.shape, transform=grid, dtype=np.uint8) > 0
    if np.count_nonzero(np.diff(unknown, axis=0)) + np.count_nonzero(np.diff(unknown, axis=1)) > MASK_EDGES:
        raise HubError(f"{mask.name} of {owner} is too speckled to be a release's mask.")
    if not unknown.any():
        return []
    patches = features.shapes(unknown.astype(np.uint8), unknown, transform=grid)
    found = shapely.make_valid(to_lonlat([shapely.geometry.shape(patch) for patch, _ in patches]))
    return polygon_parts((joined(found) & ground) - joined(labels))
