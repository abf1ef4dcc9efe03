"""Signing in with OpenStreetMap. It is chosen when a hub starts, so these tests start one."""

import contextlib
import re
import threading

import pytest
import requests
from playwright.sync_api import expect

from tests import mock_osm
from tests.axe import serious_findings
from tests.hubs import Hub, wait_for
from tests.services import free_port

FAILED = "OpenStreetMap could not say who you are"


@pytest.fixture(scope="module")
def osm():
    with mock_osm.Provider() as provider:
        threading.Thread(target=provider.serve_forever, daemon=True).start()
        yield provider
        provider.shutdown()


@pytest.fixture(scope="module")
def hub(osm, tmp_path_factory):
    hub = Hub(
        tmp_path_factory.mktemp("osm"),
        TRAINATHON_OSM_CLIENT_ID=mock_osm.CLIENT_ID,
        TRAINATHON_OSM_SECRET=mock_osm.SECRET,
        TRAINATHON_OSM_URL=osm.url,
    )
    hub.run("user", "create", "chief", "--role", "organiser")
    address = f"127.0.0.1:{free_port()}"
    hub.url, server = f"http://{address}", hub.start("runserver", address, "--noreload")

    def is_up():
        assert server.poll() is None
        with contextlib.suppress(requests.ConnectionError):
            return requests.get(f"{hub.url}/healthz").ok

    try:
        wait_for(is_up)
        yield hub
    finally:
        server.terminate()
        server.wait()


class Visitor(requests.Session):
    def __init__(self, hub):
        super().__init__()
        self.url = hub.url

    def send_form(self, path, **fields):
        self.get(f"{self.url}/sign-in/")
        return self.post(self.url + path, {"csrfmiddlewaretoken": self.cookies["csrftoken"], **fields})

    def me(self):
        return self.get(f"{self.url}/api/me/").json()


def arriving(hub):
    visitor = Visitor(hub)
    visitor.send_form("/osm/start/")
    return visitor


def guest(hub, name):
    visitor = Visitor(hub)
    visitor.send_form(re.search(r"/enter/\w+/", hub.run("user", "create", name, "--role", "mapper"))[0])
    return visitor


def test_it_is_off_and_loads_nothing_without_both_settings(tmp_path):
    script = "import sys, hub.site.wsgi; print([m for m in sys.modules if m.startswith(('allauth', 'jwt'))])"
    assert Hub(tmp_path, TRAINATHON_OSM_CLIENT_ID="alone").run("shell", "-v0", "-c", script) == "[]\n"


def test_no_page_offers_it_while_it_is_off(client, db):
    reply = client.get("/sign-in/")
    assert "OpenStreetMap" not in reply.text
    assert reply["Content-Security-Policy"].endswith("form-action 'self'")
    assert client.post("/osm/start/").status_code == 404


def test_a_browser_gets_there_and_back_under_the_policy(hub, osm, new_page):
    osm.be("10", "Roof <b> Walker")
    page = new_page(base_url=hub.url)
    page.goto("/account/")
    assert serious_findings(page) == []
    page.get_by_role("button", name="Sign in with OpenStreetMap").click()
    expect(page.get_by_role("heading", name="Roof-b-Walker")).to_be_visible()
    expect(page.get_by_text("OpenStreetMap account Roof <b> Walker")).to_be_visible()
    assert serious_findings(page) == []
    page.get_by_role("button", name="Sign out").click()
    expect(page.get_by_role("heading", name="Map with us")).to_be_visible()


def test_only_the_number_decides_who_comes_in(hub, osm):
    osm.be("20", "Chief")
    first = arriving(hub).me()
    assert (first["username"], first["role"], first["in_team"]) == ("Chief-2", "mapper", False)
    osm.be("20", "Renamed")
    assert arriving(hub).me() == first
    osm.be("21", "Chief-2")
    assert arriving(hub).me()["id"] != first["id"]


def test_a_guest_connects_to_keep_their_account(hub, osm):
    osm.be("30", "Elsewhere")
    visitor = guest(hub, "guest")
    assert "is connected" in visitor.send_form("/osm/start/").text
    assert "keep this account" not in visitor.get(hub.url).text
    assert arriving(hub).me()["username"] == "guest"

    other = guest(hub, "other")
    assert other.send_form("/osm/start/").status_code == 409
    assert other.me()["username"] == "other"

    assert visitor.send_form("/osm/disconnect/").status_code == 409
    visitor.send_form("/account/", new_password1="tin roofs at dawn", new_password2="tin roofs at dawn")
    visitor.send_form("/osm/disconnect/")
    assert arriving(hub).me()["username"] == "Elsewhere"


def test_the_account_can_be_exported_and_deleted(hub, osm):
    osm.be("40", "Leaver")
    visitor = arriving(hub)
    before = visitor.get(f"{hub.url}/api/me/export/").json()["account"]
    assert before["osm_name"] == "Leaver"
    visitor.send_form("/account/delete/", name="Leaver")
    assert arriving(hub).me()["id"] != before["id"]


@pytest.mark.parametrize("fault", [{"agrees": False}, {"is_up": False}, {"audience": "another-site"}])
def test_a_refusal_or_a_failure_leads_back_to_the_hubs_own_page(hub, osm, fault):
    osm.be("50", "Unlucky", **fault)
    visitor = Visitor(hub)
    reply = visitor.send_form("/osm/start/")
    assert (reply.url, FAILED in reply.text) == (f"{hub.url}/sign-in/", "agrees" not in fault)
    assert "id" not in visitor.me()


def test_it_returns_only_to_this_hub_and_only_if_it_began_here(hub, osm):
    osm.be("60", "Careful")
    assert Visitor(hub).send_form("/osm/start/", next=f"{osm.url}/away").url == f"{hub.url}/"
    assert FAILED in requests.get(f"{hub.url}/osm/callback/?code=1&state=1").text
    assert requests.get(f"{hub.url}/osm/start/").status_code == 405
    assert "/sign-in/?next=" in Visitor(hub).send_form("/osm/disconnect/").url


def test_none_of_allauths_pages_are_served(hub):
    script = (
        "from django.urls import get_resolver; views = get_resolver().reverse_dict; "
        "print([v for v in views if getattr(v, '__module__', '').startswith('allauth')])"
    )
    assert hub.run("shell", "-v0", "-c", script) == "[]\n"
    for page in ("login", "signup", "email", "3rdparty/signup", "password/reset"):
        assert requests.get(f"{hub.url}/accounts/{page}/").status_code == 404
