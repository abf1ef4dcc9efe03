"""A claim and the project page in a very large project, against a small one on the same hub."""

import argparse
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
import requests

from benchmarks.load_browser import signed_in
from benchmarks.load_running import stocked_hub
from benchmarks.table import Table

# Tasks along each side of a square. Half of them are accepted, with twenty labels each.
SIDES = {"small": 32, "large": 317}
PEOPLE, WARM_UP = 450, 50


def compare(table: Table, shared: Path, folder: Path, options: argparse.Namespace) -> None:
    """One request at a time, to each project in turn, so that both meet the same machine."""
    seconds = defaultdict(list)
    with (
        stocked_hub(
            folder, "sizes", options.sizes_on_postgis, shared=shared, sides=SIDES, volunteers=PEOPLE
        ) as (hub, stock),
        requests.Session() as browser,
    ):
        for number, cookie in enumerate(stock["volunteers"]):
            headers = signed_in(cookie)
            for name, method, path in [
                ("claim", "POST", "/api/projects/{}/claim/"),
                ("project page", "GET", "/projects/{}/"),
            ]:
                for slug in list(SIDES)[:: (-1) ** number]:
                    started = time.perf_counter()
                    reply = browser.request(method, hub.url + path.format(slug), headers=headers, timeout=60)
                    seconds[name, slug].append(time.perf_counter() - started)
                    assert reply.status_code == 200, reply.text
    for name in ("claim", "project page"):
        p95 = {slug: 1000 * np.percentile(seconds[name, slug][WARM_UP:], 95) for slug in SIDES}
        for slug, size in stock["projects"].items():
            table.row(
                f"p95 of {name}, {size['tasks']:,} tasks and {size['labels']:,} labels, ms",
                p95[slug],
                "{:.1f}",
            )
        table.row(f"  The first {name} in the large project, ms", 1000 * seconds[name, "large"][0], "{:.0f}")
        table.row(f"p95 of {name}, large against small", p95["large"] / p95["small"], "{:.2f}x", 2, 1.2)
