import pytest
import rasterio
import shapely
from shapely.affinity import scale

from hub.errors import HubError
from hub.geo.plane import to_lonlat, to_plane
from hub.geo.vectors import read_polygons
from hub.progress import silent
from labeling.tasks.importing import import_labels
from tests.play import geojson_file, new_project
from training.bases import create_base, material_of
from training.borrowing import borrow
from training.champions import pin
from training.learners.pooling import OBJECT_SIZE, Pool, object_size
from training.models import champion_of
from training.rounds import train_round


def far_copy(town, tmp_path):
    """The same town, labelled, further north and at twice the size."""
    with rasterio.open(town / "image.tif") as source:
        profile = {**source.meta, "transform": rasterio.Affine.scale(2) * source.transform}
        with rasterio.open(tmp_path / "far.tif", "w", **profile) as file:
            file.write(source.read())
    project = new_project("far", tmp_path / "far.tif", licence="CC-BY-NC-4.0")
    roofs = read_polygons(town / "labels.geojson").shapes
    moved = [to_lonlat(scale(to_plane(roof), 2, 2, origin=(0, 0))) for roof in roofs]
    complete = geojson_file(tmp_path / "in.geojson", [project.area])
    import_labels(project, geojson_file(tmp_path / "far.geojson", moved), complete, silent)
    return project


@pytest.fixture
def elsewhere(db, town, tmp_path):
    return far_copy(town, tmp_path)


@pytest.mark.parametrize(
    ("borrowed", "own", "adapted", "champion"), [(0.9, 0.5, 0.7, 1), (0.2, 0.5, 0.3, 2), (0.2, 0.5, 0.9, 3)]
)
def test_a_borrowed_model_has_to_win_here(
    project, labelled, elsewhere, learner, borrowed, own, adapted, champion
):
    learner.skills += [borrowed, own, adapted]
    train_round(elsewhere, silent)
    borrow(project, "far", silent)
    assert learner.starts == [None, None, borrowed]
    assert champion_of(project).version == champion
    inherited = [{"name": "far", "licences": ["CC-BY-4.0", "CC-BY-NC-4.0"], "credits": []}]
    assert champion_of(project).ancestry == ([] if champion == 2 else inherited)


def test_without_labels_it_waits_to_be_tried_or_pinned(project, town, elsewhere, learner):
    learner.skills += [0.9, 0.5, 0.5, 0.5]
    train_round(elsewhere, silent)
    assert "will be tried once" in borrow(project, "far", silent)
    assert champion_of(project) is None

    import_labels(project, town / "labels.geojson", town / "train.geojson", silent)
    assert "is far as it came" in train_round(project, silent)
    assert champion_of(project).is_borrowed
    assert "as it came" not in train_round(project, silent)
    pin(project, 2)
    assert champion_of(project).version == 2


def test_a_model_cannot_win_on_ground_that_it_was_taught(project, labelled, town, learner):
    twin = new_project("twin", town / "image.tif")
    twin.tasks.update(split="train")
    import_labels(twin, town / "labels.geojson", town / "train.geojson", silent)
    learner.skills += [1.0, 0.3]
    train_round(twin, silent)
    borrow(project, "twin", silent)
    assert not champion_of(project).is_borrowed
    assert project.trained.get(is_borrowed=True).metrics == {}


def test_what_cannot_be_borrowed_is_refused(project, town, elsewhere, learner):
    with pytest.raises(HubError, match="neither a base model nor another project with a model"):
        borrow(project, "far", silent)
    learner.skills += [1.0]
    train_round(elsewhere, silent)
    with pytest.raises(HubError, match="knows the classes building, but Camp has shelter, facility"):
        borrow(new_project("camp", town / "image.tif", recipe="shelters"), "far", silent)


def test_a_pool_shows_every_place_at_one_object_size_with_its_labels_in_place(project, labelled, elsewhere):
    places = [material_of(each).place for each in (project, elsewhere)]
    pool = Pool(places)
    for index, place in enumerate(places):
        pooled = pool.examples([index])
        assert object_size(pooled.shapes) == pytest.approx(OBJECT_SIZE)
        here, there = (
            pool.render(pooled.shapes[0].bounds, 24, 24),
            place.pixels.render(place.examples.shapes[0].bounds, 24, 24),
        )
        assert abs(here.astype(int) - there).mean() < 0.5
    test = to_plane(shapely.union_all([task.geometry for task in project.tasks.filter(split="test")]))
    assert (places[0].examples.known & test).area < 1


def test_sources_on_the_same_ground_cannot_be_pooled(project, labelled):
    with pytest.raises(HubError, match="same ground"):
        create_base("base", [material_of(project)] * 2, silent)


@pytest.mark.learns
def test_a_base_model_is_scored_on_each_place_left_out_and_can_be_started_from(db, hamlet, tmp_path, hurried):
    project, elsewhere = new_project("town", hamlet / "image.tif"), far_copy(hamlet, tmp_path)
    import_labels(project, hamlet / "labels.geojson", hamlet / "train.geojson", silent)
    base = create_base("pooled", [material_of(project), material_of(elsewhere)], silent)
    assert [each["name"] for each in base.ancestry] == ["town", "far"]
    assert all(each["left_out"]["f1"] > 0.3 for each in base.ancestry)
    fresh = new_project("fresh", hamlet / "image.tif")
    borrow(fresh, "pooled", silent)
    assert [each["name"] for each in fresh.trained.get().ancestry] == ["town", "far", "pooled"]
