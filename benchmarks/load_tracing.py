"""How many people can use click to trace at once: on ground that is ready, and on new ground."""

import argparse
import random
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import requests

from benchmarks.load_browser import signed_in
from benchmarks.load_ground import Roofs
from benchmarks.load_room import LIMIT_MS, TASK_SECONDS
from benchmarks.load_running import stocked_hub
from benchmarks.table import Table
from tests.hubs import wait_for

CROWDS = (8, 16, 24, 32, 48, 64, 96, 128)
# A task of thirty roofs in a minute.
CLICK_SECONDS, ROUND_SECONDS = 2, 8
# Enough that what the hub gets ready ahead, while the first one waits, counts for little.
NEW_TASKS = 16


def measure(table: Table, shared: Path, folder: Path, options: argparse.Namespace) -> None:
    roofs = Roofs(shared)
    with stocked_hub(folder, "room", shared=shared, tasks=500, volunteers=120, model="untaught") as (
        hub,
        stock,
    ):
        cookies, ready, moments = iter(stock["volunteers"]), [], []
        while len(ready) <= NEW_TASKS:
            headers = signed_in(next(cookies))
            given = requests.post(f"{hub.url}/api/projects/room/claim/", headers=headers, timeout=60).json()
            if not given["task"]["blind"] and len(found := roofs.of(given)):
                url, spots = (
                    f"{hub.url}{given['lease']['url']}trace/",
                    [roof.point_on_surface().coords[0] for roof in found],
                )
                _click(url, headers, None)
                for spot in spots:
                    wait_for(lambda: _click(url, headers, spot), seconds=300)  # noqa: B023
                ready += [[(url, headers, spot) for spot in spots]]
                moments.append(time.monotonic())
        # The first task also waited for the encoder to load.
        seconds = (moments[-1] - moments[0]) / NEW_TASKS
        table.row("Getting a new task ready and clicking each of its roofs, s", seconds, "{:.1f}")
        table.row(
            "People who can trace at once on new ground, a task a minute each",
            TASK_SECONDS // seconds,
            "{:.0f}",
        )
        carried, clicks = 0, [click for task in ready for click in task]
        for crowd in CROWDS:
            p95 = _round(crowd, clicks)
            table.row(f"  p95 of a click among {crowd} people, ms", p95, "{:.0f}")
            if p95 >= LIMIT_MS:
                break
            carried = crowd
        table.row(f"People who can trace at once on ready ground, p95 under {LIMIT_MS} ms", carried, "{:,}")


def _click(url: str, headers: dict[str, str], spot: list[float] | None) -> bool:
    """Whether the hub was ready. With no spot, it is only asked to get ready."""
    reply = requests.post(url, json={"clicks": [{"at": spot}] if spot else []}, headers=headers, timeout=60)
    if not reply.ok and reply.json()["code"] != "getting_ready":
        raise RuntimeError(f"The hub did not trace: {reply.status_code} {reply.text}")
    return reply.ok


def _round(crowd: int, clicks: list[tuple[str, dict[str, str], list[float]]]) -> float:
    """The p95 in ms. Clicks come at random moments, whether or not the earlier ones have their answers."""
    began = time.monotonic()

    def wait_of(moment: float) -> float:
        time.sleep(max(0, began + moment - time.monotonic()))
        click = random.choice(clicks)
        wait_for(lambda: _click(*click))
        return time.monotonic() - began - moment

    moments = sorted(random.uniform(0, ROUND_SECONDS) for _ in range(crowd * ROUND_SECONDS // CLICK_SECONDS))
    with ThreadPoolExecutor(crowd) as people:
        return 1000 * float(np.percentile(list(people.map(wait_of, moments)), 95))
