"""A generated city of 100,000 buildings. People have graded its blind tasks, and a model the rest."""

from pathlib import Path

import numpy as np
import rasterio
import shapely
from rasterio.transform import from_origin
from scipy.special import softmax

from hub.footprints.importing import import_footprints
from hub.geo.plane import to_lonlat
from hub.imagery.importing import import_imagery
from hub.progress import silent
from labeling.tasks.importing import import_labels
from tests.play import geojson_file, new_project
from tests.training.explorer.scene import enthrone
from tests.training.learners.disasters import field
from training.grades.assessment import Assessment

COLUMNS, ROWS, PLOT = 400, 250, 20
WEST, NORTH = 1_000_000, 500_000
PLAN = np.array([(-6, -5), (6, -5), (6, 1), (1, 1), (1, 5), (-6, 5)])


def write_image(path: Path, dice: np.random.Generator) -> Path:
    patch = np.kron(dice.integers(70, 130, (3, 125, 125), np.uint8), np.ones((1, 4, 4), np.uint8))
    pixels = np.tile(patch, (1, ROWS * PLOT // 500, COLUMNS * PLOT // 500))
    size = {"count": 3, "height": pixels.shape[1], "width": pixels.shape[2], "dtype": "uint8"}
    with rasterio.open(path, "w", crs="EPSG:3857", transform=from_origin(WEST, NORTH, 1, 1), **size) as file:
        file.write(pixels)
    return path


def build() -> None:
    """In the current folder, which also gets districts.geojson."""
    dice, folder = np.random.default_rng(0), Path.cwd()
    project = new_project("city", write_image(folder / "after.tif", dice), recipe="damage")
    import_imagery(project, [write_image(folder / "before.tif", dice)], silent, role="before")

    plots = np.indices((COLUMNS, ROWS)).reshape(2, -1).T + 0.5
    middles = plots * (PLOT, -PLOT) + (WEST, NORTH)
    turns = np.exp(1j * dice.uniform(0, np.pi, (len(plots), 1))) * dice.uniform(0.7, 1.2, (len(plots), 1))
    corners = turns * (PLAN @ (1, 1j))
    shapes = to_lonlat(shapely.polygons(np.stack([corners.real, corners.imag], -1) + middles[:, None]))
    import_footprints(project, geojson_file(folder / "footprints.geojson", shapes), silent)

    harm = np.outer(field(dice, plots / COLUMNS, 0.3) + dice.normal(size=len(plots)) - 1.5, range(4))
    grades = (harm + dice.gumbel(size=harm.shape)).argmax(axis=1)
    rows = [{"damage": project.recipe.class_names[grade]} for grade in grades]
    blind = list(project.tasks.exclude(split="train").values_list("geometry", flat=True))
    labels = geojson_file(folder / "labels.geojson", shapes, rows)
    import_labels(project, labels, geojson_file(folder / "blind.geojson", blind), silent)

    ids = np.array(project.footprints.order_by("pk").values_list("pk", flat=True))
    chances = softmax(1.3 * harm, axis=1).astype(np.float32)
    enthrone(project, Assessment(ids, chances.argmax(axis=1), chances, np.full(len(ids), np.nan)))
    project.trained.update(pinned=True)

    seats = shapely.multipoints(dice.choice(middles, 40, replace=False))
    districts = to_lonlat(shapely.get_parts(shapely.voronoi_polygons(seats)))
    geojson_file(folder / "districts.geojson", districts, [{"name": f"Ward {n}"} for n in range(1, 41)])
