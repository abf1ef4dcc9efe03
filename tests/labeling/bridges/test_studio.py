"""Tasks to Label Studio and back, through its SDK."""

import base64
import io
import json
import sys
from datetime import timedelta

import numpy as np
import pytest
import shapely
from django.core.management import call_command
from django.utils import timezone
from PIL import Image

from hub.errors import Conflict, HubError
from hub.imagery.layer import layer_of
from hub.progress import silent
from hub.projects.lifecycle import change_project
from labeling.bridges.jobs import label_studio
from labeling.bridges.models import Studio
from labeling.bridges.studio.client import talking_to
from labeling.bridges.studio.connecting import connect, disconnect
from labeling.bridges.studio.frames import Frame
from labeling.bridges.studio.holds import holds_of
from labeling.reviews.withdrawal import withdraw
from labeling.tasks.claims import TaskUnavailable, claim
from labeling.tasks.models import Lease
from tests import play
from tests.labeling.bridges.mock_studio import TOKEN
from tests.labeling.bridges.steps import apart, courtyard, lend_footprint, suggest

HUB = "http://testserver"


@pytest.fixture
def studio(project, remote):
    return connect(project, remote.url, TOKEN, HUB, is_operators=True)


@pytest.fixture
def exchange(project, studio):
    return lambda **wishes: label_studio.handler(project, silent, **wishes)


@pytest.fixture
def send(exchange, remote):
    """send(task) is its twin in Label Studio."""

    def one(task):
        assert exchange(tasks=[task.pk]).startswith("Sent 1 task")
        return remote.all("tasks")[-1]

    return one


@pytest.fixture
def backend(client, studio, remote):
    """backend(name, body) calls the hub as Label Studio would."""
    (ml,) = remote.all("ml")

    def call(name, body=None, password=ml["basic_auth_pass"], url=ml["url"]):
        login = base64.b64encode(f"{ml['basic_auth_user']}:{password}".encode()).decode()
        method, headers = "GET" if body is None else "POST", {"Authorization": f"Basic {login}"}
        return client.generic(method, f"{url}/{name}", json.dumps(body), "application/json", headers=headers)

    return call


def region(task, shape, label="building"):
    points = Frame(**task.handouts.first().frame).percent(shape.exterior)
    return {"id": "aB-3_x", "from_name": "shapes", "value": {"points": points, "polygonlabels": [label]}}


def edit(annotation, result):
    annotation |= {"result": result, "updated_at": timezone.now().isoformat()}


def test_an_untouched_round_trip_changes_nothing(project, task, remote, send, exchange, validator):
    wings = shapely.MultiPolygon([play.box_in(task, 5, 40), play.box_in(task, 20, 40)])
    footprints = [
        play.add_footprint(project, courtyard(play.box_in(task, 5, 5, 20, 20)), building="school"),
        play.add_footprint(project, wings),
    ]
    (suggestion,) = suggest(task, [play.box_in(task, 40, 40)])
    remote.annotate(send(task))
    assert exchange() == "Fetched 1 new submission."
    assert exchange() == "Fetched 0 new submissions."
    assert not project.labels.exists()

    play.judge(task, validator, "accept")
    for start, kind in [*((each, "footprint") for each in footprints), (suggestion, "suggestion")]:
        assert project.labels.get(**{kind: start}).geometry.equals(start.geometry)
    assert sorted(project.labels.values_list("origin", "licence", "attributes"), key=str) == [
        ("imported", "ODbL-1.0", {"building": "school"}),
        ("imported", "ODbL-1.0", {}),
        ("suggested", "CC-BY-4.0", {}),
    ]
    assert (task.accepted.assisted, task.accepted.seconds) == (True, 200.5)


def test_edits_become_new_submissions(project, task, remote, send, exchange):
    footprint = play.add_footprint(project, play.box_in(task, 5, 5))
    moved, wrong = suggest(task, [play.box_in(task, 20, 20), play.box_in(task, 40, 40)])
    annotation = remote.annotate(send(task))
    first = annotation["result"]
    exchange()

    edit(annotation, first[::-1])
    assert exchange() == "Fetched 0 new submissions."
    new = courtyard(play.box_in(task, 40, 5, 20, 20))
    edit(
        annotation,
        [
            {**region(task, play.box_in(task, 21, 20)), "id": first[1]["id"]},
            region(task, new),
            region(task, shapely.Polygon(new.interiors[0]), "Hole"),
        ],
    )
    exchange()
    task.refresh_from_db()
    assert (task.state, task.latest.gone, task.latest.rejected) == ("submitted", [footprint.pk], [wrong.pk])
    assert task.latest.labels.get(origin="edited").suggestion == moved
    drawn = task.latest.labels.get(origin="drawn").geometry
    assert len(drawn.interiors) == 1
    assert apart(drawn, new) < 0.01

    edit(annotation, first)
    exchange()
    assert [each.labels.count() for each in task.submissions.order_by("pk")] == [3, 2, 3]


