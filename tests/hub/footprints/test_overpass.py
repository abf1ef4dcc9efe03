import threading

import pytest
import shapely
from django.core.management import call_command

from hub.errors import Conflict, HubError
from hub.footprints import overpass as client
from hub.footprints.importing import import_from_overpass
from hub.footprints.jobs import queue_overpass
from hub.jobs.models import Job
from hub.progress import silent
from labeling.tasks.claims import claim
from tests.mock_overpass import Overpass, reply
from tests.play import box_in, line_in, run_jobs, small_project, task_at


@pytest.fixture
def server(settings, monkeypatch):
    monkeypatch.setattr("hub.fetching.WAITS", (0, 0, 0))
    with Overpass() as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        settings.OVERPASS = server.url
        yield server
        server.shutdown()


def names(project):
    return set(project.footprints.values_list("source_id", flat=True))


def test_an_organiser_gets_buildings_and_later_what_has_changed(
    project, server, api, organiser, mapper, capsys
):
    west, east, osm = task_at(project, 0, 0), task_at(project, 3, 2), server.map
    for number, place in enumerate([(west, 5, 5), (west, 25, 5), (west, 45, 5), (east, 25, 25)], 1):
        osm.way(number, box_in(*place), building="yes")
    osm.way(5, box_in(west, 5, 25, 30, 30))
    osm.way(6, box_in(west, 15, 35))
    osm.multipolygon(1, [5], [6], building="school")
    assert api(organiser).post("/api/projects/town/footprints/osm/").status_code == 202
    run_jobs()
    assert Job.objects.get(kind="overpass").message == "Added 5 footprints."
    school = project.footprints.get(source_id="relation/1")
    assert (len(school.geometry.interiors), school.licence) == (1, "ODbL-1.0")

    claim(project, mapper, "map", east.pk)
    osm.way(1, box_in(west, 5, 5), building="shed")
    osm.way(7, box_in(west, 26, 5), building="yes")
    del osm.ways[2], osm.ways[3], osm.ways[4]
    call_command("footprints", "osm", "town")
    assert capsys.readouterr().out.splitlines() == [
        "Added 0 footprints.",
        "2 shapes updated.",
        "1 shape known already.",
        "Removed 1 footprint that OpenStreetMap no longer has.",
        "Kept 1 footprint that OpenStreetMap no longer has, since people have worked there.",
    ]
    assert names(project) == {"way/1", "way/4", "way/7", "relation/1"}
    assert project.footprints.get(source_id="way/1").attributes == {"building": "shed"}


def test_a_road_through_several_pieces_comes_once(db, town, server, monkeypatch):
    project = small_project("roads", town, "roads")
    monkeypatch.setattr(client, "PIECE_DEGREES", 0.001)
    server.map.way(1, line_in(task_at(project, 0, 1), (5, 30), (250, 30)), highway="track")
    assert import_from_overpass(project, silent) == ["Added 1 footprint."]
    assert len(server.boxes) > 3


def test_far_apart_places_cost_a_small_box_each(server, tmp_path):
    places = [shapely.box(x, y, x + 0.01, y + 0.01) for x, y in [(-179.995, -16), (179.98, -16), (85, 27)]]
    client.download(shapely.MultiPolygon(places), "building", False, tmp_path, silent)
    assert sum(box.area for box in server.boxes) == pytest.approx(3e-4)
    assert len(server.boxes) == 3


def test_a_piece_that_times_out_is_halved(server, tmp_path):
    area, server.widest = shapely.box(0, 0, 0.16, 0.04), 0.05
    replies = client.download(area, "building", False, tmp_path, silent)
    assert (len(replies), len(server.boxes)) == (4, 6)
    assert shapely.union_all([box for box in server.boxes if box.area < 0.002]).equals(area)


def test_a_busy_server_is_waited_for_and_an_empty_reply_changes_nothing(project, server):
    server.map.way(1, box_in(task_at(project, 0, 0), 5, 5), building="yes")
    server.mishaps = [429, 504, None, reply("")]
    assert import_from_overpass(project, silent) == ["Added 1 footprint."]
    assert "has no buildings" in import_from_overpass(project, silent)[0]
    assert names(project) == {"way/1"}


def test_a_failure_says_why_and_stores_nothing(project, server, monkeypatch):
    monkeypatch.setattr(client, "PIECE_DEGREES", 0.002)
    monkeypatch.setattr(client, "SILENCE_SECONDS", 0.3)
    for column in range(4):
        server.map.way(column + 1, box_in(task_at(project, column, 1), 5, 5), building="yes")
    for mishaps, cause in [
        ([429] * 4, "too busy, and answered 429"),
        ([504] * 4, "too busy, and answered 504"),
        ([400], "answered 400"),
        ([lambda: threading.Event().wait(0.5)], "took too long"),
        (["<html><body>The server is probably too busy</body></html>"], "did not answer with whole"),
        ([reply("")[:-5]], "did not answer with whole"),
        ([reply("<remark> runtime error: Query run out of memory. </remark>")], "gave up: Query run out"),
    ]:
        server.mishaps = [None, *mishaps]
        with pytest.raises(HubError, match=cause):
            import_from_overpass(project, silent)
    assert not names(project)


def test_what_cannot_work_is_refused_before_a_job(project, town):
    project.area = shapely.box(80, 26, 88, 30)
    with pytest.raises(HubError, match="too large to ask Overpass"):
        queue_overpass(project)
    project.recipe_source = project.recipe_source.replace('osm_key = "building"', "")
    with pytest.raises(Conflict, match="names no OpenStreetMap tag"):
        queue_overpass(project)


def test_a_key_stays_text_in_the_query():
    assert r'way["a\"];out;"](2.0000000,1.0000000,4' in client.query('a"];out;', True, (1, 2, 3, 4))
