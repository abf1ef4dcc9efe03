"""Roads, floods and settlements go round the loop, on generated imagery."""

import json

import numpy as np
import onnxruntime
import pytest
import rasterio
import shapely
from rasterio import features
from rasterio.transform import from_bounds

from hub.errors import Conflict
from hub.geo.lines import body
from hub.geo.plane import tile_bounds, to_lonlat, to_plane
from hub.jobs.runner import run_now
from hub.progress import silent
from hub.storage.files import stored_path
from labeling.tasks.answers import Drawn
from labeling.tasks.importing import import_labels
from labeling.tasks.suggestions import offered
from labeling.tasks.surroundings import Surroundings
from stac_export.models import Item
from tests.play import finish, geojson_file, new_project, task_at
from tests.stac_export.releasing import all_labels, publish
from training import jobs, workshop
from training.learners.windows import CELLS, SIZE, Window
from training.models import champion_of
from training.predicting import predictions

pytestmark = pytest.mark.learns

# In widths of the scene, which lies about the corner of four tasks. Its western half is imported.
ROADS = [
    shapely.LineString(each)
    for each in [[(0, 0.3), (1, 0.2)], [(0, 0.7), (1, 0.8)], [(0.2, 0), (0.3, 1)], [(0.8, 0), (0.7, 1)]]
]
REGIONS = [shapely.Point(0.5, 0.5).buffer(0.42, 4) - shapely.Point(0.5, 0.5).buffer(0.15, 3)]


def road(marked, noise):
    return (np.where(marked, 50, np.reshape([150, 140, 100], (3, 1, 1))) + 8 * noise[:3]).astype("uint8")


def water(marked, noise):
    """Decibels. Only the last band tells, and the colours do not show it."""
    values = (2 * noise - 12).astype("float32")
    values[3] -= 10 * marked
    values[:, :4, :4] = np.nan
    return values


def crowding(marked, noise):
    return (130 + np.where(marked, 30, 5) * noise[0].clip(-3, 3) + 3 * noise[1:]).astype("uint8")


@pytest.mark.parametrize(
    ("recipe", "tile", "metres", "pixels", "shapes", "paint"),
    [
        ("roads", (17, 65543, 65529), 160, 256, ROADS, road),
        ("flood", (15, 16391, 16377), 1280, 128, REGIONS, water),
        ("informal-settlement", (16, 32772, 32761), 256, 128, REGIONS, crowding),
    ],
)
def test_the_loop(
    recipe, tile, metres, pixels, shapes, paint, hurried, tmp_path, mapper, validator, organiser, client
):
    corner = np.array(tile_bounds(*tile)[:2]) - metres / 2

    def placed(shape):
        return to_lonlat(shapely.transform(shape, lambda xy: corner + metres * xy))

    truth, frame = list(placed(shapes)), from_bounds(*corner, *corner + metres, pixels, pixels)
    marked = features.rasterize([to_plane(body(each)) for each in truth], (pixels, pixels), transform=frame)
    values = paint(marked, np.random.default_rng(0).normal(size=(4, pixels, pixels)))
    with rasterio.open(
        tmp_path / "scene.tif", "w", "GTiff", pixels, pixels, len(values), "EPSG:3857", frame, values.dtype
    ) as raster:
        raster.write(values)
    project = new_project("scene", tmp_path / "scene.tif", recipe=recipe)
    project.tasks.update(split="train")
    west = geojson_file(tmp_path / "west.geojson", [placed(shapely.box(0, 0, 0.5, 1))])
    import_labels(project, geojson_file(tmp_path / "labels.geojson", truth), west, silent)

    for job in (jobs.train, jobs.suggest, jobs.examine):
        run_now(job, project, silent)

    champion = champion_of(project)
    assert champion.metric == project.recipe.headline
    assert champion.score > 0.7
    client.force_login(organiser)
    assert "it was not taught, it found" in client.get(f"/projects/{project.slug}/model/").text
    with pytest.raises(Conflict, match="only for projects that outline"):
        jobs.ask_to_borrow(project, "other")

    for task in (task_at(project, 1, 0), task_at(project, 1, 1)):
        suggestions = offered(Surroundings(task))
        assert all(task.geometry.buffer(1e-8).covers(each.geometry) for each in suggestions)
        finish(task, mapper, validator, [Drawn(each.geometry, suggestion=each.pk) for each in suggestions])
    assert set(project.labels.values_list("origin", flat=True)) == {"imported", "suggested"}

    release = publish(project)
    mapped = [shapely.geometry.shape(each["geometry"]) for each in all_labels(release)]
    wanted = shapely.union_all([body(each) for each in truth])
    for found in (mapped, [shape for _, shape, _ in predictions(project, silent)]):
        parts = shapely.area(shapely.get_parts(shapely.union_all(shapely.buffer(to_plane(found), 0.01))))
        assert parts.max() > 0.9 * parts.sum()
        covered = shapely.union_all([body(each) for each in found])
        assert (covered & wanted).area > 0.65 * (covered | wanted).area
        assert shapely.get_num_coordinates(found).sum() < 150

    card = json.loads(Item.objects.get(collection__name=f"{release}_model").document)["properties"]
    assert card["mlm:tasks"] == ["semantic-segmentation"]
    shop, fitted = workshop.Workshop(project), workshop.load(champion)
    field = fitted._field(shop.layer, shop.encoder, shop.shelf)
    left, bottom = (corner + metres / 2) // field.cell - CELLS // 2
    window = Window(*((np.array([left, bottom]) + CELLS / 2) * field.cell), fitted.resolution * SIZE)
    image = np.delete(window.render(shop.layer), 3, axis=2)[::-1].transpose(2, 0, 1)
    assert len(image) == len(card["mlm:input"][0]["bands"])
    session = onnxruntime.InferenceSession(next(stored_path(release.folder).rglob("model.onnx")))
    (said,) = session.run(["maps"], {"image": image[None].copy()})[0]
    # The hub blanks cells with no imagery, which the graph leaves to its user.
    assert np.abs(said[0, ::-1] - field._answer(left, bottom, 0)[0])[4:-4, 4:-4].mean() < 0.02