@pytest.mark.parametrize("policy", ["solo", "sample"])
def test_its_work_waits_for_review_however_good_it_has_been(project, remote, exchange, validator, policy):
    change_project(project, policy=policy)
    exchange(count=7)
    for twin in remote.all("tasks"):
        remote.annotate(twin)
    exchange()
    *checked, last = project.tasks.filter(state="submitted")
    for task in checked:
        play.judge(task, validator, "accept")
    last.refresh_from_db()
    assert (len(checked), last.state, last.latest.reason) == (6, "submitted", "outside")


def test_other_work_is_never_displaced(project, task, remote, send, exchange, validator):
    twin, fixed = send(task), play.box_in(task, 30, 30)
    annotation = remote.annotate(twin, [region(task, play.box_in(task, 5, 5))])
    remote.annotate(twin, [region(task, play.box_in(task, 6, 6))])
    remote.annotate(twin, was_cancelled=True)
    assert "1 new submission. 1 annotation kept as late work" in exchange()
    play.judge(task, validator, "fix", [fixed])
    edit(annotation, [])
    exchange()
    assert list(task.submissions.order_by("pk").values_list("kind", flat=True)) == [
        *("mapped", "late", "correction", "late")
    ]
    assert project.labels.get().geometry.equals(fixed)


def test_a_returned_task_goes_again_with_its_shapes_and_the_reason(task, remote, send, exchange, validator):
    remote.annotate(send(task), [region(task, play.box_in(task, 5, 5))])
    exchange()
    play.judge(task, validator, "return", comment="A <b>roof</b> is missing.")
    twin = send(task)
    assert "Returned: A <b>roof</b> is missing." in twin["data"]["note"]
    remote.annotate(twin)
    exchange()
    task.refresh_from_db()
    assert task.state == "submitted"
    assert task.latest.labels.get().source.submission == task.submissions.earliest("pk")


def test_sent_tasks_are_not_mapped_twice(project, studio, task, remote, send, exchange, mapper):
    mine = claim(project, mapper, Lease.Purpose.MAP, project.tasks.exclude(pk=task.pk).first().pk)
    begun = send(task)
    assert exchange(count=99).startswith("Sent 10 tasks")
    assert exchange(count=99).startswith("Sent 0 tasks")
    assert not mine.task.handouts.exists()
    with pytest.raises(TaskUnavailable):
        claim(project, mapper, Lease.Purpose.MAP, task.pk)

    begun["drafts"] = [{"id": 1}]
    del remote.rows["tasks"][remote.all("tasks")[-1]["id"]]
    assert exchange(take_back=True) == (
        "Fetched 0 new submissions. 9 tasks taken back from Label Studio. 1 task left in Label Studio, "
        "where someone has begun. 1 task not found in Label Studio, and free again."
    )
    assert (remote.all("tasks"), holds_of(studio).get().task) == ([begun], task)
    assert disconnect(project) == 1
    assert claim(project, mapper, Lease.Purpose.MAP, task.pk)


def test_a_send_that_breaks_off_neither_loses_nor_doubles_tasks(studio, remote, exchange):
    remote.faults["import"] = 400
    with pytest.raises(HubError, match="status 400"):
        exchange(count=2)
    assert not holds_of(studio)
    remote.faults["import"] = 0
    with pytest.raises(HubError, match="did not answer"):
        exchange(count=2)
    remote.faults.clear()
    exchange(count=2)
    assert len({twin["data"]["note"] for twin in remote.all("tasks")}) == holds_of(studio).count() == 4


def test_bad_shapes_are_mended_or_noted_and_the_rest_comes_in(task, remote, send, exchange):
    twin, box = send(task), play.box_in(task, 5, 5)
    a, b, c, d, _ = play.box_in(task, 30, 30).exterior.coords
    shapes = [box, shapely.Polygon([a, c, b, d]), play.box_in(task, -12, 5)]
    junk = [
        {"value": {"points": [[1, 1], [2, 2]]}},
        {"type": "relation"},
        region(task, play.box_in(task, 50, 50), "Hole"),
    ]
    annotation = remote.annotate(
        twin, [*(region(task, each) for each in shapes), *junk, region(task, box, "car")]
    )
    assert "has the unknown class car" in exchange()
    assert not task.submissions.exists()

    edit(annotation, annotation["result"][:-1])
    exchange()
    assert task.submissions.get().labels.count() == 2
    for note in [
        "1 shape mended",
        "2 shapes left out: not a polygon",
        "a hole in no shape",
        "outside the task",
    ]:
        assert note in task.submissions.get().comment


