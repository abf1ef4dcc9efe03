"""A generated estate of 8 x 6 plots. A storm has wrecked the house on some."""

import numpy as np
import rasterio
import shapely
from rasterio.transform import from_bounds
from scipy import ndimage

from hub.footprints.importing import import_footprints
from hub.geo.plane import tile_bounds, to_lonlat
from hub.imagery.importing import import_imagery
from hub.progress import silent
from labeling.tasks.importing import import_labels
from tests.play import geojson_file, small_project

COLUMNS, ROWS, PLOT = 8, 6, 72
WRECKED = np.random.default_rng(3).random(COLUMNS * ROWS) < 0.4
SHIFT = (5, -3)


def write_estate(folder, tile=(19, 262_144, 261_144), wrecked=WRECKED, hidden=()):
    """Writes before.tif and image.tif, which is darker and lies SHIFT pixels off, and gives the houses."""
    folder.mkdir(exist_ok=True)
    random = np.random.default_rng(0)
    west, _, east, north = tile_bounds(*tile)
    step = (east - west) / 2 / PLOT
    bounds = west, north - ROWS * PLOT * step, west + COLUMNS * PLOT * step, north
    ground = ndimage.gaussian_filter(random.normal(size=(ROWS * PLOT, COLUMNS * PLOT)), 2)
    before = np.reshape([90, 130, 70], (3, 1, 1)) + 120 * ground
    after, houses = before.copy(), []
    for index in range(COLUMNS * ROWS):
        y, x = (PLOT * each + 22 for each in divmod(index, COLUMNS))
        roof = np.s_[:, y : y + 24, x : x + 28]
        before[roof] = after[roof] = random.uniform(150, 220)
        if wrecked[index]:
            after[roof] = np.reshape([150, 100, 60], (3, 1, 1)) + 50 * random.normal(size=(24, 28))
        if index in hidden:
            after[:, y - 12 : y + 36, x - 12 : x + 40] = 0
        houses.append(
            shapely.box(west + x * step, north - (y + 24) * step, west + (x + 28) * step, north - y * step)
        )
    for name, pixels in [("before", before), ("image", 0.8 * np.roll(after, SHIFT[::-1], (1, 2)))]:
        size = {"width": COLUMNS * PLOT, "height": ROWS * PLOT}
        profile = {
            "count": 3,
            "dtype": "uint8",
            "crs": "EPSG:3857",
            "transform": from_bounds(*bounds, **size),
        }
        with rasterio.open(folder / f"{name}.tif", "w", **size, **profile) as file:
            file.write(pixels.clip(0, 255).astype("uint8"))
    return list(to_lonlat(houses))


def estate_project(slug, folder, recipe, houses, has_before=False, **fields):
    project = small_project(slug, folder, recipe, **fields)
    if has_before:
        import_imagery(project, [folder / "before.tif"], silent, role="before", licence="CC-BY-4.0")
    if not project.recipe.cells:
        import_footprints(project, geojson_file(folder / "houses.geojson", houses), silent)
    return project


def answer(recipe, is_wrecked):
    if recipe.number:
        return 70 if is_wrecked else 20
    return recipe.class_names[-1 if is_wrecked else 0]


def grade_rows(project, folder, houses, rows, wrecked=WRECKED):
    """Import the grades of the first rows, as points."""
    some = houses[: rows * COLUMNS]
    grades = [{project.recipe.column: answer(project.recipe, each)} for each in wrecked[: len(some)]]
    points = geojson_file(folder / "grades.geojson", shapely.centroid(some), grades)
    west, _, east, north = project.area.bounds
    south = north - (north - project.area.bounds[1]) * rows / ROWS
    import_labels(
        project,
        points,
        geojson_file(folder / "done.geojson", [shapely.box(west, south, east, north)]),
        silent,
    )
