"""Publish, import as a project, publish again, and compare."""

import json

import numpy as np
import pytest
import rasterio
import shapely

from hub.imagery.importing import import_imagery
from hub.progress import silent
from hub.storage.files import stored_path
from labeling.tasks.answers import Drawn
from labeling.tasks.importing import import_labels
from labeling.tasks.submitting import Ending
from labeling.tasks.surroundings import Surroundings
from tests.play import (
    add_footprint,
    box_in,
    finish,
    geojson_file,
    judge,
    line_in,
    map_task,
    small_project,
    task_at,
)
from tests.stac_export.harvesting.catalogs import copy_of
from tests.stac_export.releasing import all_labels, publish

# These say who did what. In a copy, all of it is an import.
PROVENANCE = {"origin", "level", "agreement", "task", "submission", "reviews", "author", "model"}
PROVENANCE |= {"traced", "footprint", "labels"}
MILLIMETRE = 1e-8


def split_town(slug, town, recipe, **fields):
    """Its test area's edge runs slantwise through the two western tasks of the top row."""
    scratch = small_project(f"{slug}-plan", town, recipe)
    corners = line_in(task_at(scratch, 0, 0), (-9, 99), (110, 99), (-9, -9))
    return small_project(slug, town, recipe, test_area=shapely.Polygon(corners), **fields)


def top_row(project):
    return list(project.tasks.filter(y=project.tasks.order_by("y").first().y).order_by("x", "in_test_area"))


def labels_of(release):
    found = [
        (
            shapely.geometry.shape(each["geometry"]),
            {k: v for k, v in each["properties"].items() if k not in PROVENANCE},
        )
        for each in all_labels(release)
    ]
    return sorted(found, key=lambda pair: np.round(pair[0].centroid.coords[0], 6).tolist())


def tasks_of(release):
    features = json.loads((stored_path(release.folder) / f"{release}_labels/ground.geojson").read_text())[
        "features"
    ]
    return sorted(
        (sorted(each["properties"].items()), shapely.normalize(shapely.geometry.shape(each["geometry"])).wkb)
        for each in features
    )


def rasters_of(release):
    found = {}
    for path in stored_path(release.folder).rglob("*.tif"):
        with rasterio.open(path) as raster:
            found[path.parent.name.removeprefix(release.name)] = (
                raster.read(masked=True).astype(int).filled(-1)
            )
    return found


def assert_same(first, second):
    assert tasks_of(first) == tasks_of(second)
    for (shape, properties), (twin, its_properties) in zip(labels_of(first), labels_of(second), strict=True):
        assert json.dumps(properties, sort_keys=True) == json.dumps(its_properties, sort_keys=True)
        assert shape.hausdorff_distance(twin) < MILLIMETRE
    ours, theirs = rasters_of(first), rasters_of(second)
    assert ours.keys() == theirs.keys()
    assert {name: int(np.sum(ours[name] != theirs[name])) for name in ours} == dict.fromkeys(ours, 0)
    for name in ("label_licences", "chips_by_split", "labels_by_class"):
        assert first.summary[name] == second.summary[name]


def round_trip(project, tmp_path):
    first = publish(project)
    copy = copy_of(first, tmp_path)
    second = publish(copy)
    assert_same(first, second)
    assert copy.recipe_source == project.recipe_source
    return first, second


def test_outlines(db, town, tmp_path, mapper, validator):
    project = split_town("town", town, "buildings", licence="CC-BY-NC-4.0")
    outside, inside, _, _, third, last = top_row(project)
    # A test task's mapper draws a roof that lies mostly in the task next to it.
    finish(inside, mapper, validator, [box_in(inside, 5, 50), box_in(inside, 28, 22, 14, 8)])
    kept = add_footprint(project, box_in(outside, 50, 10), **{"roof:shape": "flat", "building:levels": 2})
    finish(outside, mapper, validator, [Drawn(kept.geometry, footprint=kept.pk)])
    add_footprint(project, box_in(outside, 55, 30))
    map_task(third, mapper, ending=Ending.SPLIT)
    quarter = project.tasks.get(x=third.x, y=third.y, part="a")
    finish(quarter, mapper, validator, [box_in(quarter, 10, 20)])
    crossing = geojson_file(tmp_path / "a.geojson", [box_in(last, 10, 36), box_in(last, 25, -6)])
    import_labels(
        project, crossing, geojson_file(tmp_path / "in.geojson", [box_in(last, 0, 0, 40, 40)]), silent
    )

    first, second = round_trip(project, tmp_path)
    found = [properties for _, properties in labels_of(first)]
    assert sorted(each["split"] == "test" for each in found) == [False] * 4 + [True] * 2
    assert "ODbL-1.0 AND CC-BY-NC-4.0" in {each["license"] for each in found}
    assert first.summary["citation"] in second.summary["label_credits"]
    assert (second.summary["imagery"]["credit"], second.summary["imagery"]["licence"]) == (
        "Generated",
        "CC-BY-NC-4.0",
    )
    # Only tasks with a chip have imagery, and only the one that was partly imported is left to map.
    assert list(second.project.tasks.filter(state="open").values_list("x", "y")) == [(last.x, last.y)]
    assert_same(first, publish(copy_of(second, tmp_path, "third")))


def test_lines(db, town, tmp_path, mapper, validator):
    project = split_town("roads", town, "roads")
    tasks = top_row(project)
    road = line_in(tasks[0], (5, 50), (100, 40), (260, 60))
    for task in tasks[:5]:
        own = [Drawn(road, attributes={"surface": "paved"})] * road.intersects(task.geometry)
        side = [line_in(task, (20, 2), (20, 30), (40, 1))] * (task == tasks[4])
        finish(task, mapper, validator, own + side)
    first, _ = round_trip(project, tmp_path)
    assert first.summary["labels"] == 2 < project.labels.count()


def test_areas(db, town, tmp_path, mapper, validator):
    project = split_town("flood", town, "flood")
    tasks = top_row(project)[:5]
    lake = shapely.Polygon(line_in(tasks[0], (5, 50), (100, 20), (200, 45), (90, 70))) - box_in(
        tasks[0], 72, 45
    )
    for task in tasks:
        finish(task, mapper, validator, [lake] * lake.intersects(task.geometry))
    first, _ = round_trip(project, tmp_path)
    ((whole, _),) = labels_of(first)
    assert whole.hausdorff_distance(lake) < MILLIMETRE
    assert len(whole.interiors) == 1


@pytest.mark.parametrize("recipe", ["damage", "presence"])
def test_grades(db, town, tmp_path, mapper, validator, recipe):
    project = split_town("grades", town, recipe)
    tasks, names = top_row(project)[:2], project.recipe.class_names
    if recipe == "damage":
        import_imagery(
            project, [town / "image.tif"], silent, role="before", licence="CC0-1.0", credit="Earlier"
        )
        for place in [(5, 50), (15, 58), (28, 22), (50, 10), (72, 20)]:
            add_footprint(project, box_in(tasks[0], *place))
    for task in tasks:
        unsure, *sure = Surroundings(task).own_footprints
        grades = [Drawn(None, names[n % len(names)], footprint=each.pk) for n, each in enumerate(sure, 1)]
        map_task(task, mapper, grades, unsure=[unsure.pk])
        judge(task, validator, "accept")
    first, second = round_trip(project, tmp_path)
    assert first.summary["labels"] >= 2
    assert second.summary["before"] == pytest.approx(first.summary["before"])