def test_bad_imagery_is_not_taken_for_empty_ground(task, remote, send, exchange):
    remote.annotate(send(task), [{"from_name": "trouble", "value": {"choices": ["Bad imagery"]}}])
    exchange()
    assert task.submissions.values_list("kind", "needs_review").get() == ("unusable", True)


def test_a_footprint_that_came_later_is_not_taken_for_gone(project, task, remote, send, exchange):
    annotation = remote.annotate(send(task))
    exchange()
    play.add_footprint(project, play.box_in(task, 5, 5))
    edit(annotation, [region(task, play.box_in(task, 30, 30))])
    exchange()
    assert list(task.submissions.values_list("kind", "gone")) == [("mapped", [])] * 2


def test_work_is_kept_if_a_neighbour_lets_go_of_a_footprint(task, remote, send, exchange, mapper, validator):
    neighbour = lend_footprint(task, mapper)
    remote.annotate(send(task), [region(task, play.box_in(task, 5, 5))])
    play.judge(neighbour, validator, "fix", [])
    exchange()
    task.refresh_from_db()
    assert (task.state, task.latest.gone, task.latest.labels.count()) == ("open", [], 1)


def test_withdrawn_work_stays_out(project, studio, task, remote, send, exchange, organiser):
    remote.annotate(send(task))
    withdraw(project, studio.account, organiser)
    assert "is withdrawn" in exchange()
    assert not task.submissions.exists()


