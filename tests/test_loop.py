"""The whole loop on a running demo: real processes, a real browser, a real model and a real STAC client."""

import re
from pathlib import Path
from types import SimpleNamespace

import pystac_client
import pytest
import requests
import shapely
from playwright.sync_api import expect

from tests.hubs import HURRIED, NO_TRACER, Hub
from tests.labeling.editor.screen import MapScreen

MINUTES = 60_000
SHARED = Path(__file__).parents[2] / "shared"


@pytest.fixture
def demo(tmp_path):
    """On the real scene nothing is spared. Without it, the practice town stands in."""
    scene, environment = [], HURRIED | NO_TRACER
    if SHARED.is_dir():
        scene, environment = ["--scene", SHARED / "data/banepa"], {}
    with Hub(tmp_path, **environment).serving("demo", *scene) as hub:
        yield hub
    assert hub.process.returncode == 0
    assert "Traceback" not in hub.log.read_text()


def enter(page, *links):
    """Opens the editor by links from the project's page, and gives it with its assignment."""
    with page.expect_response("**/claim/") as reply:
        for link in links:
            page.get_by_role("link", name=link).click()
    return on_screen(page, reply.value.json())


def on_screen(page, assignment):
    task = SimpleNamespace(geometry=shapely.geometry.shape(assignment["task"]["geometry"]))
    return MapScreen(page, task), assignment


def keep_footprints(editor, assignment):
    if assignment["footprints"]:
        editor.press("Keep all")


def test_from_a_drawn_roof_to_a_published_suggestion(demo, new_page):
    def signed_in(role):
        page = new_page(base_url=demo.url)
        page.goto(demo.link(role))
        page.get_by_role("link", name="See project").click()
        return page

    organiser, mapper, validator, expert = map(signed_in, ["organiser", "mapper", "validator", "expert"])
    project = organiser.url

    def check(page, link, task_id, button, done):
        page.goto(f"{project}tasks/{task_id}/")
        editor, _ = enter(page, link)
        editor.press(button)
        editor.shows(done)
        page.goto("about:blank")

    editor, first = enter(mapper, "Start mapping", "Skip the practice")
    keep_footprints(editor, first)
    if first["suggestions"]:
        editor.press("Reject all")
    editor.press("Rectangle")
    editor.click((28, 28), (38, 28), (33, 36))
    editor.keys("Shift+V", "Shift+V")
    editor.press("Submit")
    editor.shows("Submitted for review")
    expect(mapper.get_by_text(f"Task {first['task']['id']}", exact=True)).to_be_hidden()
    expect(mapper.get_by_role("main")).to_have_attribute("aria-busy", "false")
    editor.press("Give back")
    mapper.wait_for_url(project)
    check(validator, "Review this task", first["task"]["id"], "Accept", "Task accepted")
    check(expert, "Check its review", first["task"]["id"], "Confirm", "Review confirmed")

    # Nobody has asked for a model.
    expect(organiser.get_by_text("makes the suggestions")).to_be_visible(timeout=6 * MINUTES)
    editor, later = enter(mapper, "Start mapping")
    expect(mapper.get_by_text(re.compile(r"\d+ suggestions? to check")).first).to_be_visible(
        timeout=3 * MINUTES
    )
    keep_footprints(editor, later)
    editor.press("Next", "Accept", "Reject all")
    editor.keys("Shift+V")
    with mapper.expect_request("**/submit/") as sent:
        editor.press("Submit")
    editor.shows("Submitted for review")
    (accepted,) = [label for label in sent.value.post_data_json["labels"] if label.get("suggestion")]
    check(validator, "Review this task", later["task"]["id"], "Accept", "Task accepted")

    organiser.get_by_label("Make it public").check()
    organiser.get_by_role("button", name="Publish").click()
    expect(organiser.locator("#release-list").get_by_role("link").first).to_be_visible(timeout=3 * MINUTES)

    stac, roof = pystac_client.Client.open(f"{demo.url}/stac/"), shapely.geometry.shape(accepted["geometry"])
    collections = {each.id.rpartition("_")[2]: each for each in stac.get_collections()}
    assert set(collections) == {"source", "labels", "model"}
    (chip,) = stac.search(collections=[collections["labels"].id], intersects=roof.point_on_surface()).items()
    features = requests.get(chip.assets["labels"].href).json()["features"]
    (published,) = [each for each in features if each["properties"]["origin"] == "suggested"]
    clipped = roof & shapely.geometry.shape(chip.geometry)
    assert (
        shapely.geometry.shape(published["geometry"]).symmetric_difference(clipped).area
        < 0.001 * clipped.area
    )
    assert published["properties"]["level"] == "validated"
    assert published["properties"]["model"]
