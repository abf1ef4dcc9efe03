"""Draw predictions over a test area: python -m benchmarks.picture SCENE PREDICTED OUT"""

import sys
from pathlib import Path

import numpy as np
import rasterio
import shapely
from PIL import Image, ImageDraw
from rasterio.warp import transform_geom
from rasterio.windows import from_bounds

from benchmarks.scenes import area_in, shapes_in

SIDE = 1200
OBJECTS_ACROSS = 14


def draw(scene: Path, predicted: Path) -> Image.Image:
    """People's outlines in yellow, and the model's in pink."""
    with rasterio.open(scene / "image.tif") as raster:

        def placed(shapes: list[shapely.Geometry]) -> list[shapely.Geometry]:
            return [shapely.geometry.shape(each) for each in transform_geom("EPSG:4326", raster.crs, shapes)]

        (test,), people = (
            placed([area_in(scene / "test.geojson")]),
            placed(shapes_in(scene / "labels.geojson")),
        )
        half = OBJECTS_ACROSS * np.median(shapely.area(people)) ** 0.5 / 2
        roofs = shapely.centroid([shape for shape in people if test.contains(shape)])
        middle = max(roofs, key=lambda point: shapely.dwithin(roofs, point, half).sum())
        west, south, east, north = middle.buffer(half).bounds
        window = from_bounds(west, south, east, north, raster.transform)
        pixels = raster.read(
            [1, 2, 3],
            window=window,
            out_shape=(SIDE, SIDE),
            boundless=True,
            resampling=rasterio.enums.Resampling.cubic,
        )
        pens = [(people, "#ffd84d", 3), (placed(shapes_in(predicted)), "#ff4fd8", 5)]
    image = Image.fromarray(pixels.transpose(1, 2, 0))
    pen = ImageDraw.Draw(image)
    for shapes, colour, width in pens:
        for ring in shapely.get_rings(shapely.get_parts(shapes)):
            corners = (shapely.get_coordinates(ring) - (west, north)) * (1, -1) * SIDE / (2 * half)
            pen.line(corners.ravel().tolist(), colour, width, joint="curve")
    return image.reduce(2)


if __name__ == "__main__":
    scene, predicted, out = map(Path, sys.argv[1:])
    draw(scene, predicted).save(out, quality=82)
