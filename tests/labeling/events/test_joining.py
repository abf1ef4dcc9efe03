import socket
from types import SimpleNamespace

import psutil
import pytest
import segno
from django.test import Client

from hub.accounts.models import User
from hub.errors import Conflict
from hub.pages.access import LISTENING, network_urls
from hub.projects.lifecycle import change_project
from hub.projects.models import Project
from labeling.events import guessing
from labeling.events.joining import join, join_as_newcomer
from labeling.events.models import Event, WrongCode
from labeling.events.organising import renew_code, save_event
from tests.labeling.events.steps import ago
from tests.play import new_project


def test_a_nickname_leads_to_the_editor_of_a_closed_project(event, project, client):
    change_project(project, is_open=False)
    typed = f" {event.code[:3].lower()}-{event.code[3:]} "
    assert client.post("/join/", {"code": typed}).url == f"/join/{event.code}/"

    reply = client.post(f"/join/{event.code.lower()}/", {"nickname": " Río  Azul "})

    assert reply.url == "/projects/town/map/"
    assert client.post("/api/projects/town/claim/").status_code == 200
    user = User.objects.get()
    assert (user.username, user.role, user.in_team) == ("Río-Azul", "mapper", False)
    assert not user.has_usable_password()
    assert "Keep this account" in client.get("/").text


@pytest.mark.parametrize(
    "nickname", ["organiser", "ORGANISER", "\uff4frganiser", "<b>", "", "a\0b", "x" * 41]
)
def test_a_taken_or_unfit_nickname_signs_nobody_in(event, organiser, client, nickname):
    reply = client.post(f"/join/{event.code}/", {"nickname": nickname})
    assert list(reply.context["form"].errors) == ["nickname"]
    assert client.get("/api/me/").status_code == 401
    assert (User.objects.count(), event.participants.count()) == (1, 0)


@pytest.mark.parametrize("nickname", ["नमस्ते", "สวัสดี", "வணக்கம்", "مَرحبا"])
def test_a_nickname_may_be_in_a_script_with_marks(event, nickname):
    assert join_as_newcomer(event, nickname).username == nickname


def test_someone_signed_in_joins_as_themselves_and_keeps_their_role(event, project, mapper, signed_in):
    project.memberships.create(user=mapper, role="expert")
    client = signed_in(mapper)
    assert "nickname" not in client.get(f"/join/{event.code}/").context["form"].fields
    for team in ("Blue", "Red"):
        assert client.post(f"/join/{event.code}/", {"team": team}).url == "/projects/town/map/"
    assert list(event.participants.values_list("user", "team")) == [(mapper.pk, "Red")]
    assert project.memberships.get().role == "expert"


def test_a_team_has_one_spelling(event, mapper, other_mapper):
    join(event, mapper, "Équipe Nord")
    assert join(event, other_mapper, " équipe  nord").team == "Équipe Nord"


def test_a_project_added_later_admits_those_who_joined_and_takes_newcomers(event, project, town, client):
    user = join_as_newcomer(event, "early")
    later = new_project("later", town / "image.tif", is_open=False)
    assert later not in Project.objects.visible_to(user)
    save_event(event, [project, later])
    assert later in Project.objects.visible_to(user)

    project.tasks.update(state="idle")
    assert client.post(f"/join/{event.code}/", {"nickname": "late"}).url == "/projects/later/map/"
    later.tasks.update(state="idle")
    assert client.post(f"/join/{event.code}/").url == "/"


def test_joining_stops_with_a_new_code_and_at_the_end(event, client):
    before = Event.objects.get()
    renew_code(event)
    assert client.post(f"/join/{before.code}/", {"nickname": "one"}).status_code == 404
    with pytest.raises(Conflict):
        join_as_newcomer(before, "two")
    save_event(event, ends_at=ago(1))
    reply = client.post(f"/join/{event.code}/", {"nickname": "three"})
    assert (reply.status_code, "is over" in reply.text) == (409, True)
    assert not User.objects.exists()


def test_one_browser_that_guesses_waits_alone(event, client):
    for number in range(guessing.MOST_PER_BROWSER):
        assert client.get(f"/join/{number}/").status_code == 404
    assert client.get(f"/join/{event.code}/").status_code == 429
    assert Client().get(f"/join/{event.code}/").status_code == 200
    WrongCode.objects.update(tried_at=ago(11))
    assert client.get(f"/join/{event.code}/").status_code == 200


def test_a_room_of_typos_passes_but_a_guesser_without_cookies_does_not(event):
    def guessed(numbers):
        WrongCode.objects.bulk_create(WrongCode(address="127.0.0.1", code=number) for number in numbers)

    guessed(range(1000 * 3))
    for _ in range(3):
        assert Client().get("/join/OLDCODE/").status_code == 404
    assert WrongCode.objects.count() == 3001
    assert Client().get(f"/join/{event.code}/").status_code == 200
    guessed(range(3001, guessing.MOST_PER_ADDRESS))
    assert Client().get(f"/join/{event.code}/").status_code == 429


@pytest.fixture
def interfaces(monkeypatch):
    known = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "10.0.0.2", "wlan0": "192.168.1.5"}
    addresses = {name: [SimpleNamespace(family=socket.AF_INET, address=ip)] for name, ip in known.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: addresses)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: {name: SimpleNamespace(isup=name != "eth0") for name in known}
    )


def test_the_rooms_network_comes_before_virtual_ones(interfaces):
    assert network_urls("0.0.0.0", 80) == ["http://192.168.1.5:80", "http://172.17.0.1:80"]
    assert network_urls("fd00::1", 80) == ["http://[fd00::1]:80"]
    assert network_urls("127.0.0.1", 80) == []


@pytest.mark.parametrize("page", ["", "projector/"])
def test_the_qr_code_holds_the_network_address(event, organiser, signed_in, interfaces, monkeypatch, page):
    def seen():
        return signed_in(organiser).get(f"/events/{event.pk}/{page}", HTTP_HOST="localhost:8123")

    monkeypatch.setenv(LISTENING, "0.0.0.0 8123")
    wanted = segno.make_qr(f"http://192.168.1.5:8123/join/{event.code}/", error="l")
    assert seen().context["invitation"].qr == wanted.svg_data_uri(light="#fff", omitsize=True)
    assert "192.168.1.5:8123/join<" in seen().text

    monkeypatch.setenv(LISTENING, "127.0.0.1 8123")
    assert "--host 0.0.0.0" in seen().text
    assert 'class="qr"' not in seen().text
