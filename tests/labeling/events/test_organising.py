import re

import pytest

from hub.accounts.models import Role, User
from hub.projects.lifecycle import discard_project, setting_up
from labeling.events.joining import join
from labeling.events.models import Event
from labeling.events.urls import urlpatterns

SETTINGS = {
    "name": "Evening",
    "starts_at": "2030-05-01T18:00",
    "ends_at": "2030-05-01T21:00",
    "goal": 500,
    "goal_unit": "tasks",
}


def test_an_event_is_made_listed_and_edited_on_pages(project, organiser, signed_in):
    client, settings = signed_in(organiser), SETTINGS | {"projects": project.pk}
    assert "must come after" in client.post("/events/new/", settings | {"ends_at": "2030-05-01T17:00"}).text
    address = client.post("/events/new/", settings).url
    assert 'value="2030-05-01T18:00"' in client.get(f"{address}edit/", HTTP_ACCEPT_LANGUAGE="fr").text
    client.post(f"{address}edit/", settings | {"name": "Night"})
    assert "Night" in client.get("/events/").text
    assert Event.objects.get().listed_projects() == [project]


def test_an_event_is_run_by_api(project, organiser, api):
    client = api(organiser)
    made = client.post("/api/events/", SETTINGS | {"projects": ["town"]}).json()
    address = f"/api/events/{made['id']}/"
    assert client.patch(address, {"goal": 9}).json() == made | {"goal": 9}
    assert client.post(f"{address}code/").json()["code"] != made["code"]
    assert client.post(f"{address}announcements/", {"text": "Tea"}).json()["text"] == "Tea"
    assert client.get(f"{address}standings/").json()["mapped"] == 0
    assert client.get("/api/events/").json() == [client.get(address).json()]


@pytest.mark.parametrize(
    "fault",
    [
        {"goal": 0},
        {"goal": 10**20},
        {"projects": []},
        {"projects": ["nowhere"]},
        {"projects": ["bare"]},
        {"ends_at": "2020-01-01T00:00"},
        {"code": "CHOSEN"},
    ],
)
def test_bad_settings_change_nothing(event, organiser, api, fault):
    with setting_up(name="Bare", recipe="buildings"):
        client = api(organiser)
    before = client.get("/api/events/").json()
    assert client.post("/api/events/", SETTINGS | {"projects": ["town"]} | fault).status_code in (400, 409)
    assert client.patch(f"/api/events/{event.pk}/", {"name": "New"} | fault).status_code in (400, 409)
    assert client.get("/api/events/").json() == before


def test_pages_outlive_their_projects(event, project, organiser, signed_in):
    discard_project(project)
    for page in ("", "projector/", "report/", "report.csv"):
        assert signed_in(organiser).get(f"/events/{event.pk}/{page}").status_code == 200


@pytest.mark.parametrize("role", [None, *Role])
def test_each_role_against_each_route(event, client, role):
    if role:
        client.force_login(join(event, User.objects.create(username=role, role=role)).user)
    values = {"event_id": event.pk, "code": event.code, "announcement_id": 0}
    for route in (str(each.pattern) for each in urlpatterns):
        address = "/" + re.sub(r"<\w+:(\w+)>", lambda match: str(values[match[1]]), route)
        allowed = route.startswith("join/") or role == Role.ORGANISER or bool(role and "projector" in route)
        for method in ("get", "post", "patch", "delete"):
            reply = getattr(client, method)(address)
            refused = reply.status_code in (401, 403) or reply.get("Location", "").startswith("/sign-in/?")
            assert reply.status_code < 500
            assert reply.status_code == 405 or refused != allowed, (method, route)


def test_only_those_who_joined_see_the_projector_and_without_the_code(event, expert, signed_in):
    client, address = signed_in(expert), f"/events/{event.pk}/projector/"
    assert client.get(address).status_code == 404
    assert "Mapathon" not in client.get("/").text
    join(event, expert)
    reply = client.get(address)
    assert (reply.status_code, reply.context["invitation"]) == (200, None)
