"""The pages, endpoints and commands of the loop, on a small project and on a very large one.

make bench NAME=loop
"""

import json
import statistics
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from pathlib import Path

import numpy as np
import rasterio
import requests
import shapely

from benchmarks.scenes import timed
from benchmarks.table import Table
from tests.hubs import Hub

ROUNDS = 15
TASK_DEGREES = 360 / 2**19
ROOFS_PER_SIDE = 5
# Tasks along the side of each project, and along the side of its labelled corner.
SIZES = {"small": (8, 4), "large": (316, 64)}


def write_scene(folder: Path, side: int, labelled: int) -> None:
    """Plain grey imagery near the equator, with a grid of roofs in one corner."""
    pixels = side * 40
    grid = rasterio.transform.from_bounds(0, 0, side * TASK_DEGREES, side * TASK_DEGREES, pixels, pixels)
    profile = {"width": pixels, "height": pixels, "count": 1, "dtype": "uint8", "crs": "EPSG:4326"}
    with rasterio.open(
        folder / "image.tif", "w", "COG", transform=grid, compress="DEFLATE", **profile
    ) as file:
        file.write(np.full((1, pixels, pixels), 128, np.uint8))
    (folder / "complete.geojson").write_text(
        shapely.to_geojson(shapely.box(0, 0, *[labelled * TASK_DEGREES] * 2))
    )
    features = [
        f'{{"type":"Feature","properties":{{}},"geometry":{geometry}}}'
        for geometry in shapely.to_geojson(roofs(0, 0, labelled * ROOFS_PER_SIDE))
    ]
    (folder / "labels.geojson").write_text(
        f'{{"type":"FeatureCollection","features":[{",".join(features)}]}}'
    )


def roofs(west: float, south: float, count: int) -> np.ndarray:
    step = TASK_DEGREES / ROOFS_PER_SIDE
    x, y = (np.indices((count, count)).reshape(2, -1) + 0.2) * step + [[west], [south]]
    return shapely.box(x, y, x + 0.6 * step, y + 0.6 * step)


def measure(folder: Path, side: int, labelled: int) -> dict[str, float]:
    """Milliseconds: the median of several requests, or one run of a command."""
    folder.mkdir()
    write_scene(folder, side, labelled)
    # With no weights nothing trains, so this times the hub alone.
    hub, times = Hub(folder, TRAINATHON_ENCODER=str(folder), TRAINATHON_TRACER=str(folder)), defaultdict(list)
    mapper, validator = hub.session("mapper", "mapper"), hub.session("validator", "organiser")
    for name, arguments in {
        "--help": "",
        "project create": "p --recipe buildings --imagery image.tif --policy review",
        "labels import": "p labels.geojson --complete-in complete.geojson",
        "labels export": "p --out out.geojson",
        "status": "p --json",
    }.items():
        times[f"trainathon {name}"].append(timed(hub, *name.split(), *arguments.split()).seconds)
    link = hub.run("user", "link", "validator").splitlines()[-1]

    def clock(
        name: str, call: Callable[..., requests.Response], path: str, **options: object
    ) -> requests.Response:
        started = time.perf_counter()
        reply = call(hub.url + path, **options)
        times[name].append(time.perf_counter() - started)
        reply.raise_for_status()
        return reply

    with hub.serving("serve"):
        browser, root = requests.Session(), "/api/projects/p"
        browser.get(hub.url + link)
        browser.post(hub.url + link, {"csrfmiddlewaretoken": browser.cookies["csrftoken"]})
        tiles = validator.get(f"{hub.url}{root}/").json()["imagery"]["tiles"]
        for number in range(ROUNDS):
            given = clock("Claim a task", mapper.post, f"{root}/claim/").json()
            lease, ground = given["lease"]["url"], shapely.geometry.shape(given["task"]["geometry"])
            shapes = [each for each in roofs(*ground.bounds[:2], ROOFS_PER_SIDE) if ground.intersects(each)]
            labels = [{"geometry": json.loads(each)} for each in shapely.to_geojson(shapes)]
            clock("Renew a lease", mapper.post, f"{lease}renew/")
            clock("Submit 25 outlines", mapper.post, f"{lease}submit/", json={"labels": labels})
            given = clock(
                "Claim a review", validator.post, f"{root}/claim/", json={"purpose": "review"}
            ).json()
            clock("Accept", validator.post, given["lease"]["url"] + "review/", json={"verdict": "accept"})
            for name in ("A new tile", "A cached tile"):
                clock(name, mapper.get, tiles.format(z=20, x=2**19 + number, y=2**19 - 1))
            for name, page in {"list": "/", "project": "/projects/p/", "model": "/projects/p/model/"}.items():
                clock(f"The {name} page", browser.get, page)
            if number < 3:
                etag = clock("The task map", mapper.get, f"{root}/tasks/").headers["ETag"]
                clock(
                    "The task map, unchanged", mapper.get, f"{root}/tasks/", headers={"If-None-Match": etag}
                )
    return {name: 1000 * statistics.median(seconds) for name, seconds in times.items()}


def main() -> None:
    table = Table()
    with tempfile.TemporaryDirectory() as folder:
        for name, (side, labelled) in SIZES.items():
            figures = measure(Path(folder, name), side, labelled)
            print(f"About {side**2:,} tasks and {(labelled * ROOFS_PER_SIDE) ** 2:,} labels, in milliseconds")
            for what, milliseconds in figures.items():
                targets = (
                    (300, 100) if "page" in what else (2000, 500) if what.endswith(("help", "status")) else ()
                )
                table.row(f"  {what}", milliseconds, "{:,.0f}", *targets)
    sys.exit(table.exit_message())


if __name__ == "__main__":
    main()