def test_the_picture_is_the_frames_ground_and_needs_no_cookie(client, project, task, send):
    url = send(task)["data"]["image"]
    reply, frame = client.get(url), Frame(**task.handouts.get().frame)
    assert reply["Access-Control-Allow-Origin"] == "*"
    picture = np.asarray(Image.open(io.BytesIO(reply.content)), float)
    truth = layer_of(project).render(frame.bounds, frame.width, frame.height)[:3].transpose(1, 2, 0)
    middle = np.s_[frame.height // 4 : -frame.height // 4, frame.width // 4 : -frame.width // 4]
    errors = {
        shift: np.abs(np.roll(picture, shift, (0, 1)) - truth)[middle].mean()
        for shift in [(0, 0), (0, 1), (1, 0), (0, -1), (-1, 0)]
    }
    assert min(errors, key=errors.get) == (0, 0)
    assert client.get(url.replace(".webp", "x.webp")).status_code == 404
    disconnect(project)
    assert client.get(url).status_code == 404


def test_the_backend_brings_later_suggestions_but_none_to_a_blind_task(project, task, send, backend):
    blind = project.tasks.exclude(pk=task.pk).first()
    project.tasks.filter(pk=blind.pk).update(split="test")
    footprint = play.add_footprint(project, play.box_in(blind, 5, 5))
    blind.suggestions.create(model_id=1, geometry=play.box_in(blind, 30, 30), confidence=1)
    twins = [send(task), send(blind), {"data": {"image": "other.jpg"}}]
    before = backend("setup", {"access_token": "theirs"}).json()["model_version"]
    (suggestion,) = suggest(task, [play.box_in(task, 30, 30)])

    version = backend("setup", {}).json()["model_version"]
    results = backend("predict", {"tasks": twins}).json()["results"]
    assert version != before
    assert {each["model_version"] for each in results} == {version}
    assert [[region["id"] for region in each["result"]] for each in results] == [
        [f"suggestion-{suggestion.pk}_0"],
        [f"footprint-{footprint.pk}_0"],
        [],
    ]
    assert twins[1]["predictions"][0]["result"] == results[1]["result"]
    assert [each.get("score") for each in results] == [0.8, None, None]


def test_the_webhook_and_a_fetch_take_each_version_once(client, task, remote, send, exchange, backend):
    twin, (hook,) = send(task), remote.all("webhooks")
    annotation = remote.annotate(twin, [region(task, play.box_in(task, 5, 5))])
    event = {"action": "ANNOTATION_CREATED", "task": twin, "annotation": annotation}
    for _ in range(2):
        assert client.post(hook["url"], event, "application/json", headers=hook["headers"]).status_code == 200
    older = {**annotation, "result": [], "updated_at": (timezone.now() - timedelta(hours=1)).isoformat()}
    for other in [
        {**event, "annotation": older},
        {"action": "START_TRAINING"},
        {"action": "ANNOTATIONS_DELETED"},
    ]:
        assert backend("webhook", other).json() == {"submission": None}
    exchange()
    assert task.submissions.get().labels.count() == 1


def test_the_backend_needs_its_own_password_and_quotes_nothing(client, studio, remote, backend, caplog):
    assert backend("health").json() == {"status": "UP"}
    assert backend("health", password="wrong").status_code == 401
    assert backend("health", url=f"{HUB}/bridges/label-studio/{studio.pk + 1}").status_code == 401
    for name in ("predict", "webhook"):
        reply = backend(name, {"tasks": TOKEN, "access_token": TOKEN})
        assert (reply.status_code, TOKEN in reply.text + caplog.text) == (400, False)

    assert connect(studio.project, remote.url, TOKEN, HUB, is_operators=True).remote_id == studio.remote_id
    assert backend("health").status_code == 401
    assert [len(remote.all(kind)) for kind in ("projects", "ml", "webhooks")] == [1, 1, 1]


def test_connecting_says_what_is_wrong(project, remote, monkeypatch):
    for url, token, cause in [
        (remote.url, "stale0token", "refused the access token"),
        (remote.url, "two\nlines", "not an access token"),
        (remote.url.removeprefix("http://"), TOKEN, "plain address"),
        (remote.url.replace("//", "//me:pw@"), TOKEN, "plain address"),
    ]:
        with pytest.raises(HubError, match=cause) as refusal:
            connect(project, url, token, HUB, is_operators=True)
        assert token not in str(refusal.value)
    with monkeypatch.context() as patch, pytest.raises(HubError, match=r"install .*\[label-studio\]"):  # noqa: PT012
        patch.setitem(sys.modules, "label_studio_sdk", None)
        connect(project, remote.url, TOKEN, HUB, is_operators=True)
    remote.faults["projects"] = 200
    with pytest.raises(HubError, match="does not answer as Label Studio does"):
        connect(project, remote.url, TOKEN, HUB, is_operators=True)
    assert not Studio.objects.exists()

    remote.faults = {"ml": 400}
    change_project(project, instructions="<script>alert(1)</script>")
    assert not connect(project, remote.url, TOKEN, HUB, is_operators=True).is_backend
    assert "<script>" not in remote.all("projects")[0]["expert_instruction"]
    change_project(project, policy="consensus")
    with pytest.raises(Conflict, match="consensus"):
        label_studio.handler(project, silent, count=1)


def test_by_command_api_and_page(
    transactional_db, project, remote, api, client, organiser, monkeypatch, capsys
):
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", TOKEN)
    call_command("studio", "connect", "town", remote.url, "--hub-url", HUB)
    call_command("studio", "send", "town", "--count", "1")
    hub, root, page = api(organiser), "/api/projects/town/label-studio/", "/projects/town/label-studio/"
    said = [hub.put(root, {"url": remote.url, "api_key": TOKEN, "hub_url": HUB}).text]
    said.append(hub.post(f"{root}send/", {"count": 2}).text)
    client.force_login(organiser)
    client.post(page, {"sending-count": 3})
    play.run_jobs()
    assert hub.get(root).json()["away"] == 6

    remote.annotate(remote.all("tasks")[0])
    client.post(page, {"take_back": ""})
    play.run_jobs()
    assert (hub.get(root).json()["away"], project.tasks.filter(state="submitted").count()) == (0, 1)
    said.append(
        client.post(
            page, {"connection-url": "nowhere", "connection-api_key": TOKEN, "connection-hub_url": HUB}
        ).text
    )
    assert "Give a plain address" in said[-1]
    assert TOKEN not in repr([said, capsys.readouterr(), list(project.jobs.values())])
    assert hub.delete(root).status_code == 204
    assert hub.post(f"{root}fetch/").status_code == 409


def test_a_private_address_is_the_operators_to_give(project, remote, monkeypatch):
    with pytest.raises(HubError, match="private network"):
        connect(project, remote.url, TOKEN, HUB)
    # A name is looked up once, and the connection goes to the address that was checked.
    monkeypatch.setattr("hub.fetching._public_addresses", lambda host, port: ["127.0.0.1"])
    assert connect(project, remote.url.replace("127.0.0.1", "studio.test"), TOKEN, HUB).remote_id


def test_the_token_is_stored_encrypted_and_is_asked_for_again_after_a_new_secret_key(
    project, remote, settings
):
    twin = connect(project, remote.url, TOKEN, HUB, is_operators=True).remote_id
    assert TOKEN not in str(list(Studio.objects.values()))
    settings.SECRET_KEY = "another"
    with pytest.raises(HubError, match="secret key has changed"), talking_to(Studio.objects.get()):
        pass
    assert connect(project, remote.url, TOKEN, HUB).remote_id == twin
