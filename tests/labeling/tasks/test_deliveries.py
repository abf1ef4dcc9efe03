import datetime
import json

import numpy as np
import pytest
import rasterio
import shapely
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import call_command

from hub.errors import Conflict, HubError
from hub.geo.geojson import geometry_json
from hub.geo.plane import area_km2, grown, to_plane
from hub.imagery.coverage import extent
from hub.imagery.layer import EveryBand, layer_of
from hub.imagery.models import stack_of
from hub.imagery.sources import Source
from hub.imagery.tiles import map_config
from hub.progress import silent
from hub.projects.lifecycle import setting_up
from hub.storage.files import stored_path
from labeling.bridges.osm import offers
from labeling.deliveries.asking import ask, drop_request
from labeling.deliveries.delivering import deliver
from labeling.tasks import states
from labeling.tasks.answers import Drawn
from labeling.tasks.batches import ask_about
from labeling.tasks.models import Submission, Task
from labeling.tasks.recording import record
from labeling.tasks.submitting import Ending
from tests.hub.imagery.rasters import GRID, noise, raster
from tests.mock_imagery import serving_imagery
from tests.play import add_footprint, box_in, geojson_file, map_task, new_project, run_jobs
from tests.stac_export.releasing import publish

pytestmark = pytest.mark.django_db
DAY = datetime.date(2024, 5, 1)
OLD, NEW = 60, 180


def scene(path, level, east=0, side=400, dtype="uint8", count=3):
    return raster(
        path, noise(count, dtype, level, level + 5, side), transform=GRID * GRID.translation(east, 0)
    )


def ground(path):
    with rasterio.open(path) as file:
        return extent(file, "")


def level_at(project, shape):
    return round(
        layer_of(project).render(to_plane(shape.point_on_surface()).buffer(0.5).bounds, 2, 2)[0].mean(), -1
    )


@pytest.fixture
def begun(tmp_path, mapper):
    """One task is mapped, and one marked as bad imagery."""
    project = new_project("begun", scene(tmp_path / "old.tif", OLD), policy="solo", licence="CC0-1.0")
    project.mapped, project.spoilt = sorted(project.tasks.all(), key=lambda task: -task.geometry.area)[:2]
    map_task(project.mapped, mapper, [box_in(project.mapped, 20, 20)])
    map_task(project.spoilt, mapper, ending=Ending.BAD_IMAGERY)
    return project


def test_new_imagery_adds_and_reopens_tasks_and_labels_keep_their_pixels(begun, tmp_path, mapper):
    before, tiles = dict(begun.tasks.values_list("pk", "split")), map_config(begun)["tiles"]
    report = deliver(begun, Source([scene(tmp_path / "new.tif", NEW, side=600)]), silent, credit="Kites")
    added = begun.tasks.exclude(pk__in=before)
    assert report[-1] == f"Added {len(added)} tasks, and reopened 1 that had bad imagery."
    assert [level_at(begun, task.geometry) for task in (begun.mapped, begun.spoilt, added[0])] == [
        OLD,
        NEW,
        NEW,
    ]
    assert (map_config(begun)["tiles"] != tiles, "Kites" in map_config(begun)["credit"]) == (True, True)

    shapes = list(begun.tasks.values_list("geometry", flat=True))
    assert sum(map(area_km2, shapes)) == pytest.approx(area_km2(shapely.union_all(shapes)))
    assert begun.area_km2 == pytest.approx(0.3**2, rel=0.01) == sum(map(area_km2, shapes))
    assert before.items() <= dict(begun.tasks.values_list("pk", "split")).items()
    assert len({*begun.tasks.values_list("x", "y", "split")}) == len({*begun.tasks.values_list("x", "y")})

    states.rebuild(begun)
    assert begun.tasks.get(pk=begun.spoilt.pk).state == Task.State.OPEN
    later, first = stack_of(begun)
    for task, imagery in [(begun.spoilt, later), (begun.tasks.filter(latest=None, wave=0)[0], first)]:
        assert map_task(begun.tasks.get(pk=task.pk), mapper).imagery == imagery


