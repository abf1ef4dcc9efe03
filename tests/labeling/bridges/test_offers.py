"""Accepted labels on their way to OpenStreetMap."""

from urllib.parse import parse_qs, urlsplit

import pytest
import shapely
from django.core.management import call_command

from hub.errors import HubError
from hub.footprints.offset import set_offset
from hub.geo.plane import shifted
from hub.projects.lifecycle import change_project
from labeling.bridges.osm.lacking import lacking, withheld
from labeling.bridges.osm.offers import feed_of, make_offer
from labeling.bridges.osm.writing import osm_xml
from labeling.tasks.answers import Drawn
from tests import play
from tests.labeling.bridges.steps import Layer, apart, courtyard
from tests.osm_data import osm_things

ROOT, PERMISSION = "/api/projects/town/osm/", "The owner's <b>waiver</b> of 3 May"


def test_only_what_it_lacks_goes_and_the_offset_is_undone(project, task, mapper, client, tmp_path, capsys):
    change_project(project, policy="solo")
    kept, redrawn, bought = (play.add_footprint(project, play.box_in(task, x, 10)) for x in (10, 25, 40))
    project.footprints.filter(pk=bought.pk).update(licence="CC-BY-4.0")
    set_offset(project, 3, -2)
    for each in (kept, redrawn, bought):
        each.refresh_from_db()
    new = courtyard(play.box_in(task, 10, 40, 20, 20))
    shapes = [Drawn(each.geometry, footprint=each.pk) for each in (kept, bought)]
    shapes += [shifted(redrawn.geometry, 1, 1), Drawn(new, attributes={"roof:shape": "flat"})]
    play.map_task(task, mapper, shapes)
    change_project(project, policy="review")
    other = project.tasks.exclude(pk=task.pk).first()
    play.map_task(other, mapper, [play.box_in(other, 30, 30)])

    call_command("osm", "offer", "town", "--permission", PERMISSION)
    call_command("osm", "export", "town", "--out", tmp_path / "new.osm")
    assert "Left out 1 label" in capsys.readouterr().out
    ((name, shape, tags),) = osm_things(tmp_path / "new.osm", "building")[0]
    assert (name[:6], tags) == ("shape/", {"building": "yes", "roof:shape": "flat", "source": "Generated"})
    assert apart(shape, shifted(new, -3, 2)) < 1
    assert (withheld(project), Layer((tmp_path / "new.osm").read_bytes()).root.get("upload")) == (1, "never")

    feed = feed_of(project.osm_offer, "http://testserver")

    def found(box):
        url = feed.osm.format(bbox=",".join(map(str, box.bounds))) + "&crop_bbox=1,2,3,4"
        return len(Layer(client.get(url).content).tagged("building"))

    # The first box touches the shape only where OpenStreetMap would have it, and the second only here.
    assert [found(play.box_in(task, x, 50, 1, 1)) for x in (7.5, 28.5)] == [1, 0]
    assert client.get(feed.osm.format(bbox="1,2")).status_code == 400
    rapid = parse_qs(urlsplit(feed.rapid).fragment)
    overlay, tiles = client.get(rapid["data"][0]), rapid["background"][0].removeprefix("custom:")
    assert (len(overlay.json()["features"]), overlay["Access-Control-Allow-Origin"]) == (1, "*")
    assert rapid["offset"] == ["-3,2"]
    assert client.get(tiles.format(zoom=task.zoom, x=task.x, y=task.y))["Content-Type"] == "image/png"


def test_roads_are_joined_and_connected_and_known_stretches_left_out(town, db, mapper):
    project = play.small_project("roads", town, "roads", policy="solo")
    west, east = play.task_at(project, 1, 1), play.task_at(project, 2, 1)
    known = play.add_footprint(project, play.line_in(west, (10, 5), (10, 30)))
    main = play.line_in(west, (5, 20), (110, 20))
    lines = [main, play.line_in(west, (40, 20), (40, 50)), play.line_in(west, (11, 5), (11, 60))]
    play.map_task(west, mapper, lines, gone=[known.pk])
    play.map_task(east, mapper, [main])
    make_offer(project, PERMISSION)
    layer = Layer(osm_xml(lacking(project)))
    rest, side, through = sorted(layer.tagged("highway", "road"), key=lambda way: layer.line(way).length)
    assert apart(layer.line(through), main) < 2
    assert len(set(layer.nodes(side)) & set(layer.nodes(through))) == 1
    assert apart(layer.line(rest), play.line_in(west, (11, 33), (11, 60))) < 30
    assert len(lacking(project, shapely.box(*main.bounds).bounds)) >= 3


def test_tracing_needs_the_imagery_owners_permission(project, task, api, organiser, mapper, client):
    hub = api(organiser)
    play.finish(task, mapper, organiser, [play.box_in(task, 5, 5)])
    for licence in ["", "CC-BY-NC-4.0", "CC-BY-4.0", "LicenseRef-proprietary"]:
        project.layers.update(licence=licence)
        assert "say where its owner permits" in hub.put(ROOT, {"permission": " "}).json()["detail"]
        assert hub.get(f"{ROOT}lacking.osm").status_code == 409
    project.layers.update(licence="CC0-1.0")
    feed = hub.put(ROOT, {}).json()["feed"]
    assert client.get(feed["geojson"]).status_code == api(mapper).get(f"{ROOT}lacking.osm").status_code == 200

    project.layers.update(licence="CC-BY-NC-4.0")
    assert client.get(feed["geojson"]).status_code == 404
    assert "licence has changed" in hub.get(f"{ROOT}lacking.osm").json()["detail"]
    client.force_login(organiser)
    page = client.post("/projects/town/osm/offer/", {"permission": PERMISSION}, follow=True)
    assert "&lt;b&gt;waiver" in page.text
    assert "1 shape that OpenStreetMap lacks" in page.text
    assert "may be there already" in page.text


def test_private_sensitive_and_withdrawn_projects_give_nothing_away(project, task, api, organiser, client):
    hub = api(organiser)
    feed = hub.put(ROOT, {"permission": PERMISSION}).json()["feed"]
    tile = feed["geojson"].replace("lacking.geojson", f"{task.zoom}/{task.x}/{task.y}.png")

    def statuses():
        return {client.get(url).status_code for url in (feed["geojson"], feed["osm"].partition("?")[0], tile)}

    assert statuses() == {200}
    change_project(project, is_open=False)
    assert (statuses(), hub.get(ROOT).json()["feed"]) == ({404}, None)
    assert hub.get(f"{ROOT}lacking.osm").status_code == 200

    change_project(project, is_open=True, is_sensitive=True)
    assert statuses() == {404}
    assert {hub.get(ROOT).status_code, hub.get(f"{ROOT}lacking.osm").status_code} == {409}
    with pytest.raises(HubError, match="sensitive"):
        make_offer(project, PERMISSION)
    client.force_login(organiser)
    assert client.get("/projects/town/osm/").status_code == 409
    assert all("/osm/" not in client.get(f"/projects/town/{page}").text for page in ("", "manage/"))

    change_project(project, is_sensitive=False)
    hub.delete(ROOT)
    hub.put(ROOT, {"permission": PERMISSION})
    assert statuses() == {404}
