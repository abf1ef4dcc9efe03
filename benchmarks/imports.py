"""Importing rasters and OpenStreetMap data, and making tasks, each beside a bare tool that does the least.

make bench NAME=imports
"""

import filecmp
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import rasterio

from benchmarks import osm_import, task_making
from benchmarks.parts import run_parts
from benchmarks.scenes import Cost, timed
from benchmarks.table import Table
from tests.hubs import Hub


def write_mosaic(source: Path, target: Path, megapixels: int, dtype: str = "uint8") -> Path:
    """Real pixels, repeated, in the plain strips that photogrammetry programs write."""
    with rasterio.open(source) as file:
        pixels, side = (
            file.read([1, 2, 3], window=((1000, 3000), (1000, 3000))),
            round(megapixels**0.5 * 1000),
        )
        profile = {"crs": file.crs, "transform": file.transform, "width": side, "height": side}
    if dtype != "uint8":
        pixels = pixels.astype(dtype) * 8 + np.random.default_rng(0).integers(0, 8, pixels.shape, dtype)
    strip = np.tile(pixels, side // 2000 + 1)[:, :, :side]
    with rasterio.open(target, "w", "GTiff", count=3, dtype=dtype, bigtiff="YES", **profile) as file:
        for top in range(0, side, 250):
            rows = strip[:, top % 2000 :][:, : min(250, side - top)]
            file.write(rows, window=((top, top + rows.shape[1]), (0, side)))
    return target


def rasters(table: Table, shared: Path, folder: Path) -> None:
    hub, town = Hub(folder), shared / "data/banepa/town.tif"
    hub.run("user", "create", "first", "--role", "organiser")

    def create(slug: str, image: Path) -> Cost:
        return timed(hub, "project", "create", slug, "--recipe", "buildings", "--imagery", image)

    costs = {}
    for megapixels, dtype in [(80, "uint8"), (800, "uint8"), (200, "uint16")]:
        image, cog = write_mosaic(town, folder / "plain.tif", megapixels, dtype), folder / "cog.tif"
        started = time.perf_counter()
        subprocess.run(
            [Path(sys.executable).with_name("rio"), "cogeo", "create", "-q", image, cog], check=True
        )
        bare, cost = time.perf_counter() - started, create(f"plain-{megapixels}", image)
        size = f"{image.stat().st_size / 1e9:.1f} GB of {dtype}"
        name = f"{size}: {cost.seconds:.1f} s, against rio cogeo's {bare:.1f}"
        table.row(name, cost.seconds / bare, "{:.2f}x", 1.3)
        costs[megapixels] = cost
    small, large = costs[80], costs[800]
    table.row("Time for ten times the pixels", large.seconds / small.seconds, "{:.1f}x")
    table.row(f"Peak memory for them ({large.peak_gb:.2f} GB)", large.peak_gb / small.peak_gb, "{:.2f}x")
    table.row(f"A COG of {cog.stat().st_size / 1e9:.1f} GB", create("cog", cog).seconds, "{:.1f} s")
    copies = sum(filecmp.cmp(cog, each, shallow=False) for each in folder.glob("**/imagery/*/*.tif"))
    table.row("  COGs that were encoded again", 1 - copies, "{:.0f}", 0)


if __name__ == "__main__":
    run_parts(__doc__, {"rasters": rasters, "osm": osm_import.measure, "tasks": task_making.measure})
