"""The explorer with 100,000 generated buildings, and how often its intervals hold in simulated disasters.

make bench NAME=explorer
"""

import argparse
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import requests
from playwright.sync_api import Browser, Page, expect, sync_playwright

from benchmarks.editor import TRANSFERRED, signed_in
from benchmarks.hands import frames, rate
from benchmarks.table import Table
from tests.browsing import LAUNCH
from tests.hubs import Hub
from tests.training.learners.disasters import World, trial

WORLDS = {
    "errors alike over 5% of the width": World(),
    "over 1%": World(reach=0.01),
    "over 25%": World(reach=0.25),
    "errors twice as strong": World(strength=1.6),
    "rare damage": World(level=-5),
    "seven blind blocks": World(footprints=2000, blocks_a_side=6),
    "a number": World(is_number=True),
}
# Other seeds than those of the tests.
SEEDS = range(1000, 1400)
BAD_LINE = {"offline": False, "latency": 400, "downloadThroughput": 50_000, "uploadThroughput": 50_000}
SETTLED = """() => {
  const { extent, drawn } = document.querySelector("[data-extent]").dataset;
  return extent === drawn && document.querySelector(".imagery-after");
}"""
GRADES_CAME = """() => Math.max(...performance.getEntriesByType("resource")
  .filter(({ name }) => name.includes(".json?")).map(({ responseEnd }) => responseEnd)) / 1000"""


def coverage(table: Table) -> None:
    for name, world in WORLDS.items():
        held = np.mean([trial(world, seed) for seed in SEEDS], axis=0)[:, 0]
        for ground, share in zip(["whole", "9 districts", "144 cells"], held, strict=True):
            table.row(f"Intervals that hold, {name}: {ground}", share, "{:.1%}", 0.88, 0.94)


def requests_timed(table: Table, hub: Hub, analyst: requests.Session) -> None:
    def timed(name: str, path: str, must: float | None = None, **files: object) -> None:
        started = time.perf_counter()
        analyst.request(
            "POST" if files else "GET", f"{hub.url}/api/projects/city/{path}", files=files
        ).raise_for_status()
        table.row(f"{name}, s", time.perf_counter() - started, "{:.2f}", must)

    timed("The first totals, with nothing cached", "totals/", 10)
    timed("Totals for about 4,000 cells", "totals/?grid=100", 3)
    with (hub.folder / "districts.geojson").open("rb") as file:
        timed("Upload 40 districts, and get their totals", "districts/", 3, file=file)
    timed("The same totals again", "totals/")
    timed("Every building as CSV", "footprints.csv")
    timed("The GeoPackage", "grades.gpkg")


def open_explorer(browser: Browser, hub: Hub, is_slow: bool = False) -> Page:
    """In a browser with an empty cache."""
    page = signed_in(browser, hub, "analyst").new_page()
    if is_slow:
        page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", BAD_LINE)
    page.goto("/projects/city/explorer/")
    expect(page.locator("[data-drawn]")).to_be_visible(timeout=120_000)
    return page


def browsed(table: Table, browser: Browser, hub: Hub) -> None:
    page = open_explorer(browser, hub)
    table.row("First load until the grades have come, s", page.evaluate(GRADES_CAME), "{:.2f}", 3)
    table.row("  KB, imagery aside", page.evaluate(TRANSFERRED) / 1000, "{:.0f}", 400)
    page.locator("#explorer-map").scroll_into_view_if_needed()
    for name in ("the whole city", "the most outlines"):
        while name == "the most outlines" and page.locator("#outline-key").is_hidden():
            page.get_by_role("button", name="Zoom in").click()
            page.wait_for_timeout(600)
        page.wait_for_function(SETTLED, timeout=120_000)
        before = page.locator("[data-extent]").get_attribute("data-extent")
        times = frames(page, "#explorer-map", "pan")
        assert page.locator("[data-extent]").get_attribute("data-extent") != before
        table.row(f"Frames a second, panning {name}", rate(times), "{:.0f}", 30, 60)
        table.row("  the longest frame, ms", max(times), "{:.0f}")
    page.context.close()

    page = open_explorer(browser, hub, is_slow=True)
    painted = page.evaluate("performance.getEntriesByName('first-contentful-paint')[0].startTime / 1000")
    table.row("At 400 kbit/s and 400 ms: until the totals show, s", painted, "{:.1f}", 5)
    table.row("  until the grades have come, s", page.evaluate(GRADES_CAME), "{:.1f}", 10)
    page.context.close()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=["coverage", "speed"])
    only, table = parser.parse_args().only, Table()
    if only != "speed":
        coverage(table)
    if only != "coverage":
        with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
            # With no weights nothing trains, so this times the explorer alone.
            hub = Hub(Path(folder), TRAINATHON_ENCODER=folder, TRAINATHON_TRACER=folder)
            analyst = hub.session("analyst", "organiser")
            hub.run("shell", "-c", "from benchmarks.city import build; build()")
            with hub.serving("serve"):
                requests_timed(table, hub, analyst)
                browsed(table, playwright.chromium.launch(**LAUNCH), hub)
    sys.exit(table.exit_message())


if __name__ == "__main__":
    main()
