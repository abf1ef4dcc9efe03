"""Keeping an account that was made with no password, and guesses at one that has."""

import pytest
from django.test import Client
from django.utils import timezone

from hub.accounts import guesses
from hub.accounts.links import create_link
from hub.accounts.models import Guess, User

PASSWORD = "tin roofs at dawn"
NEW = {"new_password1": PASSWORD, "new_password2": PASSWORD}
REMINDER = "Choose a password to keep this account"
LOCKED = "Too many wrong passwords"


@pytest.fixture
def members(mapper, other_mapper):
    for user in (mapper, other_mapper):
        user.set_password(PASSWORD)
        user.save()


def sign_in(name, password=PASSWORD, client=None):
    return (client or Client()).post("/sign-in/", {"username": name, "password": password})


def use_up_guesses(name):
    for _ in range(guesses.MOST):
        assert "do not match" in sign_in(name, "wrong").text


def test_a_guest_is_reminded_until_they_choose_a_password(client, mapper):
    client.force_login(mapper)
    assert REMINDER in client.get("/").text
    assert "Keep this account" in client.get("/account/").text
    client.post("/account/", {"name-username": "roofer"})
    assert REMINDER not in client.post("/account/", NEW, follow=True).text
    assert client.post("/sign-out/").url == "/sign-in/"
    assert sign_in("roofer").status_code == 302


@pytest.mark.parametrize("name", ["OTHER-mapper", "other-mapper", "two words", "", "x" * 41])
def test_a_name_must_be_free_and_fit(client, mapper, other_mapper, name):
    client.force_login(mapper)
    reply = client.post("/account/", {"name-username": name})
    assert reply.context["name_form"].errors
    assert not reply.context["form"].errors
    assert "<h1>mapper " in reply.text
    assert User.objects.get(pk=mapper.pk).username == "mapper"


def test_signing_out_warns_a_guest(client, mapper):
    client.force_login(mapper)
    assert "You could not come back" in client.post("/sign-out/").text
    assert client.get("/api/me/").status_code == 200
    client.post("/sign-out/", {"anyway": ""})
    assert client.get("/api/me/").status_code == 401
    assert client.post("/sign-out/").url == "/sign-in/"


def test_changing_a_password_needs_the_old_one_and_ends_other_sessions(client, members):
    elsewhere = Client()
    for each in (client, elsewhere):
        sign_in("mapper", client=each)
    new = dict.fromkeys(NEW, "thatch at dusk")
    assert client.post("/account/", {**new, "old_password": "wrong"}).status_code == 200
    assert client.post("/account/", {**new, "old_password": PASSWORD}).status_code == 302
    assert [each.get("/api/me/").status_code for each in (client, elsewhere)] == [200, 401]
    assert sign_in("mapper", "thatch at dusk").status_code == 302


def test_guesses_are_limited_for_one_account_and_for_a_while(members):
    use_up_guesses("Mapper")
    assert f"{LOCKED}. Wait 10 minutes" in sign_in("mapper").text
    assert sign_in("other-mapper").status_code == 302
    Guess.objects.update(made_at=timezone.now() - guesses.PERIOD)
    assert sign_in("mapper").status_code == 302
    assert not Guess.objects.exists()


def test_someone_elses_guesses_do_not_keep_the_owner_out(client, members):
    stranger = Client()
    for browser, name in [(client, "mapper"), (stranger, "other-mapper")]:
        sign_in(name, client=browser)
        browser.post("/sign-out/")
    use_up_guesses("mapper")
    assert sign_in("mapper", client=client).status_code == 302
    assert LOCKED in sign_in("mapper", client=stranger).text


def test_a_link_gets_past_the_limit(client, members, mapper):
    use_up_guesses("mapper")
    client.post(create_link(mapper))
    client.post("/account/", NEW)
    assert sign_in("mapper").status_code == 302


def test_the_old_password_cannot_be_guessed_freely_either(client, members):
    sign_in("mapper", client=client)
    replies = [client.post("/account/", {**NEW, "old_password": "no"}) for _ in range(guesses.MOST + 1)]
    assert [LOCKED in each.text for each in replies] == [False] * guesses.MOST + [True]


def test_only_organisers_are_shown_the_events(client, expert, organiser):
    for user in (expert, organiser):
        client.force_login(user)
        assert ('href="/events/"' in client.get("/account/").text) == user.is_organiser
