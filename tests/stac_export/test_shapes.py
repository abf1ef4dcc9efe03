"""Releases of lines and of grades."""

import json

import numpy as np
import pytest
import rasterio
import shapely

from hub.imagery.describing import describe_imagery
from labeling.tasks.answers import Drawn
from labeling.tasks.batches import ask_about
from tests.play import add_footprint, box_in, finish, line_in, small_project, task_at
from tests.stac_export.releasing import ReleasedChip, all_labels, publish


def test_a_road_is_cut_in_chips_joined_in_the_collection_and_a_strip_in_masks(roads, mapper, validator):
    west, east = task_at(roads, 0, 0), task_at(roads, 1, 0)
    road = line_in(west, (20, 40), (100, 40))
    for task in (west, east):
        finish(task, mapper, validator, [road])
    release = publish(roads)

    (whole,) = all_labels(release)
    assert shapely.geometry.shape(whole["geometry"]).hausdorff_distance(road) < 1e-8
    chip = ReleasedChip(release, west)
    assert [each.geom_type for each in chip.shapes] == ["LineString"]
    assert sum(ReleasedChip(release, task).shapes[0].length for task in (west, east)) == pytest.approx(
        road.length
    )
    assert chip.values_in(box_in(west, 25, 37.3, 30, 5.4)) == {1}
    assert chip.values_in(box_in(west, 25, 43.3, 30, 10)) == {0}
    # A road along the edge of the unfinished task to the south would reach in this far.
    assert chip.values_in(box_in(west, 25, 0, 30, 2.7)) == {255}


def test_a_road_from_a_file_is_known_only_where_it_was_kept(roads, mapper, validator):
    west = task_at(roads, 0, 0)
    known = add_footprint(roads, line_in(west, (50, 40), (250, 40)))
    finish(west, mapper, validator, [Drawn(known.geometry, footprint=known.pk)])
    add_footprint(roads, line_in(west, (10, 20), (50, 20)))
    chip = ReleasedChip(publish(roads), west)

    assert chip.values_in(box_in(west, 52, 38, 8, 4)) == {1}
    assert chip.values_in(box_in(west, 15, 18, 30, 4)) == {255}


def test_grades_are_released_with_imagery_from_before_and_after(damage, anyone):
    release, task = publish(damage), task_at(damage, 1, 1)
    chip = ReleasedChip(release, task)

    assert sorted(each["properties"]["class"] for each in chip.features) == ["destroyed", "no-damage"]
    assert [chip.values_in(box_in(task, east, 20)) for east in (10, 25, 40, 55)] == [{4}, {1}, {255}, {255}]
    assert chip.item["properties"]["label:tasks"] == ["classification"]
    served = anyone.get(f"/stac/collections/damage_v1_labels/items/{chip.item['id']}").json()
    links = {link["rel"]: link["href"] for link in served["links"]}
    before = anyone.get(links["related"]).json()
    assert (before["collection"], before["properties"]["datetime"]) == (
        "damage_v1_before",
        "2020-01-02T00:00:00Z",
    )
    with rasterio.open(str(chip.image_path).replace("_source", "_before")) as earlier:
        assert earlier.transform == chip.transform
        assert np.array_equal(earlier.read(), 255 - chip.image().data)
    assert [each["types"] for each in anyone.get("/stac/datasets/damage_v1").json()["collections"]] == [
        ["source_imagery"],
        ["source_imagery"],
        ["labels"],
    ]
    assert release.summary["label_licences"] == ["CC-BY-NC-4.0", "ODbL-1.0"]


def test_a_batch_s_grades_are_on_the_chips_of_their_ground(damage, mapper, validator):
    tiles = list(damage.tasks.filter(split="train", state="idle")[:2])
    footprints = [add_footprint(damage, box_in(tile, east, 20)) for tile in tiles for east in (10, 40)][::2]
    (batch,) = ask_about(damage, [[each.pk for each in footprints]])
    finish(batch, mapper, validator, [Drawn(footprint=e.pk, class_name="destroyed") for e in footprints])

    release = publish(damage)

    assert (release.summary["labels"], release.summary["chips"]) == (4, 3)
    for tile in tiles:
        chip = ReleasedChip(release, tile)
        assert [each["properties"]["task"] for each in chip.features] == [batch.pk]
        assert [chip.values_in(box_in(tile, east, 20)) for east in (10, 40)] == [{4}, {255}]


def test_earlier_imagery_has_its_own_licence(damage, anyone, client, organiser):
    describe_imagery(damage, licence="", role="before")
    release = publish(damage)
    assert (
        "The earlier imagery is left out of this public release, because its licence is unknown."
        in release.notes
    )
    assert "_before" not in json.dumps(anyone.get("/stac/search").json())
    task = task_at(damage, 1, 1)
    assert (
        client.get(f"/releases/damage_v1/tiles/before/{task.zoom}/{task.x}/{task.y}.webp").status_code == 404
    )

    client.force_login(organiser)
    earlier = damage.layers.get(role="before")
    client.post("/projects/damage/manage/", {f"imagery-{earlier.pk}-facts-licence": "CC0-1.0"})
    assert set(publish(damage).layer_keys) == {"source", "before"}


def test_cells_are_released_with_their_answers(db, town, mapper, validator):
    project = small_project("cells", town, "presence")
    task = task_at(project, 0, 0)
    cells = [each for each in project.footprints.all() if task.geometry.contains(each.geometry.centroid)]
    answers = zip(cells, ["yes", "no", "no", "no"], strict=True)
    finish(task, mapper, validator, [Drawn(footprint=cell.pk, class_name=name) for cell, name in answers])
    chip = ReleasedChip(publish(project), task)

    assert len(chip.features) == 4
    assert (chip.values_in(cells[0].geometry), np.mean(chip.mask == 1)) == ({2}, 0.75)
