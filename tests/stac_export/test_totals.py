"""Sensitive projects."""

import json

import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from hub.errors import Conflict
from hub.geo.plane import tile_bounds, to_lonlat
from hub.projects.lifecycle import change_project
from hub.storage.files import stored_path
from stac_export.building.totals import disclosed
from stac_export.jobs import ask_to_publish
from stac_export.withdrawing import restore
from tests.play import box_in, finish, task_at
from tests.stac_export.releasing import add_champion, publish, stored_files


@pytest.fixture
def camp(project, mapper, validator, monkeypatch):
    """With a cell for each task: 23 shelters in the first, 3 in the next, and none in the third."""
    monkeypatch.setattr("stac_export.building.totals.CELL_METRES", 1)
    change_project(project, is_sensitive=True)
    for column, count in enumerate([23, 3, 0]):
        task = task_at(project, column, 0)
        finish(task, mapper, validator, [box_in(task, 5 + n % 6 * 10, 5 + n // 6 * 10) for n in range(count)])
    add_champion(project)
    return project


@pytest.mark.parametrize("public", [True, False])
def test_only_rounded_totals_are_released(camp, public, client, organiser):
    release = publish(camp, public)
    cells = json.loads((stored_path(release.folder) / "town_v1_totals/totals.geojson").read_text())[
        "features"
    ]

    assert [each["properties"]["total_building"] for each in cells] == [25, None, None]
    for cell in cells:
        tile = to_lonlat(shapely.box(*tile_bounds(*map(int, cell["properties"]["cell"].split("/")))))
        assert shapely.geometry.shape(cell["geometry"]).equals(tile)
    names = {"totals.geojson", "totals.gpkg", "items.parquet", "datasheet.md", "croissant.jsonld"}
    assert {path.name for path in stored_files(release)} == names
    assert not {"labels", "labels_by_class", "chips", "empty_chips"} & set(release.summary)
    client.force_login(organiser)
    assert [each["id"] for each in client.get("/stac/collections").json()["collections"]] == [
        "town_v1_totals"
    ]
    assert client.get("/stac/models").json() == []
    assert "fewer than 10 buildings" in client.get("/releases/town_v1/").text


def test_a_cell_is_far_wider_than_a_task(camp, monkeypatch):
    monkeypatch.undo()
    path = stored_path(publish(camp).folder) / "town_v1_totals/totals.geojson"
    zooms = {each["properties"]["cell"].split("/")[0] for each in json.loads(path.read_text())["features"]}
    assert zooms == {str(camp.tasks.first().zoom - 2)}


@given(st.integers(0, 10_000))
def test_no_total_is_exact_enough_to_find_a_household(count):
    shown = disclosed(count)
    assert (shown is None) == (count < 10)
    assert shown is None or (shown % 5 == 0 and abs(shown - count) <= 2)


def test_predictions_are_refused(camp, organiser):
    with pytest.raises(Conflict, match="only totals"):
        ask_to_publish(camp, organiser, public=False, predictions=True)


def test_marking_a_project_withdraws_its_detailed_releases(public, api, organiser, anyone):
    api(organiser).patch("/api/projects/town/", {"is_sensitive": True})
    assert anyone.get("/stac/collections").json()["collections"] == []
    with pytest.raises(Conflict, match="sensitive"):
        restore(public)


def test_a_build_under_way_is_stopped_by_it(worked):
    def mark(share, message):
        if message == "Listing the release":
            change_project(worked, is_sensitive=True)

    with pytest.raises(Conflict, match="marked as sensitive meanwhile"):
        publish(worked, watch=mark)
    assert not worked.releases.exists()
