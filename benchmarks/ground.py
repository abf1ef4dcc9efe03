"""A scene's imagery and training labels, for parts of a benchmark that call the learner directly."""

from pathlib import Path

import rasterio
import shapely

from benchmarks.scenes import area_in, shapes_in
from hub.geo.plane import to_plane
from hub.imagery import rasters
from hub.imagery.layer import Layer
from hub.imagery.look import Look
from training.learners.ground import Examples


def training_ground(scene: Path) -> tuple[Layer, Examples]:
    with rasterio.open(scene / "image.tif") as raster:
        coverage = shapely.STRtree([to_plane(rasters.coverage(raster))])
        layer = Layer(
            scene.name, rasters.resolution(raster), Look([1, 2, 3]), [scene / "image.tif"], coverage
        )
    shapes, train = (
        list(to_plane(shapes_in(scene / "labels.geojson"))),
        to_plane(area_in(scene / "train.geojson")),
    )
    return layer, Examples(shapes, [0] * len(shapes), train).within(train)
