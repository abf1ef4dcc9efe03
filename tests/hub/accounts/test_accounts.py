from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from hub.accounts.links import create_link
from hub.accounts.models import ApiKey, Role, SignInLink, User
from hub.accounts.people import change_role, create_key, create_team_member
from hub.errors import HubError

PASSWORD = "tin roofs at dawn"


def form(name):
    return {
        "username": name,
        "password1": PASSWORD,
        "password2": PASSWORD,
        "role": "organiser",
        "in_team": "on",
    }


def test_signing_up_makes_a_mapper_outside_the_team(client, db):
    assert client.post("/sign-up/?next=/account/", form("Asha")).url == "/account/"
    assert client.get("/api/me/").json() | {"id": 0} == {
        "id": 0,
        "username": "Asha",
        "role": "mapper",
        "in_team": False,
    }
    assert Client().post("/sign-in/", {"username": "asha", "password": PASSWORD}).status_code == 302


def test_signing_up_never_leads_to_another_site(client, db):
    assert client.post("/sign-up/?next=https://elsewhere.example/", form("a")).url == "/"


def test_names_differ_by_more_than_case(client, mapper):
    assert "That name is taken" in client.post("/sign-up/", form("MAPPER")).text
    with pytest.raises(HubError, match="taken"):
        create_team_member("Mapper", Role.MAPPER)


def test_the_set_up_link_makes_one_organiser(client, db):
    path = create_link(None)
    assert client.post(path, form("first")).status_code == 302
    assert User.objects.get().is_organiser
    assert Client().post(path, form("second")).status_code == 403
    assert User.objects.count() == 1


def test_a_set_up_link_dies_once_there_is_an_organiser(client, db):
    path = create_link(None)
    create_team_member("by-command", Role.ORGANISER)
    assert client.get(path).status_code == 403


def test_a_sign_in_link_works_once_and_lets_a_password_be_chosen(client, mapper):
    mapper.set_password("long forgotten")
    mapper.save()
    path = create_link(mapper)
    assert Client().get(path).status_code == 200
    assert client.post(path).url == "/account/"
    client.post("/account/", {"new_password1": PASSWORD, "new_password2": PASSWORD})
    assert User.objects.get().check_password(PASSWORD)
    assert "old_password" in client.get("/account/").text
    assert Client().post(path).status_code == 403


def test_links_expire(client, mapper):
    path = create_link(mapper, reusable=True)
    assert [Client().get(path).status_code for _ in range(2)] == [302, 302]
    SignInLink.objects.update(expires_at=timezone.now() - timedelta(seconds=1))
    assert client.get(path).status_code == 403


def test_a_key_is_stored_hashed_and_can_be_revoked(client, mapper):
    key = create_key(mapper)
    assert key not in str(list(ApiKey.objects.values()))
    bearer = {"Authorization": f"Bearer {key}"}
    assert Client().get("/api/me/", headers=bearer).json()["username"] == "mapper"
    client.force_login(mapper)
    client.post(f"/account/keys/{mapper.keys.get().pk}/revoke/")
    assert client.get("/api/me/", headers=bearer).status_code == 401


def test_an_organiser_gives_roles_but_the_last_one_stays(client, organiser, mapper):
    client.force_login(organiser)
    client.post("/people/", {"user": mapper.pk, "role": "validator"})
    assert User.objects.get(pk=mapper.pk).role == "validator"
    with pytest.raises(HubError, match="needs an organiser"):
        change_role(organiser, Role.MAPPER, in_team=True)
