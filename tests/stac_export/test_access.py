import pytest

from hub.accounts.models import Role
from hub.accounts.people import change_role, create_key, create_team_member
from stac_export.access import grant, revoke
from tests.stac_export.releasing import local

LISTS = [
    "",
    "collections",
    "search",
    "search?collections=town_v1_labels",
    "datasets",
    "datasets?text=town",
    "models",
]
DETAILS = [
    "collections/{}_labels",
    "collections/{}_labels/items",
    "collections/{}_model/items/town_v1_model_1",
    "datasets/{}",
    "catalog/{}",
    "catalog/{}/info",
    "archive/{}_labels",
    "archive/{}_labels/info",
    "models/{}_model_1",
    "files/{}_labels/all_labels.geojson",
    "files/{0}_labels/{0}_labels.tar.gz",
]


def asset_of(client):
    item = client.get("/stac/collections/town_v1_labels/items").json()["features"][0]
    return local(item["assets"]["labels"]["href"])


def test_a_private_release_looks_like_no_release(private, anyone, api, expert):
    for client in (anyone, api(expert)):
        for path in LISTS:
            found = client.get(f"/stac/{path}")
            assert found.status_code == 200
            assert b"town_v1" not in found.content.replace(path.encode(), b"")
        assert client.post("/stac/search", {"ids": ["town_v1_model_1"]}).json()["numberMatched"] == 0
        for path in DETAILS:
            hidden, absent = (client.get("/stac/" + path.format(name)) for name in ("town_v1", "town_v9"))
            assert (hidden.status_code, hidden.content) == (404, absent.content)


def test_a_public_release_needs_no_key_but_a_wrong_one_is_always_refused(public, anyone, mapper):
    for path in ["/stac/" + path.format("town_v1") for path in [*LISTS, *DETAILS, "api", "conformance"]]:
        assert anyone.get(path).status_code in (200, 303)
        assert anyone.get(path, {"key": "wrong"}).status_code == 401
        assert anyone.get(path, HTTP_AUTHORIZATION="Bearer wrong").status_code == 401
    assert (
        anyone.get("/stac/", {"key": create_key(mapper)}, HTTP_AUTHORIZATION="Bearer wrong").status_code
        == 401
    )


def test_a_grant_works_by_header_query_and_session(private, anyone, mapper):
    grant(private, "Mapper")
    key = create_key(mapper)
    assert anyone.get("/stac/search", HTTP_AUTHORIZATION=f"Bearer {key}").json()["numberMatched"] == 7
    assert anyone.get("/stac/search", {"key": key}).json()["numberMatched"] == 7
    browser = type(anyone)(enforce_csrf_checks=True)
    browser.force_login(mapper)
    assert browser.post("/stac/search", {}, format="json").json()["numberMatched"] == 7


def test_a_key_is_echoed_only_in_the_next_link(private, anyone, organiser):
    key = create_key(organiser)
    page = anyone.get("/stac/search", {"key": key, "limit": 4})
    (following,) = [link["href"] for link in page.json()["links"] if link["rel"] == "next"]
    last = anyone.get(local(following))

    assert page.content.decode().count(key) == 1
    assert last.json()["numberReturned"] == 3
    assert key not in last.content.decode()


def test_a_signed_link_opens_one_file_until_the_grant_is_removed(private, anyone, api, mapper):
    grant(private, "mapper")
    href = asset_of(api(mapper))

    assert href == asset_of(api(mapper))
    assert anyone.get(href).status_code == 200
    assert anyone.get(href.replace("labels.geojson", "mask.tif")).status_code == 404
    path = href.partition("?")[0]
    for signature in ["", "x", f"{mapper.pk}-00", f"{'9' * 30}-00", "é"]:
        assert anyone.get(path, {"signature": signature}).status_code == 404
    assert anyone.get(path, {"signature": "\0"}).status_code == 400
    revoke(private, "mapper")
    assert anyone.get(href).status_code == 404
    grant(private, "mapper")
    assert anyone.get(href).status_code == 404


@pytest.mark.usefixtures("private")
def test_an_organisers_links_end_with_the_role(anyone, api, organiser):
    href = asset_of(api(organiser))
    assert anyone.get(href).status_code == 200
    create_team_member("successor", Role.ORGANISER)
    change_role(organiser, Role.EXPERT, in_team=True)
    assert anyone.get(href).status_code == 404
