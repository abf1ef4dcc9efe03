"""A room of volunteers, with their validators, the projector and a few project pages."""

import argparse
import math
import threading
from pathlib import Path

import numpy as np
import requests

from benchmarks.load_running import Samples, stocked_hub, swarm
from benchmarks.table import Table

TASK_SECONDS, LIMIT_MS = 60, 200
# People arrive all through the first minute, and each first has a task to submit a minute later.
WARM_UP = 70
VOLUNTEERS_PER_VALIDATOR, PROJECT_PAGES = 20, 4
API = ["claim", "start", "renew", "submit", "review claim", "review start", "review", "tile"]
PAGES = ["projector", "project page", "task map"]


def room(table: Table, shared: Path, folder: Path, options: argparse.Namespace) -> None:
    title, counts = "Embedded", options.volunteers
    carried = _most(table, shared, folder, options, title, counts)
    table.row(f"Volunteers at a p95 under {LIMIT_MS} ms, with no errors", carried, "{:,}", 500, 1500)


def training(table: Table, shared: Path, folder: Path, options: argparse.Namespace) -> None:
    carried = _most(table, shared, folder, options, "Training", options.while_training, learns=True)
    table.row("The same while a model trains", carried, "{:,}", 200, 1000)


def on_postgis(table: Table, shared: Path, folder: Path, options: argparse.Namespace) -> None:
    carried = _most(table, shared, folder, options, "PostGIS", options.on_postgis, on_postgis=True)
    table.row("The same on PostGIS, with no model", carried, "{:,}")


def _most(
    table: Table,
    shared: Path,
    folder: Path,
    options: argparse.Namespace,
    title: str,
    counts: list[int],
    **kind: bool,
) -> int:
    """The first of these crowds, from the largest down, that a new hub carries. 0 if it carries none."""
    for count in sorted(counts, reverse=True):
        print(f"{title}: {count:,} volunteers, {options.tiles} tiles, {options.seconds} s", flush=True)
        samples, busy = _run(shared, folder / str(count), options, count, **kind)
        if _report(table, samples, count, options.seconds, busy):
            return count
    return 0


def _run(
    shared: Path,
    folder: Path,
    options: argparse.Namespace,
    count: int,
    learns: bool = False,
    on_postgis: bool = False,
) -> tuple[Samples, list[bool]]:
    """Also gives, for each look during the measurement, whether a model was training."""
    # Everyone holds two tasks, and the queue must not run out.
    tasks = round(count * (2.5 + (WARM_UP + options.seconds) / TASK_SECONDS)) + 100
    people = {
        "volunteers": count,
        "validators": math.ceil(count / VOLUNTEERS_PER_VALIDATOR),
        "pages": PROJECT_PAGES,
    }
    model = "real" if learns else "stocked"
    with stocked_hub(
        folder, "room", on_postgis, shared=shared, tasks=tasks, model=model, tiles=options.tiles, **people
    ) as (hub, stock):
        crowd = {"Volunteer": count, "Validator": people["validators"], "Watcher": 1 + PROJECT_PAGES}
        busy, ended = list[bool](), threading.Event()

        def look() -> None:
            ended.wait(WARM_UP)
            while learns and not ended.wait(5):
                jobs = requests.get(
                    f"{hub.url}/api/projects/room/jobs/", headers={"Cookie": stock["watchers"][0]}, timeout=60
                ).json()
                busy.append(any(job["kind"] == "train" and job["state"] == "running" for job in jobs))

        threading.Thread(target=look, daemon=True).start()
        try:
            return swarm(hub.url, folder, crowd, WARM_UP, options.seconds, shared=shared, **stock), busy
        finally:
            ended.set()


def _report(table: Table, samples: Samples, count: int, seconds: int, busy: list[bool]) -> bool:
    """Whether every endpoint of the API was quick enough by itself, and the room kept its pace."""
    for name in API + PAGES:
        table.row(
            f"  p95 of {name} ({len(samples.milliseconds.get(name, ())):,} requests), ms",
            samples.p95(name),
            "{:.0f}",
        )
    table.row("  p95 of all requests, ms", samples.p95(*API, *PAGES), "{:.0f}")
    table.row("  Errors", len(samples.noted("errors")), "{:,}")
    shapes, suggested = samples.noted("shapes"), samples.noted("suggested")
    pace = len(shapes) / (count * seconds / TASK_SECONDS)
    table.row(f"  Tasks finished ({len(shapes):,}), against one a minute each", pace, "{:.0%}")
    table.row("  Shapes in a submission, mean", float(np.mean(shapes)) if shapes else None, "{:.0f}")
    if busy:
        table.row("  Share of the time that a model was training", float(np.mean(busy)), "{:.0%}")
        table.row(
            "  Share of the train tasks that had suggestions", float(np.mean(suggested or [0])), "{:.1%}"
        )
    is_quick = all((samples.p95(name) or 0) < LIMIT_MS for name in API)
    return is_quick and not samples.noted("errors") and pace > 0.9
