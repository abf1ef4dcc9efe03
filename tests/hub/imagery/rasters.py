"""Small rasters, and importing them."""

import numpy as np
import rasterio

from hub.geo.plane import to_plane
from hub.imagery.importing import import_imagery
from hub.imagery.layer import layer_of
from hub.imagery.sources import Source
from hub.progress import silent
from hub.projects.lifecycle import setting_up

UTM = "EPSG:32645"
GRID = rasterio.Affine(0.5, 0, 354000, 0, -0.5, 3057400)


def raster(path, values, crs=UTM, transform=GRID, **profile):
    count, height, width = values.shape
    with rasterio.open(
        path, "w", "GTiff", width, height, count, crs, transform, values.dtype, **profile
    ) as file:
        file.write(values)
    return path


def noise(count=3, dtype="uint8", low=30, high=200, side=600):
    return np.random.default_rng(0).integers(low, high, (count, side, side)).astype(dtype)


def imported(*named, area=None, crs="", recipe="buildings", **facts):
    """As an organiser's page would take paths and addresses. The layer has the import's `report`."""
    paths, urls = ([each for each in named if isinstance(each, str) == is_url] for is_url in (False, True))
    with setting_up(name="Scene", recipe=recipe) as project:
        report = import_imagery(project, Source(paths, urls, area, crs), silent, **facts)
    imagery = project.layers.get()
    imagery.report = " ".join(report)
    return imagery


def whole(imagery, side=64):
    return layer_of(imagery.project).render(to_plane(imagery.coverage).bounds, side, side)