def test_a_batch_with_bad_imagery_is_reopened_on_the_tiles_that_have_no_grades(tmp_path, mapper):
    project = new_project("storm", scene(tmp_path / "old.tif", OLD, side=900), recipe="damage", policy="solo")
    bare, graded = project.tasks.filter(split="train").order_by("pk")[:2]
    places = [
        tile.geometry.centroid.buffer(size) for tile, size in [(bare, 2e-6), (graded, 2e-6), (graded, 3e-6)]
    ]
    clouded, beside, seen = (add_footprint(project, place) for place in places)
    spoilt, done = ask_about(project, [[clouded.pk, beside.pk], [seen.pk]])
    map_task(done, mapper, [Drawn(seen.geometry, footprint=seen.pk, class_name="destroyed")])
    map_task(spoilt, mapper, ending=Ending.BAD_IMAGERY)
    record(graded, [], kind=Submission.Kind.UNUSABLE)
    states.refresh(project, [graded])
    assert ask(project, DAY).area.equals(bare.geometry)

    report = deliver(project, Source([scene(tmp_path / "new.tif", NEW, side=900)]), silent)
    assert report[-1] == "Added 0 tasks, and reopened 1 that had bad imagery."
    assert project.tasks.get(pk=spoilt.pk).state == Task.State.OPEN
    assert [level_at(project, each.geometry) for each in (clouded, seen)] == [NEW, OLD]


def test_a_release_has_each_chip_from_its_own_imagery_on_its_own_terms(begun, tmp_path, mapper):
    offers.make_offer(begun)
    wider = scene(tmp_path / "new.tif", 3000, side=450, dtype="uint16", count=4)
    deliver(begun, Source([wider]), silent, licence="CC-BY-NC-4.0", date=DAY)
    for task in begun.tasks.filter(state=Task.State.OPEN):
        map_task(task, mapper)
    release = publish(begun, public=True)
    items = [json.loads(each.document) for each in release.collections.get(kind="source").items.all()]
    assert len({item["id"] for item in items}) == begun.tasks.count()
    for item in items:
        is_new = item["properties"]["trainathon:task"] == begun.spoilt.pk or item["id"].endswith("_1")
        with rasterio.open(
            stored_path(release.folder) / item["collection"] / item["id"] / "image.tif"
        ) as chip:
            values = chip.read(masked=True)
        assert (len(values), round(values.mean(), -1)) == ((4, 3000) if is_new else (3, OLD))
        facts = item["properties"]["license"], item["properties"]["datetime"].startswith(str(DAY))
        assert facts == (("CC-BY-NC-4.0", True) if is_new else ("CC0-1.0", False))
    assert release.summary["label_licences"] == ["CC-BY-NC-4.0"]
    with pytest.raises(Conflict, match="licence has changed"):
        offers.offer_of(begun)


def test_a_given_area_grows_only_by_what_was_asked_for_and_the_test_area_holds(tmp_path):
    old, new = scene(tmp_path / "old.tif", OLD), scene(tmp_path / "new.tif", NEW, east=400)
    test_area = grown(ground(old).intersection(grown(ground(new), 1)).centroid.buffer(1e-6), 40)
    project = new_project("given", old, grown(ground(old), -10), test_area)
    files = set(stored_path(project.folder).rglob("*"))
    with pytest.raises(HubError, match="covers no task"):
        deliver(project, Source([new]), silent)
    assert (set(stored_path(project.folder).rglob("*")), project.layers.count()) == (files, 1)

    request = ask(project, DAY, grown(ground(new), -10))
    deliver(project, Source([new]), silent, request)
    assert project.area_km2 == pytest.approx(2 * 0.18**2, rel=0.01)
    for task in project.tasks.filter(wave=1):
        assert (
            (task.split == "test")
            == task.in_test_area
            == test_area.contains(task.geometry.point_on_surface())
        )
    assert project.tasks.filter(wave=1, split="test").exists()
    with pytest.raises(Conflict, match="stays on record"):
        drop_request(request)


