"""STAC searches over 100,000 items, on a served hub: make bench NAME=searches"""

import argparse
import contextlib
import os
import random
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import psutil
import requests
import shapely

from benchmarks import pgstac
from benchmarks.shelf import Place, places
from benchmarks.table import Table
from tests.hubs import Hub
from tests.services import PostGIS

DATABASES = ("SQLite", "PostGIS")
Query = dict[str, Any]


def small_box(place: Place, dice: random.Random) -> list[float]:
    return list(place.spot(dice).buffer(0.001).bounds)


def large_shape(place: Place, dice: random.Random) -> shapely.Polygon:
    """Like a district: its ragged edge runs through the release."""
    west, _, east, _ = place.bounds
    radii = [(east - west) * dice.uniform(0.4, 0.5) for _ in range(100)]
    corners = radii * np.exp(2j * np.pi * np.arange(100) / 100) + complex(*place.spot(dice).coords[0])
    return shapely.Polygon(np.column_stack([corners.real, corners.imag]))


def some_ids(place: Place, dice: random.Random) -> list[str]:
    return [place.item("labels", dice.randrange(place.chips)) for _ in range(20)]


NEWEST = [{"field": "properties.datetime", "direction": "desc"}]
KINDS: dict[str, Callable[[Place, random.Random], Query]] = {
    "everything": lambda place, dice: {},
    "collections": lambda place, dice: {"collections": [f"{place.name}_labels", f"{place.name}_source"]},
    "ids": lambda place, dice: {"ids": some_ids(place, dice)},
    "small bbox": lambda place, dice: {"bbox": small_box(place, dice)},
    "large bbox": lambda place, dice: {"bbox": list(large_shape(place, dice).bounds)},
    "point": lambda place, dice: {"intersects": place.spot(dice).__geo_interface__},
    "large polygon": lambda place, dice: {"intersects": large_shape(place, dice).__geo_interface__},
    "datetime": lambda place, dice: {"datetime": f"{place.captured_at.isoformat()}/.."},
    "sort": lambda place, dice: {"sortby": NEWEST},
    "sort, bbox and fields": lambda place, dice: {
        "sortby": [*NEWEST, {"field": "id", "direction": "desc"}],
        "bbox": list(large_shape(place, dice).bounds),
        "fields": {"include": ["id", "assets", "properties.ml-aoi:split"]},
    },
    "deep page": lambda place, dice: {"token": place.item("labels", dice.randrange(place.chips))},
    "deep sorted page": lambda place, dice: {
        "sortby": NEWEST,
        "token": f"{place.captured_at.timestamp() * 1e6:.0f},{some_ids(place, dice)[0]}",
    },
}


class Searcher:
    def __init__(self, url: str, organiser: requests.Session, items: int) -> None:
        self.url, self.places, self.dice = url, places(items), random.Random(0)
        self.anyone, self.organiser = requests.Session(), organiser

    def milliseconds(self, kind: str) -> float:
        """Large releases are searched most. An organiser sees private ones too, with signed links."""
        (place,) = self.dice.choices(self.places, [each.chips for each in self.places])
        client = self.anyone if place.is_public and self.dice.random() < 0.75 else self.organiser
        query = KINDS[kind](place, self.dice) | {"limit": 100}
        started = time.perf_counter()
        reply = client.post(self.url, json=query)
        taken = 1000 * (time.perf_counter() - started)
        assert reply.ok, reply.text
        assert reply.json()["features"] or kind == "point", query
        return taken


def measure(
    table: Table, items: int = 100_000, rounds: int = 50, databases: tuple[str, ...] = DATABASES
) -> None:
    for database in databases:
        name = f"Search of {items:,} items on {database}"
        if database == "PostGIS" and not PostGIS.find():
            table.row(f"{name}: p95", None, "{:.0f} ms", 100, 30)
            continue
        with _stocked_hub(database, items) as (hub, organiser), hub.serving("serve"):
            started = time.perf_counter()
            assert organiser.get(f"{hub.url}/stac/search").json()["numberMatched"] >= items
            first = time.perf_counter() - started
            searcher, times, busy = (
                Searcher(f"{hub.url}/stac/search", organiser, items),
                defaultdict(list),
                _web_seconds(hub),
            )
            for kind in [*KINDS] * rounds:
                times[kind].append(searcher.milliseconds(kind))
            busy = _web_seconds(hub) - busy
            rivals = _beside_peer(hub, organiser, items, rounds) if database == "PostGIS" else None
        table.row(f"{name}: p95", np.percentile(list(times.values()), 95), "{:.0f} ms", 100, 30)
        for kind, taken in times.items():
            table.row(f"  {kind}", np.percentile(taken, 95), "{:.0f} ms")
        table.row("  median of all", np.median(list(times.values())), "{:.0f} ms")
        table.row("  the web server's processor time, mean", 1000 * busy / (rounds * len(KINDS)), "{:.0f} ms")
        table.row("  the first ever, which indexes every release", first, "{:.1f} s")
        if rivals:
            for title, level in [("p95", 95), ("median", 50)]:
                ours, theirs = np.percentile(rivals, level, axis=0)
                table.row(
                    f"Against pgSTAC: {title} ({ours:.0f} ms against {theirs:.0f} ms)",
                    theirs / ours,
                    "{:.1f}x",
                )


def _beside_peer(hub: Hub, organiser: requests.Session, items: int, rounds: int) -> list[list[float]]:
    """The same searches on each in turn. Each server has its own tokens, so there are no deep pages."""
    with pgstac.serving_copy(f"{hub.url}/stac/", organiser, hub.folder) as url:
        pair = [
            Searcher(f"{hub.url}/stac/search", organiser, items),
            Searcher(url, requests.Session(), items),
        ]
        kinds = [kind for kind in KINDS if not kind.startswith("deep")]
        # The first round only warms them up.
        return [[each.milliseconds(kind) for each in pair] for kind in kinds * (rounds + 1)][len(kinds) :]


@contextlib.contextmanager
def _stocked_hub(database: str, items: int) -> Iterator[tuple[Hub, requests.Session]]:
    with contextlib.ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        settings = stack.enter_context(PostGIS(durable=False)).environment if database == "PostGIS" else {}
        hub = Hub(folder, PYTHONPATH=os.pathsep.join(sys.path), **settings)
        organiser = hub.session("organiser", "organiser")
        hub.run("shell", "--command", f"from benchmarks.stocking import stock; stock({items})")
        yield hub, organiser


def _web_seconds(hub: Hub) -> float:
    web = next(child for child in hub.children() if "web" in child.cmdline())
    processes: list[psutil.Process] = [web, *web.children(recursive=True)]
    return sum(sum(each.cpu_times()[:2]) for each in processes)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=50, help="searches of each kind")
    parser.add_argument("--database", choices=DATABASES)
    options, figures = parser.parse_args(), Table()
    measure(figures, options.items, options.rounds, (options.database,) if options.database else DATABASES)
    sys.exit(figures.exit_message())
