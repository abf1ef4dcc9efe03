"""What keeps a full room quick: a fixed number of queries for each request, and the short cuts."""

import io
from datetime import timedelta

import pytest
from django.contrib.sessions.models import Session
from django.db import connection
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.utils import timezone
from PIL import Image

from hub.accounts.models import Role, User
from hub.accounts.people import create_team_member
from hub.geo.geojson import geometry_json
from hub.imagery.tiles import map_config
from hub.projects.roles import admit
from labeling.events.models import Event
from labeling.tasks import frontier, leases
from labeling.tasks.claims import claim, in_serving_order
from labeling.tasks.models import Lease, Suggestion
from labeling.tasks.submitting import Ending
from labeling.tasks.suggestions import replace_suggestions
from tests.play import box_in, finish, map_task, task_at

CLAIM = "/api/projects/town/claim/"
# With the session and its user, but with no statements that only begin or end a transaction.
QUERIES = {
    "claim": 19,
    "first tile": 5,
    "tile": 1,
    "claim ahead": 19,
    "renewal with suggestions": 9,
    "renewal": 6,
    "submit": 20,
    "start": 11,
    "review claim": 33,
    "review": 23,
    "projector": 16,
    "task map": 6,
    "project page": 21,
}


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def tile_of(task):
    return map_config(task.project)["tiles"].format(z=task.zoom, x=task.x, y=task.y)


@pytest.mark.parametrize(("shapes", "finished"), [(1, 1), (12, 5)])
def test_each_hot_endpoint_makes_a_fixed_number_of_queries(
    project, mapper, validator, organiser, shapes, finished
):
    def boxes(task):
        return [box_in(task, 3 + 12 * (n % 6), 3 + 12 * (n // 6)) for n in range(shapes)]

    def ask(name, client, path, body=None):
        with CaptureQueriesContext(connection) as queries:
            reply = client.get(path) if body is None else client.post(path, body, "application/json")
        assert reply.status_code == 200, reply.content
        counts[name] = sum("SAVEPOINT" not in each["sql"] for each in queries)
        return None if body is None else reply.json()

    now, counts = timezone.now(), {}
    event = Event.objects.create(name="Room", starts_at=now, ends_at=now + timedelta(hours=1), goal=9)
    event.projects.add(project)
    project.tasks.update(split="train")
    tasks = list(in_serving_order(project.tasks.all()))
    for task in tasks[-finished:]:
        finish(task, mapper, validator, boxes(task))
    for task in tasks[:2]:
        made = [
            Suggestion(model_id=1, geometry=each, class_name="building", confidence=0.9)
            for each in boxes(task)
        ]
        replace_suggestions(task, 1, made)
    mapping, reviewing, wall = map(browser_of, (mapper, validator, organiser))

    given = ask("claim", mapping, CLAIM, {})
    url = given["lease"]["url"]
    ask("first tile", mapping, tile_of(tasks[0]))
    ask("tile", mapping, tile_of(tasks[1]))
    ahead = ask("claim ahead", mapping, CLAIM, {"ahead": True})
    assert len(ask("renewal with suggestions", mapping, f"{url}renew/", {})["suggestions"]) == shapes
    assert ask("renewal", mapping, f"{url}renew/", {"has_suggestions": True})["suggestions"] == []
    labels = [{"geometry": each["geometry"], "suggestion": each["id"]} for each in given["suggestions"]]
    ask(
        "submit",
        mapping,
        f"{url}submit/",
        {"labels": [*labels, {"geometry": geometry_json(box_in(tasks[0], 9, 50))}]},
    )
    ask("start", mapping, f"{ahead['lease']['url']}start/", {})
    url = ask("review claim", reviewing, CLAIM, {"purpose": "review"})["lease"]["url"]
    ask("review", reviewing, f"{url}review/", {"verdict": "accept"})
    ask("projector", wall, f"/events/{event.pk}/projector/")
    ask("task map", wall, f"/api/projects/town/tasks/?since={now:%Y-%m-%dT%H:%M:%SZ}")
    ask("project page", mapping, "/projects/town/")

    assert counts == QUERIES


@pytest.mark.parametrize(
    "loss",
    [
        lambda user: user.memberships.all().delete(),
        lambda user: Session.objects.all().delete(),
        lambda user: Session.objects.update(expire_date=timezone.now()),
        lambda user: User.objects.filter(pk=user.pk).update(password="another"),
    ],
)
def test_a_tile_is_refused_as_soon_as_access_is_lost(project, loss):
    type(project).objects.update(is_open=False)
    user, url = User.objects.create(username="member"), tile_of(task_at(project, 1, 1))
    admit(user, project)
    client = browser_of(user)
    long_way, short_way = client.get(url), client.get(url)
    assert (short_way.content, short_way["Content-Type"]) == (long_way.content, "image/jpeg")
    assert Image.open(io.BytesIO(short_way.content)).size == (256, 256)
    assert client.get(url, headers={"Authorization": "Bearer wrong"}).status_code == 401

    loss(user)

    assert client.get(url).status_code in (401, 404)


def test_leaving_the_team_ends_its_view_of_tiles(project, mapper):
    type(project).objects.update(is_open=False)
    client, url = browser_of(mapper), tile_of(task_at(project, 1, 1))
    assert client.get(url).status_code == 200
    User.objects.update(in_team=False)
    assert client.get(url).status_code == 404


def test_a_renewal_is_written_only_when_it_adds_enough(project, mapper):
    lease = claim(project, mapper, Lease.Purpose.MAP)
    first = lease.expires_at
    assert leases.renew(lease).expires_at == Lease.objects.get().expires_at == first
    Lease.objects.update(expires_at=first - leases.LEAST_EXTENSION)
    assert leases.renew(Lease.objects.get()).expires_at == Lease.objects.get().expires_at > first


def test_behind_a_crowd_a_task_that_is_given_back_waits_only_for_the_next_look(project, monkeypatch):
    monkeypatch.setattr(frontier, "CROWD", 1)
    monkeypatch.setattr(frontier, "SECONDS", 3600)
    monkeypatch.setattr(frontier, "_marks", {})
    queue = list(in_serving_order(project.tasks.all()))
    people = (create_team_member(f"p{n}", Role.MAPPER) for n in range(20))

    def next_lease():
        return claim(project, next(people), Lease.Purpose.MAP)

    held = [next_lease() for _ in range(4)]
    leases.give_back(held[0])
    assert [each.task for each in [*held, next_lease()]] == queue[:5]
    frontier._marks[project.pk] = frontier._marks[project.pk][0], 0
    assert next_lease().task == queue[0]

    leases.give_back(held[1])
    assert {next_lease().task for _ in range(8)} == {queue[1], *queue[5:]}


def test_the_task_map_can_ask_for_changes_alone(project, mapper, api):
    url, (mapped, split, held) = "/api/projects/town/tasks/", project.tasks.all()[:3]
    since = api(mapper).get(url)["As-Of"]
    map_task(mapped, mapper)
    claim(project, mapper, Lease.Purpose.MAP, held.pk)
    map_task(split, mapper, ending=Ending.SPLIT)

    changes = api(mapper).get(url, {"since": since}).json()

    states = {each["id"]: each["properties"]["state"] for each in changes["features"]}
    assert states == {mapped.pk: "submitted", split.pk: "divided"} | {
        q.pk: "open" for q in split.quarters.all()
    }
    assert (held.pk in changes["held"], changes["count"]) == (True, 15)
    assert api(mapper).get(url, {"since": "soon"}).status_code == 400
