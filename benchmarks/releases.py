"""How long a release takes to build and how much memory, and how fast its items are searched.

make bench NAME=releases
"""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

import rasterio
import shapely
from rasterio.warp import transform_bounds
from shapely.affinity import translate

from benchmarks import searches
from benchmarks.scenes import Cost, area_in, shapes_in, timed
from benchmarks.table import Table
from tests.hubs import Hub

# Peak memory varies by a few percent from one run to the next.
SAME_MEMORY = 1.1


def geojson(path: Path, shapes: list[shapely.Geometry]) -> Path:
    features = [{"type": "Feature", "geometry": each.__geo_interface__, "properties": {}} for each in shapes]
    path.write_text(json.dumps({"type": "FeatureCollection", "features": features}))
    return path


def towns(scene: Path, folder: Path, copies: int) -> list[shapely.Geometry]:
    """Writes copies of the town in a row, and gives their boxes."""
    folder.mkdir()
    boxes = []
    for copy in range(copies):
        with rasterio.open(
            shutil.copyfile(scene / "town.tif", folder / f"{copy}.tif"), "r+", IGNORE_COG_LAYOUT_BREAK="YES"
        ) as raster:
            raster.transform *= rasterio.Affine.translation(copy * raster.width, 0)
            boxes.append(shapely.box(*transform_bounds(raster.crs, "EPSG:4326", *raster.bounds)))
    return boxes


def roofs_over(scene: Path, area: shapely.Geometry) -> list[shapely.Geometry]:
    """The town has no labels of its own, so those of the dense training area are repeated all over it."""
    train = area_in(scene / "train.geojson")
    roofs = [each for each in shapes_in(scene / "labels.geojson") if train.contains(each)]
    (west, south, east, north), (x, y, right, top) = area.bounds, train.bounds
    steps = [
        (west - x + column * (right - x), south - y + row * (top - y))
        for column in range(int((east - west) / (right - x)) + 1)
        for row in range(int((north - south) / (top - y)) + 1)
    ]
    return [moved for step in steps for roof in roofs if area.contains(moved := translate(roof, *step))]


def build(scene: Path, folder: Path, copies: int) -> tuple[Cost, Cost, str]:
    """Of the first release, and of the next, which is compared with it."""
    folder.mkdir()
    hub, area = Hub(folder), shapely.union_all(towns(scene, folder / "imagery", copies)).envelope
    hub.run(
        "project", "create", "town", "--recipe", "buildings", "--imagery", "imagery", "--license", "CC-BY-4.0"
    )
    hub.run("labels", "import", "town", scene / "labels.geojson", "--complete-in", scene / "start.geojson")
    hub.run("train", "town")
    roofs, complete = (
        geojson(folder / "roofs.geojson", roofs_over(scene, area)),
        geojson(folder / "all.geojson", [area]),
    )
    hub.run("labels", "import", "town", roofs, "--complete-in", complete)
    first, later = (timed(hub, "publish", "town", "--public") for _ in range(2))
    (line,) = [each for each in (folder / "command.log").read_text().splitlines() if "Published" in each]
    return first, later, line.split(": ")[1].split(", and")[0]


def builds(table: Table, scene: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        first, small, holdings = build(scene, Path(name, "one"), 1)
        table.row(f"First release of town.tif: {holdings}", first.seconds, "{:.1f} s", 60, 20)
        table.row("  the next", small.seconds, "{:.1f} s", 60, 20)
        table.row("  its peak memory", small.peak_gb, "{:.2f} GB")
        _, large, holdings = build(scene, Path(name, "ten"), 10)
        table.row(f"Ten towns: {holdings}", large.seconds, "{:.0f} s")
        table.row("  peak memory, against one town", large.peak_gb / small.peak_gb, "{:.2f}x", SAME_MEMORY)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    parser.add_argument("--only", choices=["builds", "searches"])
    options, table = parser.parse_args(), Table()
    if options.only != "searches":
        builds(table, options.shared.resolve() / "data/banepa")
    if options.only != "builds":
        searches.measure(table)
    sys.exit(table.exit_message())


if __name__ == "__main__":
    main()
