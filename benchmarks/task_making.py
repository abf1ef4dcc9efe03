"""Making 100,000 tasks. `imports` calls `measure`, which runs each case in a process of its own."""

import json
import os
import subprocess
import sys
import threading
import time
from pathlib import Path

import numpy as np
import psutil
import shapely

from benchmarks.table import Table
from hub.geo.plane import WORLD, to_lonlat

MIDDLE = np.array([9_520_000, 3_200_000])
# The recipe's tasks are tiles of this zoom there.
SIDE = WORLD / 2**19
# Each case's recipe, its number of tasks, and whether its area is ragged.
CASES = {
    "small-box": ("buildings", 10_000, False),
    "box": ("buildings", 100_000, False),
    "small": ("buildings", 10_000, True),
    "ragged": ("buildings", 100_000, True),
    "grades": ("roof", 100_000, True),
    "huge": ("buildings", 520_000, True),
}


def measure(table: Table, shared: Path, folder: Path) -> None:
    environment = os.environ | {"TRAINATHON_DATA_DIR": str(folder / "task-making")}

    def run(*arguments: str) -> dict[str, float]:
        command = [sys.executable, "-m", "benchmarks.task_making", *arguments]
        return json.loads(subprocess.check_output(command, env=environment).splitlines()[-1])

    run("set-up", str(shared / "data/rasters/rgba_15cm_utm.tif"))
    small_box, box, small, ragged, grades, huge = (run(name) for name in CASES)
    for name, case in [("a box", box), ("a ragged area", ragged), ("a ragged area, to grade", grades)]:
        table.row(f"Making {case['tasks']:,} tasks in {name}, s", case["seconds"], "{:.1f}", 10)
    for name, case, tenth in [("box", box, small_box), ("ragged area", ragged, small)]:
        table.row(
            f"Time for the {name}, against a tenth of it", case["seconds"] / tenth["seconds"], "{:.1f}x"
        )
        memory = f"Peak memory for the {name} ({case['peak'] / 1e6:.0f} MB), against a tenth"
        table.row(memory, case["peak"] / tenth["peak"], "{:.2f}x")
    table.row("Previewing the ragged area's tasks, s", ragged["preview"], "{:.1f}")
    table.row("Refusing an area just past the limit, s", huge["refusal"], "{:.2f}", 1)


def area_of(tasks: int, is_ragged: bool) -> shapely.Geometry:
    """A ragged one is like a district on a coast: it has bays at every scale, lakes, and a corner a task."""
    if not is_ragged:
        return to_lonlat(shapely.Point(MIDDLE).buffer(SIDE * tasks**0.5 / 2, cap_style="square"))
    dice, corners = np.random.default_rng(0), tasks
    waves = np.arange(corners // 2 + 1)
    heights = np.where(waves > 2, 1 / np.maximum(waves, 1) ** 1.3, 0) * np.exp(
        2j * np.pi * dice.random(len(waves))
    )
    radii = np.exp(0.25 * corners * np.fft.irfft(heights, corners))
    ring = radii * np.exp(2j * np.pi * np.arange(corners) / corners)
    lakes = shapely.buffer(shapely.points(dice.uniform(-0.7, 0.7, (tasks // 500, 2))), tasks**-0.5 * 3)
    shape = shapely.Polygon(np.column_stack([ring.real, ring.imag])) - shapely.union_all(lakes)
    scale = SIDE * (tasks / shape.area) ** 0.5
    return to_lonlat(shapely.transform(shape, lambda xy: MIDDLE + xy * scale))


def set_up(image: Path) -> dict[str, float]:
    """Planning reads only where a layer has data, so a small one is said to cover the whole region."""
    from django.core.management import call_command

    from hub.imagery.importing import import_imagery
    from hub.progress import silent
    from hub.projects.lifecycle import setting_up

    call_command("migrate", verbosity=0)
    for name, (recipe, _, _) in CASES.items():
        with setting_up(name=name, recipe=recipe) as project:
            import_imagery(project, [image], silent)
            project.layers.update(coverage=area_of(10_000_000, is_ragged=False))
    return {}


def watch_memory() -> list[int]:
    """The system's own figure for the peak would include that of the process that started this one."""
    process = psutil.Process()
    sizes = [process.memory_info().rss]

    def watch() -> None:
        while True:
            time.sleep(0.02)
            sizes.append(process.memory_info().rss)

    threading.Thread(target=watch, daemon=True).start()
    return sizes


def make(name: str) -> dict[str, float]:
    from hub.errors import HubError
    from hub.projects.models import Project
    from labeling.tasks.planning import make_tasks
    from labeling.tasks.preview import preview

    project = Project.objects.get(slug=name)
    _, tasks, is_ragged = CASES[name]
    area = area_of(tasks, is_ragged)
    if name == "grades":  # Its tasks are twice as wide.
        area = shapely.affinity.scale(area, 2, 2)
    sizes, started = watch_memory(), time.perf_counter()
    try:
        count = make_tasks(project, area)
    except HubError:
        return {"refusal": time.perf_counter() - started}
    made, peak = time.perf_counter(), max(sizes)
    assert project.tasks.count() == count >= tasks
    json.dumps(preview(project, area).for_map())
    return {"tasks": count, "seconds": made - started, "peak": peak, "preview": time.perf_counter() - made}


if __name__ == "__main__":
    import django

    os.environ["DJANGO_SETTINGS_MODULE"] = "hub.site.settings"
    django.setup()
    print(json.dumps(set_up(Path(sys.argv[2])) if sys.argv[1] == "set-up" else make(sys.argv[1])))
