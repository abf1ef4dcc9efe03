import re
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect

from hub.accounts.people import create_key
from hub.projects.lifecycle import change_project
from tests.browsing import ROOM_HOST
from tests.play import run_jobs
from tests.stac_export.releasing import add_champion, publish

MANUAL = Path(__file__).parents[2] / "docs" / "researchers.md"


def test_an_organiser_publishes_and_shares_a_release(
    worked, open_page, organiser, mapper, monkeypatch, capsys
):
    add_champion(worked)
    page = open_page(organiser, worked.get_absolute_url(), viewport={"width": 390, "height": 800})
    page.get_by_role("button", name="Publish").click()
    expect(page.get_by_text("A release is on its way.")).to_be_visible()
    run_jobs()
    page.reload()
    page.get_by_role("link", name="Town, version 1").click()
    expect(page.get_by_role("heading", name="Town, version 1 Private")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 390

    for name, answer in [("nobody", "There is no user named nobody."), ("mapper", "Remove")]:
        page.get_by_label("Account name").fill(name)
        page.get_by_role("button", name="Grant access").click()
        expect(page.get_by_text(answer)).to_be_visible()
    monkeypatch.setenv("TRAINATHON_KEY", create_key(mapper))
    exec(page.locator("#snippet-search").inner_text().replace(ROOM_HOST, "localhost"), {})
    assert capsys.readouterr().out.count("labels.geojson?signature=") == 3

    page.get_by_role("button", name="Remove mapper").click()
    expect(page.get_by_role("button", name="Remove mapper")).to_have_count(0)
    assert not mapper.grants.exists()


def test_a_private_release_has_no_page_for_others(private, client, expert):
    assert [client.get(f"/releases/{name}/").status_code for name in ("town_v1", "town_v9")] == [302, 302]
    client.force_login(expert)
    assert client.get("/releases/town_v1/").status_code == 404
    for path in ("/releases/", "/projects/town/"):
        assert b"town_v1" not in client.get(path).content
    assert client.post("/projects/town/publish/").status_code == 403

    private.grants.create(user=expert)
    assert b"town_v1" in client.get("/releases/").content
    assert b"Who can read it" not in client.get("/releases/town_v1/").content
    assert client.post("/releases/town_v1/", {"name": "mapper"}).status_code == 403


def test_a_public_page_needs_no_account_and_shows_text_as_text(worked, client, organiser):
    change_project(worked, name="<b>Town</b>", description="<script>alert(1)</script>")
    client.force_login(organiser)
    client.post("/projects/town/publish/", {"public": "on"})
    run_jobs()
    client.logout()

    page = client.get("/releases/town_v1/").content.decode()
    assert "&lt;b&gt;Town&lt;/b&gt;, version 1" in page
    assert "<script>alert" not in page


def test_the_manuals_example_runs(transactional_db, worked, live_server):
    publish(worked)
    example = re.search(r"```python\n(.*?)```", MANUAL.read_text("utf-8"), re.DOTALL)[1]
    code = example.replace("http://127.0.0.1:8000", live_server.url).replace("banepa", "town")
    # In a process of its own, because GDAL holds the interpreter's lock while it waits for the server.
    printed = subprocess.check_output([sys.executable, "-c", code], text=True, timeout=120)
    assert len(printed.splitlines()) == 3
