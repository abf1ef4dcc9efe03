"""What TRAINATHON_URL sets."""

import runpy

import pytest
from django.core.management import call_command
from django.test import Client, RequestFactory
from django.utils import timezone

from hub.accounts import sign_ups
from hub.accounts.addresses import client_address
from hub.accounts.models import SignUp, User
from hub.errors import HubError
from labeling.events import guessing
from labeling.events.models import Event, WrongCode
from labeling.events.organising import save_event
from tests.hub.accounts.test_accounts import form
from tests.hubs import Hub

URL = "https://hub.example.org"


@pytest.fixture
def configured(monkeypatch, settings):
    def with_address(url, hosts=""):
        monkeypatch.setenv("TRAINATHON_URL", url)
        monkeypatch.setenv("TRAINATHON_ALLOWED_HOSTS", hosts)
        monkeypatch.setattr("hub.site.settings.web.MIDDLEWARE", [])
        for name, value in runpy.run_path("hub/site/settings/security.py").items():
            if name.isupper() and name not in ("MIDDLEWARE", "PASSWORD_HASHERS"):
                setattr(settings, name, value)
        return settings

    return with_address


def through_proxy(address="203.0.113.7", **options):
    headers = {"Host": "hub.example.org", "X-Forwarded-Proto": "https", "X-Forwarded-For": address}
    return Client(headers=headers, **options)


@pytest.mark.parametrize(
    ("given", "url", "host"),
    [
        (" HTTPS://Hub.Example.org:443/ ", URL, "hub.example.org"),
        (
            "https://carte.école.example:8443",
            "https://carte.xn--cole-9oa.example:8443",
            "carte.xn--cole-9oa.example",
        ),
        ("http://[fd00::1]:8000", "http://[fd00::1]:8000", "[fd00::1]"),
    ],
)
def test_the_address_is_written_as_browsers_do_and_other_hosts_must_be_named(configured, given, url, host):
    settings = configured(given, hosts="*, web")
    assert (url, [url]) == (settings.PUBLIC_URL, settings.CSRF_TRUSTED_ORIGINS)
    assert [host, "localhost", "127.0.0.1", "[::1]", "web"] == settings.ALLOWED_HOSTS


@pytest.mark.parametrize(
    "given",
    [
        "hub.example.org",
        "ftp://a",
        "https://",
        "https://*",
        "https://a/hub",
        "https://a:b@c",
        "https://a:x",
        "https://[",
        "https://a?b",
    ],
)
def test_a_malformed_address_is_named(configured, given):
    with pytest.raises(HubError, match=r"^TRAINATHON_URL [^\n]+$"):
        configured(given)


def test_the_deployment_check_is_clean(tmp_path):
    assert "no issues" in Hub(tmp_path, TRAINATHON_URL=URL).run("check", "--deploy", "--fail-level=WARNING")


def test_plain_http_is_sent_on_except_for_probes(configured, db):
    configured(URL)
    direct = Client(headers={"Host": "127.0.0.1:8000"})
    assert direct.get("/sign-in/?next=/").url == f"{URL}/sign-in/?next=/"
    assert direct.get("/healthz").status_code == 200
    assert [direct.get(path).status_code != 301 for path in ("/readyz", "/metrics")] == [True, True]
    assert through_proxy().get("/sign-in/", headers={"Host": "elsewhere.example"}).status_code == 400


def test_behind_the_proxy_cookies_are_secure_and_forms_come_only_from_the_hub(configured, db):
    configured(URL)
    client = through_proxy(enforce_csrf_checks=True)
    assert client.get("/sign-up/")["Strict-Transport-Security"] == "max-age=31536000; includeSubDomains"
    data = form("asha") | {"csrfmiddlewaretoken": client.cookies["csrftoken"].value}
    assert client.post("/sign-up/", data, headers={"Origin": "http://hub.example.org"}).status_code == 403
    assert client.post("/sign-up/", data, headers={"Origin": URL}).status_code == 302
    assert [each["secure"] for each in client.cookies.values()] == [True] * 3


def test_a_room_has_plain_cookies_and_no_limit_on_sign_ups(configured, db, monkeypatch):
    configured("", hosts="*")
    monkeypatch.setattr(sign_ups, "MOST", 0)
    client = through_proxy()
    reply = client.post("/sign-up/", form("asha"))
    assert (reply.url, reply.wsgi_request.is_secure()) == ("/", False)
    assert [bool(each["secure"]) for each in client.cookies.values()] == [False] * 3


@pytest.mark.parametrize(
    ("url", "forwarded", "counted"),
    [
        ("", "203.0.113.7", "127.0.0.1"),
        ("http://hub.example.org", "203.0.113.7", "127.0.0.1"),
        (URL, "198.51.100.1, 203.0.113.7", "203.0.113.7"),
        (URL, "::ffff:203.0.113.7", "203.0.113.7"),
        (URL, "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::/64"),
        (URL, "x" * 100, ""),
    ],
)
def test_only_the_proxy_is_believed_about_an_address(configured, url, forwarded, counted):
    configured(url)
    assert client_address(RequestFactory().get("/", headers={"X-Forwarded-For": forwarded})) == counted


def test_limits_count_each_client_and_spare_those_with_a_join_code(configured, project):
    configured(URL)
    now = timezone.now()
    event = save_event(Event(), [project], name="Day", starts_at=now, ends_at=now + sign_ups.PERIOD, goal=1)
    SignUp.objects.bulk_create(SignUp(address="203.0.113.7") for _ in range(sign_ups.MOST - 1))
    assert through_proxy().post("/sign-up/", form("last")).status_code == 302
    assert "join code" in through_proxy().post("/sign-up/", form("refused")).text
    assert through_proxy("203.0.113.8").post("/sign-up/", form("elsewhere")).status_code == 302
    assert through_proxy().post(f"/join/{event.code}/", {"nickname": "invited"}).status_code == 302
    SignUp.objects.update(made_at=now - sign_ups.PERIOD)
    assert through_proxy().post("/sign-up/", form("later")).status_code == 302
    assert set(User.objects.values_list("username", flat=True)) == {"last", "elsewhere", "invited", "later"}

    guesses = (WrongCode(address="203.0.113.7", code=each) for each in range(guessing.MOST_PER_ADDRESS))
    WrongCode.objects.bulk_create(guesses)
    assert through_proxy().get(f"/join/{event.code}/").status_code == 429
    assert through_proxy("203.0.113.8").get(f"/join/{event.code}/").status_code == 200


def test_links_have_the_public_address(configured, organiser, mapper, capsys):
    configured("http://hub.example.org")
    call_command("user", "link", "mapper")
    assert capsys.readouterr().out.splitlines()[-1].startswith("http://hub.example.org/enter/")
    client = Client(headers={"Host": "localhost"})
    client.force_login(organiser)
    assert "http://hub.example.org/enter/" in client.post(f"/people/{mapper.pk}/link/").text
    assert "only on this computer" not in client.get("/people/").text
