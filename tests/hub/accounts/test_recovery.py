"""Passwords: how they are kept, and how an organiser resets one."""

import re

import pytest
from django.contrib.auth.hashers import check_password, make_password
from django.core.management import call_command
from django.test import Client

from hub.accounts.links import create_link
from hub.accounts.models import User
from hub.site.settings.security import PASSWORD_HASHERS

OLD, NEW = "tin roofs at dawn", "thatch at dusk"


def signs_in(password):
    return Client().post("/sign-in/", {"username": "mapper", "password": password}).status_code == 302


def test_passwords_are_hashed_with_argon2(settings):
    settings.PASSWORD_HASHERS = PASSWORD_HASHERS
    stored = make_password("toits de tôle")
    assert stored.startswith("argon2$argon2id$v=19$m=19456,t=2,p=1$")
    assert len(stored) <= User._meta.get_field("password").max_length
    assert [check_password(each, stored) for each in ("toits de tôle", "toits de tole")] == [True, False]


@pytest.mark.parametrize("way", ["page", "api", "command"])
def test_a_reset_closes_every_way_in_but_its_link(way, mapper, organiser, api, client, capsys):
    mapper.set_password(OLD)
    mapper.osm_id = "https://osm.example#1"
    mapper.save()
    session, key, earlier_link = Client(), api(mapper), create_link(mapper)
    session.force_login(mapper)
    client.force_login(organiser)
    assert "signed out everywhere" in client.get(f"/people/{mapper.pk}/reset/").text
    assert signs_in(OLD)

    if way == "command":
        call_command("user", "reset", "mapper")
        said = capsys.readouterr().out
    else:
        said = client.post(f"{'/api' * (way == 'api')}/people/{mapper.pk}/reset/").text

    assert not signs_in(OLD)
    assert [each.get("/api/me/").status_code for each in (session, key)] == [401, 401]
    assert Client().post(earlier_link).status_code == 403
    assert User.objects.get(pk=mapper.pk).osm_id is None
    session.post(re.search(r"/enter/\w+/", said)[0])
    session.post("/account/", {"new_password1": NEW, "new_password2": NEW})
    assert signs_in(NEW)


def test_a_reset_signs_out_someone_who_never_had_a_password(mapper, organiser, api, client):
    client.force_login(mapper)
    api(organiser).post(f"/api/people/{mapper.pk}/reset/")
    assert client.get("/api/me/").status_code == 401


def test_an_organiser_cannot_lock_themselves_out(organiser, api):
    own = api(organiser)
    assert own.post(f"/api/people/{organiser.pk}/reset/").status_code == 409
    assert own.patch(f"/api/people/{organiser.pk}/", {"role": "mapper"}).status_code == 400
    assert own.get("/api/people/").json()[0]["role"] == "organiser"
