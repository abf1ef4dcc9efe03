"""Importing OpenStreetMap extracts, beside a bare pyosmium pass that builds the same geometries.

Each run is a process of its own, whose clock starts once Python has loaded its libraries and the database is
made. The bare pass makes a shapely geometry of each building, and keeps none. The import also reads tags,
checks validity, tests against the project's area, and stores and indexes rows in SQLite until they are
committed. The projects have an area but no imagery or tasks.
"""

import json
import math
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import osmium
import psutil
import shapely

from benchmarks.table import Table

WORLD = (-170, -80, 170, 80)
WEST, SOUTH, PLOT = 85, 27, 0.0002


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float
    count: int


def measure(table: Table, shared: Path, folder: Path) -> None:
    monaco = shared / "data/osm/monaco.osm.pbf"
    towns = [write_towns(folder / f"towns{n}.osm.pbf", monaco, n) for n in (20, 200)]
    roofs = [write_roofs(folder / f"roofs{n}.osm.pbf", n) for n in (50_000, 500_000)]
    corner = (WEST, SOUTH, WEST + 70 * PLOT, SOUTH + 70 * PLOT)
    for name, files, recipe, area in [
        ("200 Monacos, all buildings kept", towns, "buildings", WORLD),
        ("200 Monacos, all roads kept", towns, "roads", WORLD),
        ("500,000 boxes, 1% kept", roofs, "buildings", corner),
        ("500,000 boxes, all kept", roofs, "buildings", WORLD),
    ]:
        # The better of two runs each, taken in turn.
        rounds = [[_run(folder, way, files[1], recipe, area) for way in ("bare", "import")] for _ in range(2)]
        bare, large = (min(each, key=lambda cost: cost.seconds) for each in zip(*rounds, strict=True))
        small = _run(folder, "import", files[0], recipe, area)
        if area == WORLD and not math.isclose(large.count, bare.count, rel_tol=0.01):
            raise RuntimeError(
                f"{name}: the import has {large.count} shapes, and the bare pass {bare.count}."
            )
        table.row(f"OSM import against a bare pass: {name}", large.seconds / bare.seconds, "{:.2f}x", 2, 1.2)
        table.row(f"  seconds, for {large.count:,} footprints", large.seconds, "{:.1f}")
        table.row("  time against a tenth of the input", large.seconds / small.seconds, "{:.1f}x", 13)
        table.row(
            f"  peak memory against a tenth's {small.megabytes:.0f} MB",
            large.megabytes / small.megabytes,
            "{:.2f}x",
            1.25,
        )


def _add(writer: osmium.SimpleWriter, text: str) -> None:
    data = text.encode()
    osmium.apply(osmium.io.FileBuffer(data, "opl"), writer)


