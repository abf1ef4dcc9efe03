"""A key travels in addresses, where it is easily written down by mistake."""

import logging
import re
import sqlite3
from contextlib import closing

import pytest
import requests

from hub.accounts.models import Role
from hub.accounts.people import create_team_member
from hub.site.logs import Discreet
from tests.hubs import Hub


@pytest.mark.parametrize("role", Role)
def test_any_account_makes_and_revokes_its_own_keys(role, db, client, anyone, expert):
    user = create_team_member("researcher", role)
    client.force_login(user)
    key = re.search("[0-9a-f]{48}", client.post("/account/keys/").text)[0]
    revoke = f"/account/keys/{user.keys.get().pk}/revoke/"
    assert key not in client.get("/account/").text
    anyone.force_login(expert)
    anyone.post(revoke)
    assert anyone.get("/stac/", {"key": key}).status_code == 200
    client.post(revoke)
    assert anyone.get("/stac/", {"key": key}).status_code == 401


def test_a_traceback_that_quotes_an_address_loses_its_secrets():
    error = OSError("no answer from /stac/?key=mine&limit=1, by way of /in/?next=%2Ff%3Fsignature%3D1-abc")
    record = logging.makeLogRecord({"msg": "Failed", "exc_info": (OSError, error, None)})
    assert Discreet().format(record).endswith("?key=***&limit=1, by way of /in/?next=%2Ff%3Fsignature%3D***")


def test_a_served_hub_writes_no_key_anywhere(tmp_path):
    hub = Hub(tmp_path)
    key = hub.run("user", "create", "researcher", "--role", "mapper").splitlines()[-1]
    wrong = key[::-1]
    with hub.serving("serve"):

        def ask(path, method="GET", given=key, more="", **headers):
            url = f"{hub.url}{path}?key={given}{more}"
            return requests.request(method, url, headers={"Referer": url, **headers}, allow_redirects=False)

        assert ask("/stac/search").headers["Referrer-Policy"] == "no-referrer"
        replies = [
            ask("/stac/search", given=wrong),
            ask("/stac/search", Authorization=f"Bearer {wrong}"),
            ask("/stac/search", more="&bbox=x"),
            ask("/stac/search", more="&a=1" * 2000),
            ask("/stac/search", Host="elsewhere.example"),
            ask("/stac/datasets/unknown"),
            ask("/stac/search", "DELETE"),
            ask("/stac"),
            ask("/sign-in/", "POST"),
        ]
        with closing(sqlite3.connect(tmp_path / "data/hub.sqlite3")) as database:
            database.execute("ALTER TABLE stac_export_release RENAME TO broken")
        # The second has its key in the path, which is logged, as when a client joins addresses wrongly.
        replies += [ask("/stac/search"), ask(f"/stac/collections/{key}")]

    assert [each.status_code for each in replies] == [401, 401, 400, 400, 400, 404, 405, 301, 403, 500, 500]
    assert hub.log.read_text().count("Internal Server Error: /stac/") == 2
    written = b"".join(path.read_bytes() for path in tmp_path.rglob("*") if path.is_file())
    assert key.encode() not in written
    assert wrong.encode() not in written
