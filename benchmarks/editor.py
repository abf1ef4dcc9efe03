"""The editor in headless Chromium, on loopback: its first load, the wait between tasks, and its frame rate.

make bench NAME=editor
"""

import argparse
import statistics
import sys
import tempfile
from pathlib import Path

import numpy as np
import shapely
from playwright.sync_api import Browser, BrowserContext, Page, expect, sync_playwright
from shapely import affinity

from benchmarks import peer
from benchmarks.hands import SCREEN, frames, rate
from benchmarks.scenes import area_in
from benchmarks.table import Table
from hub.recipes.recipe import shipped_sources
from tests.browsing import LAUNCH
from tests.hubs import Hub

SHAPES = 2000
TASKS = 15
# A person takes minutes over a task. This is long enough for the next one's tiles.
DWELL_MS = 2500
NEXT_DRAWN = """() => {
  const map = document.querySelector("[data-extent]"), before = map.dataset.extent;
  window.waited = new Promise((resolve) => {
    let pressed;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    new MutationObserver(() => {
      const { extent, drawn } = map.dataset;
      // A task that is queued in a frame's callback runs once that frame is painted.
      if (extent !== before && drawn === extent)
        requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - pressed)));
    }).observe(map, { attributes: true });
  });
}"""
TRANSFERRED = """() => performance.getEntries()
  .filter(({ name, transferSize }) => transferSize && !name.includes("/tiles/"))
  .reduce((sum, { transferSize }) => sum + transferSize, 0)"""


