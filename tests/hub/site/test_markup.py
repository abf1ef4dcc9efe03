"""What people type stays text, on every page and in every spreadsheet."""

import csv
import io
from html.parser import HTMLParser

from django.test import Client

from hub.pages.middleware import POLICY
from tests.hub.site.busy import Busy
from tests.hub.site.test_permissions import routes

# A formula, a way out of each kind of attribute, and an element.
MARKUP = "=\" x-ss=1 ' x-ss=2 <x-ss>"


class Page(HTMLParser):
    """Finds the markup, and what the content security policy would block."""

    def __init__(self, text):
        super().__init__()
        self.faults = ["<x-ss>"] if "<x-ss" in text else []
        self.feed(text)

    def handle_starttag(self, tag, attrs):
        given = dict(attrs)
        self.faults += [name for name in given if name in ("x-ss", "style") or name.startswith("on")]
        if tag == "style" or (
            tag == "script" and "src" not in given and given.get("type") != "application/json"
        ):
            self.faults.append(f"inline {tag}")


def formulas(data):
    rows = csv.reader(io.StringIO(data.decode("utf-8-sig")))
    return [cell for row in rows for cell in row if cell.startswith("=")]


def test_markup_and_formulas_are_shown_and_never_run(db, town, tmp_path):
    hub = Busy(town, tmp_path, MARKUP)
    tried = [
        route
        for route in routes()
        if not route.endswith((".webp", ".png", "<int:y>")) and "archive/" not in route
    ]
    addresses = {hub.address(route, slug) for route in tried for slug in hub.values}
    addresses |= {task.get_absolute_url() for task in hub.projects[0].tasks.exclude(latest=None)}
    addresses |= {"/releases/survey_v2/", f"/people/?name={MARKUP}", f"/audit-log/?name={MARKUP}"}
    pages, sheets = set(), set()
    for role in ("organiser", "mapper"):
        client = Client()
        client.force_login(hub.people[role])
        for address in sorted(each for each in addresses if role == "organiser" or "api/" not in each):
            reply = client.get(address)
            assert reply.status_code < 500, address
            assert reply["Content-Security-Policy"].startswith(POLICY), address
            assert reply["X-Content-Type-Options"] == "nosniff", address
            kind, body = reply.get("Content-Type", ""), reply.getvalue()
            if "html" in kind:
                assert Page(body.decode()).faults == [], address
            if "csv" in kind:
                assert formulas(body) == [], address
            if b"x-ss" in body and ("html" in kind or "csv" in kind):
                (pages if "html" in kind else sheets).add((address, reply.status_code == 200))
    assert len({address for address, is_shown in pages if is_shown}) > 70
    assert len(sheets) >= 4

    released = [path.read_bytes() for path in (tmp_path / "files").rglob("releases/**/*.csv")]
    assert any(b"x-ss" in each for each in released)
    assert [formulas(each) for each in released] == [[]] * len(released)