def write_towns(path: Path, source: Path, copies: int) -> Path:
    """Copies of a real extract, whole degrees apart. Control codes stand for what differs."""
    with osmium.SimpleWriter(osmium.io.File(str(path) + ".opl", "opl,add_metadata=false")) as writer:
        osmium.apply(source, writer)
    text = Path(f"{path}.opl").read_text("utf-8")
    ranks = {name: f"{name[0]}\1{rank:05}" for rank, name in enumerate(re.findall(r"(?m)^\w+", text))}
    names = r"(?m)(^|(?<= [NM])|(?<=,))[nwr][0-9]+\b(?!=)"
    text = re.sub(names, lambda name: ranks.get(name[0], f"{name[0][0]}\1{99_999}"), text)
    lines = re.sub(r" x7(\S*) y43", " x\2\\1 y\3", text).splitlines(keepends=True)
    with osmium.SimpleWriter(path) as writer:
        for kind in "nwr":
            part = "".join(line for line in lines if line[0] == kind)
            for copy in range(1, copies + 1):
                _add(
                    writer,
                    part.replace("\1", str(copy))
                    .replace("\2", str(copy % 50))
                    .replace("\3", str(copy // 50)),
                )
    return path


def write_roofs(path: Path, count: int, more: str = "") -> Path:
    """Nothing but buildings of four corners, which are the cheapest to read and cost as much to store."""
    side, dice = math.isqrt(count), np.random.default_rng(0)
    plan = np.array([(0.1, 0.1), (0.6, 0.1), (0.6, 0.6), (0.1, 0.6)])
    with osmium.SimpleWriter(path) as writer:
        for row in range(side):
            plots = np.column_stack([np.arange(side), np.full(side, row)])[:, None]
            corners = (WEST, SOUTH) + PLOT * (plots + plan + dice.uniform(0, 0.2, (side, 4, 2)))
            numbered = enumerate(corners.reshape(-1, 2).tolist(), 4 * side * row + 4)
            _add(writer, "".join(f"n{n} x{x:.7f} y{y:.7f}\n" for n, (x, y) in numbered))
        for row in range(side):
            firsts = range(4 * side * row + 4, 4 * side * (row + 1) + 4, 4)
            _add(
                writer,
                "".join(f"w{n} Tbuilding=yes{more} Nn{n},n{n + 1},n{n + 2},n{n + 3},n{n}\n" for n in firsts),
            )
    return path


def _run(folder: Path, *arguments: object) -> Cost:
    with tempfile.TemporaryDirectory(dir=folder) as data:
        settings = {
            "TRAINATHON_DATA_DIR": data,
            "DJANGO_SETTINGS_MODULE": "hub.site.settings",
            "DATABASE_URL": "",
        }
        command = [sys.executable, "-m", __name__, json.dumps(arguments, default=str)]
        root, peak = Path(__file__).parents[1], 0
        with psutil.Popen(command, env=os.environ | settings, cwd=root, stdout=subprocess.PIPE) as child:
            while child.status() != psutil.STATUS_ZOMBIE:
                peak = max(peak, child.memory_info().rss)
                time.sleep(0.02)
            seconds, count = json.load(child.stdout)
    return Cost(seconds, peak / 1e6, count)


def bare_pass(path: Path, recipe: str) -> tuple[float, int]:
    started, count, factory = time.perf_counter(), 0, osmium.geom.WKBFactory()
    if recipe == "roads":
        tagged, kind, make = osmium.filter.KeyFilter("highway"), osmium.osm.WAY, factory.create_linestring
        source = osmium.FileProcessor(path).with_locations()
    else:
        tagged, kind, make = osmium.filter.KeyFilter("building"), osmium.osm.AREA, factory.create_multipolygon
        source = osmium.FileProcessor(path).with_areas(tagged)
    for item in source.with_filter(osmium.filter.EntityFilter(kind)).with_filter(tagged):
        try:
            shapely.from_wkb(make(item))
            count += 1
        except (RuntimeError, osmium.InvalidLocationError):
            continue
    return time.perf_counter() - started, count


def whole_import(path: Path, recipe: str, area: list[float]) -> tuple[float, int]:
    import django

    django.setup()
    from django.conf import settings

    from hub.commands import migrate
    from hub.footprints.importing import import_footprints
    from hub.progress import silent
    from hub.projects.models import Project
    from hub.recipes.recipe import recipe_source

    migrate()
    fields = {"recipe_source": recipe_source(recipe), "area_km2": 1}
    # A first, small import loads the libraries.
    first = Project.objects.create(slug="first", area=shapely.box(*WORLD), **fields)
    import_footprints(first, write_roofs(settings.DATA_DIR / "first.osm.pbf", 9, ",highway=path"), silent)
    project = Project.objects.create(slug="osm", area=shapely.box(*area), **fields)
    started = time.perf_counter()
    import_footprints(project, path, silent)
    return time.perf_counter() - started, project.footprints.count()


if __name__ == "__main__":
    way, file, recipe, area = json.loads(sys.argv[1])
    print(
        json.dumps(bare_pass(Path(file), recipe) if way == "bare" else whole_import(Path(file), recipe, area))
    )
