"""A task to JOSM and back."""

import io
import time
from urllib.parse import parse_qs, urlsplit

import numpy as np
import pytest
import shapely
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image

from hub.projects.lifecycle import change_project
from labeling.bridges.osm import josm
from labeling.tasks import leases
from labeling.tasks.claims import claim
from labeling.tasks.models import Lease
from tests import play
from tests.axe import serious_findings
from tests.labeling.bridges.steps import Layer, apart, courtyard, lend_footprint, suggest


class Sitting:
    """A mapper with a task open in JOSM, which has none of their cookies."""

    def __init__(self, task, mapper, api, anonymous):
        self.lease, self.hub = claim(task.project, mapper, Lease.Purpose.MAP, task.pk), api(mapper)
        self.url = f"/api/leases/{self.lease.pk}/josm/"
        self.links = self.hub.post(self.url).json()
        self.layer = Layer(anonymous.get(self.links["file"]).content)

    def hand_in(self, file=None):
        return self.hub.post(f"{self.url}submit/", {"file": file or self.layer.saved()}, "multipart").json()


@pytest.fixture
def opened(mapper, api, client):
    return lambda task, user=mapper: Sitting(task, user, api, client)


def test_an_untouched_file_keeps_footprints_and_accepts_no_suggestion(project, task, opened):
    footprint = play.add_footprint(project, courtyard(play.box_in(task, 5, 5, 20, 20)), building="school")
    suggest(task, [play.box_in(task, 40, 40)])
    sitting = opened(task)
    assert sitting.layer.root.get("upload") == "never"
    assert all(int(each.get("id")) < 0 for each in sitting.layer.root.findall("*[@id]"))
    receipt = sitting.hand_in()
    assert (receipt["state"], receipt["notes"]) == ("submitted", ["1 suggestion was not accepted."])
    assert sitting.hand_in() == receipt
    label = task.submissions.get().labels.get()
    assert (label.footprint, label.attributes, label.licence) == (
        footprint,
        {"building": "school"},
        "ODbL-1.0",
    )
    assert label.geometry.equals(footprint.geometry)
    assert task.submissions.get().rejected == []


def test_edits_as_josm_saves_them(project, task, opened):
    moved, deleted, razed, pierced = (
        play.add_footprint(project, play.box_in(task, x, 5)) for x in (5, 20, 35, 50)
    )
    accepted, edited, rejected = suggest(task, [play.box_in(task, x, 20) for x in (5, 20, 35)])
    sitting, new = opened(task), courtyard(play.box_in(task, 5, 40, 20, 20))
    layer = sitting.layer
    layer.move(layer.tag(layer.started_as("footprint", moved), **{"roof:shape": "flat", "name": "Inn"}), 1e-5)
    layer.started_as("footprint", deleted).set("action", "delete")
    layer.tag(layer.started_as("footprint", razed), **{"building": None, "demolished:building": "yes"})
    layer.multipolygon([layer.started_as("footprint", pierced)], [layer.draw(play.box_in(task, 52, 7, 2, 2))])
    layer.tag(layer.started_as("suggestion", accepted), building="yes")
    layer.move(layer.started_as("suggestion", edited), 1e-5)
    layer.root.remove(layer.started_as("suggestion", rejected))
    halves = [shapely.LineString(new.exterior.coords[start : start + 3]) for start in (0, 2)]
    layer.multipolygon([layer.draw(each) for each in halves], [layer.draw(new.interiors[0])], building="yes")
    layer.draw(play.box_in(task, 40, 40))
    layer.draw(play.box_in(task, 40, 55), landuse="grass")
    layer.draw(play.box_in(task, -30, 5), building="yes")

    notes = sitting.hand_in()["notes"]
    assert notes[0].startswith("3 shapes were left out")
    assert notes[1:] == ["This project does not keep tags such as name=Inn."]
    submission = task.submissions.get()
    assert (submission.gone, submission.rejected) == ([deleted.pk, razed.pk], [rejected.pk])
    labels = submission.labels
    assert labels.get(footprint=moved).attributes == {"roof:shape": "flat"}
    assert apart(labels.get(footprint=moved).geometry, moved.geometry) == pytest.approx(110, abs=2)
    assert len(labels.get(footprint=pierced).geometry.interiors) == 1
    assert [labels.get(suggestion=each).origin for each in (accepted, edited)] == ["suggested", "edited"]
    assert sorted(apart(each.geometry, new) < 1 for each in labels.filter(origin="drawn")) == [False, True]


