"""iD, the editor that Tasking Manager embeds, among the same shapes and with the same hand.

It is downloaded from npm and served from disk. It has no imagery to draw, and reaches no other host.
"""

import gzip
import re
import subprocess
import sys
import tarfile
from pathlib import Path
from urllib.parse import urlsplit

import shapely
from playwright.sync_api import Browser, Route

from benchmarks.hands import SCREEN, frames, rate
from benchmarks.table import Table

EDITOR, PRESETS = "@openstreetmap/id@2.42.2", "@openstreetmap/id-tagging-schema@7.4.0"
HOST = "id.test"
ADD = """(rings) => {
  const things = rings.flatMap((ring, way) => {
    const known = { version: "1" }, tags = { building: "yes" };
    const nodes = ring.map((loc, at) => new iD.osmNode({ id: `n${100 * way + at + 1}`, loc, ...known }));
    const ids = [...nodes, nodes[0]].map(({ id }) => id);
    return [...nodes, new iD.osmWay({ id: `w${way + 1}`, nodes: ids, tags, ...known })];
  });
  // By default iD hides all buildings once there are a few hundred in view.
  Object.assign(context.features().features().buildings, { defaultMax: Infinity, currentMax: Infinity });
  context.history().merge(things);
}"""


def unpacked(package: str, folder: Path) -> Path:
    npm = Path(sys.executable).with_name("npm")
    name = subprocess.check_output([npm, "pack", "--silent", package], cwd=folder, text=True).strip()
    with tarfile.open(folder / name) as archive:
        archive.extractall(folder / Path(name).stem, filter="data")
    return folder / Path(name).stem / "package"


def compare(
    table: Table,
    browser: Browser,
    folder: Path,
    shapes: list[shapely.Geometry],
    ours: dict[str, float],
    size: float,
) -> None:
    editor, presets = unpacked(EDITOR, folder) / "dist", unpacked(PRESETS, folder)
    start = editor / "index.html"
    start.write_text(start.read_text().replace("var context =", "window.context ="))
    served: set[Path] = set()

    def serve(route: Route) -> None:
        url = urlsplit(route.request.url)
        preset = re.search(r"id-tagging-schema@[^/]*/(.*)", url.path)
        path = presets / preset[1] if preset else editor / url.path.lstrip("/")
        if (preset or url.hostname == HOST) and path.is_file():
            served.add(path)
            route.fulfill(path=path, headers={"Access-Control-Allow-Origin": "*"})
        else:
            route.abort()

    page = browser.new_page(viewport=SCREEN)
    page.route("**/*", serve)
    page.add_init_script("localStorage.sawSplash = 'true'; localStorage.walkthrough_completed = 'true'")
    west, south, east, north = shapely.total_bounds(shapes)
    page.goto(f"http://{HOST}/index.html#background=none&map=18/{(south + north) / 2}/{(west + east) / 2}")
    page.wait_for_selector(".surface", state="attached")
    page.wait_for_timeout(3000)
    page.evaluate("document.querySelectorAll('.shaded').forEach((dialog) => dialog.remove())")
    page.evaluate(ADD, [shapely.get_coordinates(shape)[:-1].tolist() for shape in shapes])
    fit = f"void context.map().extent(iD.geoExtent([{west}, {south}], [{east}, {north}]))"
    witnesses = {"pan": "String(context.map().center())", "draw": "context.history().difference().length()"}
    for gesture, witness in witnesses.items():
        page.evaluate(fit)
        if gesture == "draw":
            page.keyboard.press("3")
        page.wait_for_timeout(3000)
        assert page.locator("path.area.stroke").count() >= len(shapes)
        before = page.evaluate(witness)
        theirs = rate(frames(page, ".main-map", gesture))
        assert page.evaluate(witness) != before
        table.row(f"iD, frames a second: {gesture}", theirs, "{:.0f}")
        table.row("  Trainathon against it", ours[gesture] / theirs, "{:.1f}x")
    compressed = sum(len(gzip.compress(path.read_bytes())) for path in served)
    table.row("iD, first load with gzip, KB", compressed / 1000, "{:.0f}")
    table.row("  against Trainathon's, with its 2,000 shapes", compressed / size, "{:.1f}x")