def test_a_model_that_reads_every_band_gets_them_from_each_imagery(tmp_path):
    radar = {"dtype": "uint16", "count": 2}
    project = new_project("wet", scene(tmp_path / "a.tif", 100, **radar), recipe="flood")
    with pytest.raises(HubError, match="needs the same ones"):
        deliver(project, Source([scene(tmp_path / "b.tif", NEW, east=400)]), silent)
    deliver(project, Source([scene(tmp_path / "c.tif", 9000, east=400, **radar)]), silent)
    pixels = EveryBand(layer_of(project)).render(to_plane(project.area).bounds, 64, 32)
    assert [60 < np.median(half) < 200 for half in (pixels[4:, :, :30], pixels[4:, :, 34:])] == [True, True]


def test_a_request_is_noted_and_answered_through_the_api(begun, tmp_path, organiser, api, settings):
    client, root = api(organiser), "/api/projects/begun/imagery/"
    asked = client.post(f"{root}requests/", {"date": "2030-01-01", "provider": "Kites"}, format="json").json()
    assert shapely.geometry.shape(asked["area"]).equals(begun.spoilt.geometry)
    scene(tmp_path / "new.tif", NEW)
    with serving_imagery(tmp_path, settings) as server:
        order = {"urls": [f"tms[18]:{server.url}/xyz/new.tif/{{z}}/{{x}}/{{y}}.png"], "request": asked["id"]}
        assert client.post(f"{root}deliveries/", order, format="json").status_code == 202
        run_jobs()
    assert client.get(f"{root}requests/").json()[0]["deliveries"] == [
        client.get(f"{root}deliveries/").json()[0]["key"]
    ]
    assert level_at(begun, begun.spoilt.geometry) == NEW
    assert "Give the area" in client.post(f"{root}requests/", {"date": "2030-01-01"}).json()["detail"]


def test_a_project_can_wait_for_its_first_imagery(tmp_path, organiser, client):
    path = scene(tmp_path / "new.tif", NEW)
    with setting_up(name="Waiting", recipe="buildings") as project:
        client.force_login(organiser)
    area = json.dumps(geometry_json(grown(ground(path), -50)))
    page = client.post(
        "/projects/waiting/imagery/request/", {"area": area, "date": DAY, "note": "<b>"}, follow=True
    )
    assert ("Awaited" in page.text, "&lt;b&gt;" in page.text) == (True, True)
    under = f"/projects/waiting/imagery/requests/{project.imagery_requests.get().pk}"
    assert client.get(f"{under}.geojson").json()["features"][0]["properties"] == {"date": str(DAY)}
    client.post(f"{under}/deliver/?from=upload", {"files": SimpleUploadedFile("new.tif", path.read_bytes())})
    run_jobs()
    project.refresh_from_db()
    assert project.area_km2 == pytest.approx(0.01, rel=0.02)
    assert "Delivered" in client.get("/projects/waiting/imagery/").text


def test_the_commands_search_ask_and_add(begun, tmp_path, capsys, settings):
    area = geojson_file(tmp_path / "area.geojson", [ground(scene(tmp_path / "new.tif", NEW, east=400))])
    with serving_imagery(tmp_path) as server:
        item = server.add_item("new.tif", title="Flight")
        call_command("imagery", "search", "--area", area, "--catalog", f"{server.url}/stac")
        call_command("imagery", "request", "begun", "--area", area, "--date", "2030-01-01")
        call_command("imagery", "add", "begun", item, "--request", begun.imagery_requests.get().pk)
    call_command("imagery", "list", "begun")
    said = capsys.readouterr().out
    assert f"Flight, 2024-05-01, 0.30 m, 100% of the area, CC-BY-4.0, OpenAerialMap\n  {item}" in said
    assert "Imagery captured 2024-05-01: 0.50 m, red green blue, CC-BY-4.0" in said
    assert "0.040 km² on 2030-01-01, delivered" in said