def test_moving_a_footprint_does_not_accept_the_suggestion_beside_it(project, task, opened):
    footprint = play.add_footprint(project, play.box_in(task, 5, 5))
    suggest(task, [play.box_in(task, 13, 5)])
    sitting = opened(task)
    sitting.layer.move(sitting.layer.started_as("footprint", footprint), -1e-5)
    assert sitting.hand_in()["notes"] == ["1 suggestion was not accepted."]


def test_work_is_kept_if_a_neighbour_lets_go_of_a_footprint(task, opened, other_mapper, validator):
    neighbour = lend_footprint(task, other_mapper)
    sitting = opened(task)
    assert len(sitting.layer.tagged("trainathon:neighbour")) == 1
    sitting.layer.draw(play.box_in(task, 5, 5), building="yes")
    play.judge(neighbour, validator, "fix", [])
    assert sitting.hand_in()["state"] == "unfinished"
    assert task.submissions.get().labels.count() == 1


def test_lines(town, db, opened):
    project = play.small_project("roads", town, "roads")
    task = play.task_at(project, 1, 1)
    through = play.add_footprint(project, play.line_in(task, (-20, 10), (30, 12), (110, 10)), highway="track")
    sitting = opened(task)
    assert sitting.layer.tags(sitting.layer.started_as("footprint", through))["highway"] == "track"
    sitting.layer.draw(play.line_in(task, (30, 12), (30, 120)), highway="road", surface="paved")
    assert sitting.hand_in()["notes"] == []
    kept, drawn = (task.submissions.get().labels.get(origin=each) for each in ("imported", "drawn"))
    assert apart(kept.geometry, through.geometry & task.geometry) < 0.001
    assert drawn.attributes == {"surface": "paved"}
    assert task.geometry.buffer(1e-9).covers(drawn.geometry)


def test_a_bad_file_gets_a_sentence_and_the_task_stays_in_hand(project, task, opened, other_mapper):
    sitting, box = opened(task), play.box_in(task, 5, 5)
    clean = sitting.layer.saved().read()
    a, b, c, d, _ = box.exterior.coords

    def with_way(shape, number=None, **tags):
        layer = Layer(clean)
        way = layer.draw(shape, building="yes", **tags)
        way.set("id", number or way.get("id"))
        return layer.saved()

    for file, cause in [
        (with_way(shapely.LineString([a, b, c])), f"Shape ({a[1]:.7f}, {a[0]:.7f}) is not closed."),
        (with_way(shapely.Polygon([a, c, b, d])), "crosses itself"),
        (with_way(box, **{"trainathon:class": "car"}), f"{a[0]:.7f}) has the unknown class car"),
        (with_way(box, "4242"), "was downloaded from OpenStreetMap"),
        (opened(project.tasks.exclude(pk=task.pk).first(), other_mapper).layer.saved(), "of another task"),
        (SimpleUploadedFile("a.osm", b'<osm version="0.6"/>'), "Nothing in this file belongs"),
        (SimpleUploadedFile("a.osm", clean[:-40]), "not a whole .osm file"),
        (SimpleUploadedFile("a.joz", b"PK\x03\x04"), "not a whole .osm file"),
    ]:
        assert cause in sitting.hand_in(file)["detail"]
    assert not task.submissions.exists()
    assert sitting.hand_in(with_way(box))["state"] == "submitted"
    assert sitting.hand_in(SimpleUploadedFile("a.osm", clean))["code"] == "already_submitted"