def crowded(ground: shapely.Geometry) -> list[shapely.Geometry]:
    """Rectangles and L-shapes at all angles, in a grid that fills the ground."""
    west, south, east, north = ground.bounds
    side, dice = int(SHAPES**0.5) + 1, np.random.default_rng(0)
    plans = [
        shapely.box(-0.35, -0.25, 0.35, 0.25),
        shapely.box(-0.32, -0.32, 0.32, 0.32) - shapely.box(0, 0, 1, 1),
    ]
    width, height = (east - west) / side, (north - south) / side
    return [
        affinity.affine_transform(
            affinity.rotate(plans[number % 2], dice.uniform(0, 90), (0, 0)),
            [
                width,
                0,
                0,
                height,
                west + (number % side + 0.5) * width,
                south + (number // side + 0.5) * height,
            ],
        )
        for number in range(SHAPES)
    ]


def write(path: Path, shapes: list[shapely.Geometry]) -> Path:
    features = ",".join(
        f'{{"type":"Feature","properties":{{}},"geometry":{each}}}' for each in shapely.to_geojson(shapes)
    )
    path.write_text(f'{{"type":"FeatureCollection","features":[{features}]}}')
    return path


def set_up(hub: Hub, data: Path) -> list[shapely.Geometry]:
    def create(slug: str, recipe: object, *options: object) -> None:
        hub.run("project", "create", slug, "--recipe", recipe, "--policy", "review", *options)

    banepa, michael = data / "banepa", data / "michael"
    hub.run("user", "create", "mapper", "--role", "mapper")
    create("banepa", "buildings", "--imagery", banepa / "image.tif", "--area", banepa / "train.geojson")
    hub.run("footprints", "import", "banepa", banepa / "labels.geojson")
    create("michael", "damage", "--imagery", michael / "after", "--before", michael / "before")
    hub.run("footprints", "import", "michael", michael / "labels.geojson")
    # One very large task.
    ground = affinity.scale(area_in(banepa / "train.geojson").envelope, 0.6, 0.6)
    (hub.folder / "one.toml").write_text(shipped_sources()["buildings"].replace("= 75", "= 50000"))
    create(
        "crowded",
        "one.toml",
        "--imagery",
        banepa / "image.tif",
        "--area",
        write(hub.folder / "area.geojson", [ground]),
    )
    shapes = crowded(ground)
    hub.run("footprints", "import", "crowded", write(hub.folder / "crowded.geojson", shapes))
    return shapes


def signed_in(browser: Browser, hub: Hub, name: str, **options: object) -> BrowserContext:
    context = browser.new_context(viewport=SCREEN, base_url=hub.url, **options)
    link = hub.run("user", "link", name).splitlines()[-1]
    context.request.get(link)
    context.request.post(link, form={"csrfmiddlewaretoken": context.cookies()[0]["value"]})
    return context


def open_editor(browser: Browser, hub: Hub, slug: str, **options: object) -> Page:
    """In a browser with an empty cache, and past the practice task."""
    context = signed_in(browser, hub, "mapper", **options)
    context.request.get(f"/projects/{slug}/practice/")
    page = context.new_page()
    page.goto(f"/projects/{slug}/map/")
    expect(page.locator("[data-drawn]")).to_be_visible(timeout=60_000)
    page.wait_for_load_state("networkidle")
    return page


def wait_after(page: Page, key: str) -> float:
    """Milliseconds from a key to the painting of another place, with all of its tiles."""
    page.evaluate(NEXT_DRAWN)
    page.keyboard.press(key)
    return page.evaluate("waited")


def between_tasks(page: Page) -> list[float]:
    waits: list[float] = []
    while len(waits) < TASKS:
        page.wait_for_timeout(DWELL_MS)
        if page.get_by_role("button", name="Keep all").is_visible():
            page.keyboard.press("k")
            waits.append(wait_after(page, "Control+Enter"))
        else:
            page.get_by_role("button", name="Nothing here").click()
            page.keyboard.press("Enter")
    return waits


def between_grades(page: Page) -> list[float]:
    waits = []
    for _ in range(3 * TASKS):
        page.wait_for_timeout(DWELL_MS / 4)
        is_last = page.get_by_role("button", name="No damage").is_disabled()
        waits.append(wait_after(page, "Control+Enter" if is_last else "1"))
    return waits


def crowded_rates(table: Table, page: Page) -> dict[str, float]:
    """The rate of each gesture among labels. A gesture that had no effect is an error, not a fast one."""
    rates = {}
    for kind, key in [("footprints", "s"), ("labels", "k")]:
        for gesture, tool, witness in [("pan", "s", "[data-extent]"), ("draw", "b", "#tally")]:
            for each in (key, tool, "f"):
                page.keyboard.press(each)
            page.wait_for_timeout(1000)
            state = "(one) => one.dataset.extent ?? one.textContent"
            before = page.locator(witness).evaluate(state)
            times = frames(page, "#editor-map", gesture)
            assert page.locator(witness).evaluate(state) != before
            rates[gesture] = rate(times)
            table.row(f"Frames a second among {SHAPES:,} {kind}: {gesture}", rates[gesture], "{:.0f}", 30, 60)
            table.row("  the longest frame, ms", max(times), "{:.0f}")
    return rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    parser.add_argument("--no-peer", dest="peer", action="store_false", help="do not download and time iD")
    options = parser.parse_args()
    data, table = options.shared.resolve() / "data", Table()
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        # With no weights nothing trains, so this times the editor and the web server alone.
        hub = Hub(Path(folder), TRAINATHON_ENCODER=folder, TRAINATHON_TRACER=folder)
        shapes = set_up(hub, data)
        browser = playwright.chromium.launch(**LAUNCH)
        with hub.serving("serve"):
            page = open_editor(browser, hub, "banepa", locale="fr")
            table.row(
                "First load in French, imagery aside, KB",
                page.evaluate(TRANSFERRED) / 1000,
                "{:.0f}",
                400,
            )
            page.context.close()

            page = open_editor(browser, hub, "banepa")
            waits = between_tasks(page)
            table.row(
                "Submit to the next task drawn, median, ms", statistics.median(waits), "{:.0f}", 300, 100
            )
            table.row(f"  the slowest of {TASKS}", max(waits), "{:.0f}", 300, 100)
            page.context.close()

            page = open_editor(browser, hub, "michael")
            waits = between_grades(page)
            table.row(
                "A grade to the next building drawn, median, ms", statistics.median(waits), "{:.0f}", 300, 100
            )
            page.context.close()

            page = open_editor(browser, hub, "crowded")
            ours = crowded_rates(table, page)
            size = page.evaluate(TRANSFERRED)
            page.context.close()
        if options.peer:
            peer.compare(table, browser, Path(folder), shapes, ours, size)
    sys.exit(table.exit_message())


if __name__ == "__main__":
    main()