def test_a_vote_sees_no_suggestions_and_late_work_is_kept(task, opened, other_mapper):
    suggest(task, [play.box_in(task, 5, 5)])
    late = opened(task)
    leases.give_back(late.lease)
    change_project(task.project, policy="consensus")
    voter = opened(task, other_mapper)
    assert (len(late.layer.tagged("trainathon:start")), voter.layer.tagged("trainathon:start")) == (1, [])
    assert late.hand_in()["state"] == "late"
    voter.hand_in()
    assert task.submissions.latest("pk").kind == "vote"


def test_links_show_one_task_for_a_while(client, project, task, opened, mapper, monkeypatch):
    links = opened(task).links

    def tile(zoom, x, y):
        return client.get(links["tiles"].format(zoom=zoom, x=x, y=y))

    def seen(*place):
        return np.count_nonzero(np.asarray(Image.open(io.BytesIO(tile(*place).content)))[..., 3])

    far = max(project.tasks.all(), key=lambda each: each.geometry.distance(task.geometry))
    assert seen(far.zoom, far.x, far.y) == 0
    assert seen(task.zoom, task.x, task.y) == 256**2
    assert 0 < seen(task.zoom - 4, task.x >> 4, task.y >> 4) < project.tasks.count() * 16**2
    assert client.get(links["file"].replace(f"task-{task.pk}", f"task-{far.pk}")).status_code == 404
    assert client.get(f"/bridges/pictures/{links['file'].split('/')[-2]}.webp").status_code == 404

    def statuses():
        return {client.get(links["file"]).status_code, tile(task.zoom, task.x, task.y).status_code}

    with monkeypatch.context() as patch:
        later = time.time() + josm.LINKS_LAST.total_seconds() + 5
        patch.setattr("time.time", lambda: later)
        assert statuses() == {404}
    change_project(project, is_open=False)
    assert statuses() == {200}
    mapper.in_team = False
    mapper.save()
    assert statuses() == {404}
    change_project(project, is_open=True)
    leases.give_back(mapper.leases.get())
    assert statuses() == {404}


def test_only_the_holder_can_open_or_hand_in(client, task, opened, other_mapper, api):
    sitting = opened(task)
    client.force_login(other_mapper)
    assert client.get(f"/projects/town/josm/{sitting.lease.pk}/").status_code == 404
    assert [
        api(other_mapper).post(sitting.url + end, {}, "multipart").status_code for end in ("", "submit/")
    ] == [404] * 2


def test_the_page_drives_remote_control_and_takes_the_file(open_page, project, mapper):
    page, heard = open_page(mapper, "/projects/town/"), []
    page.route("http://127.0.0.1:8111/**", lambda route: route.abort())
    page.get_by_role("button", name="Map in JOSM").click()
    page.get_by_role("button", name="Open in JOSM").click()
    page.get_by_text("JOSM did not answer").wait_for()

    def listen(route):
        heard.append(urlsplit(route.request.url))
        route.fulfill(body="OK", headers={"Access-Control-Allow-Origin": "*"})

    page.route("http://127.0.0.1:8111/**", listen)
    page.get_by_role("button", name="Open in JOSM").click()
    page.get_by_text("It is open in JOSM").wait_for()
    assert [each.path for each in heard] == ["/import", "/imagery", "/zoom"]
    asked = parse_qs(heard[0].query)
    assert (asked["upload_policy"], list(asked)[-1]) == (["never"], "url")
    assert serious_findings(page) == []

    layer, task = (
        Layer(page.evaluate("url => fetch(url).then(r => r.text())", asked["url"][0])),
        mapper.leases.get().task,
    )
    layer.draw(play.box_in(task, 5, 5), building="yes")
    file = {"name": "task.osm", "mimeType": "application/xml", "buffer": layer.saved().read()}
    page.get_by_label("The saved .osm file").set_input_files(file)
    page.get_by_role("button", name="Submit the file").click()
    page.get_by_text("Your work is handed in").wait_for()
    assert task.submissions.get(author=mapper).labels.count() == 1
