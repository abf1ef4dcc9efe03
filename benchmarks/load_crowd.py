"""The people of a load test, for Locust. Each makes the requests that their page would.

`load_running` starts this with a plan, and reads the file of samples that it leaves.
"""

import itertools
import math
import os
import random
import time
from collections import defaultdict
from collections.abc import Iterator
from http.client import HTTPException
from pathlib import Path
from typing import Any
from urllib.parse import quote

import gevent
import orjson
import shapely
from geventhttpclient import URL
from locust import FastHttpUser, events, task

from benchmarks.load_browser import signed_in
from benchmarks.load_ground import COLUMNS, NORTH, WEST, Roofs
from hub.geo.plane import WORLD, to_plane

PLAN = orjson.loads(Path(os.environ["LOAD_PLAN"]).read_bytes())
ROOFS = Roofs(Path(PLAN["shared"]))
MEASURED_FROM = time.monotonic() + PLAN["warm_up"]
# The editor's map on a laptop, and the part of its height that a task with its overhang fills.
MAP_WIDTH, MAP_HEIGHT, FILLED = 1000, 750, (750 - 48 - 66) / 1.06
# As in the editor's `upkeep.ts` and `prefetching.ts`.
RENEWALS_PER_FETCH, TILES_AT_ONCE = 4, 2
Given = dict[str, Any]

milliseconds: dict[str, list[float]] = defaultdict(list)
notes: dict[str, list[Any]] = defaultdict(list)


def is_measuring() -> bool:
    return 0 <= time.monotonic() - MEASURED_FROM < PLAN["seconds"]


def note(name: str, value: object) -> None:
    if is_measuring():
        notes[name].append(value)


@events.quitting.add_listener
def write_samples(**_: object) -> None:
    Path(PLAN["out"]).write_bytes(orjson.dumps({"milliseconds": milliseconds, "notes": notes}))


class Person(FastHttpUser):
    abstract = True
    # Connections, as a browser keeps them.
    concurrency = 6
    network_timeout = connection_timeout = 30
    cookies: Iterator[str]
    # Refusals that the page takes in its stride.
    expected: tuple[str, ...] = ()

    def on_start(self) -> None:
        self.headers = signed_in(next(self.cookies))

    def ask(self, name: str, path: str, body: object = None) -> Any:
        """The response, or None if it was refused or failed. Any failure counts, even while warming up."""
        method, data = ("GET", None) if body is None else ("POST", orjson.dumps(body))
        is_measured, started = is_measuring(), time.perf_counter()
        reply = self.client.request(method, path, name=name, data=data, headers=dict(self.headers))
        if is_measured:
            milliseconds[name].append(1000 * (time.perf_counter() - started))
        if reply.status_code in (200, 201):
            return reply
        if reply.status_code != 409 or orjson.loads(reply.content)["code"] not in self.expected:
            notes["errors"].append(f"{name}: {reply.status_code} {(reply.text or repr(reply.error))[:150]}")
        return None

    def post(self, name: str, path: str, body: object) -> Given | None:
        reply = self.ask(name, path, body)
        return None if reply is None else orjson.loads(reply.content)


class Editor(Person):
    """One task after another, with the next one and its tiles fetched ahead."""

    abstract = True
    purpose, prefix, task_seconds = "map", "", 60

    def on_start(self) -> None:
        super().on_start()
        self.ahead: Given | None = None
        self.cached_tiles: set[str] = set()
        # Their pace does not depend on the hub's, so a slow hub gets no less work.
        self.due = time.monotonic() + random.uniform(0, self.task_seconds)
        self.wait_until(self.due)

    def wait_until(self, moment: float) -> None:
        gevent.sleep(max(0, moment - time.monotonic()))

    def claim(self, **wish: object) -> Given | None:
        path = f"/api/projects/{PLAN['slug']}/claim/"
        return self.post(f"{self.prefix}claim", path, {"purpose": self.purpose, **wish})

    def fetch_tiles(self, given: Given) -> None:
        west, south, east, north = to_plane(shapely.geometry.shape(given["task"]["geometry"])).bounds
        scale, zoom = (north - south) / FILLED, PLAN["imagery"]["maxZoom"]

        def span(middle: float, pixels: int) -> range:
            low, high = ((0.5 + (middle + way * pixels * scale / 2) / WORLD) * 2**zoom for way in (-1, 1))
            return range(math.floor(low), math.ceil(high))

        places = itertools.product(span((west + east) / 2, MAP_WIDTH), span(-(south + north) / 2, MAP_HEIGHT))
        urls = [PLAN["imagery"]["tiles"].format(z=zoom, x=x, y=y) for x, y in places]
        wanted = [url for url in urls if url not in self.cached_tiles]
        self.cached_tiles.update(wanted)
        left = iter(wanted)
        gevent.joinall([gevent.spawn(self.fetch_each, left) for _ in range(TILES_AT_ONCE)])

    def fetch_each(self, urls: Iterator[str]) -> None:
        """By the connections under Locust's client, whose bookkeeping would take as long as a tile does."""
        connections = self.client.client.clientpool.get_client(URL(self.host))
        for url in urls:
            is_measured, started = is_measuring(), time.perf_counter()
            try:
                with connections.get(url, self.headers) as reply:
                    if not reply.read() or reply.status_code != 200:
                        notes["errors"].append(f"tile: {reply.status_code}")
            except (OSError, HTTPException) as error:
                notes["errors"].append(f"tile: {error!r}")
            if is_measured:
                milliseconds["tile"].append(1000 * (time.perf_counter() - started))

    @task
    def work(self) -> None:
        began, self.due = self.due, self.due + self.task_seconds * random.uniform(0.92, 1.08)
        given = self.ahead and self.post(f"{self.prefix}start", f"{self.ahead['lease']['url']}start/", {})
        given, self.ahead = given or self.claim(), None
        if given is None:
            return self.wait_until(self.due)
        self.fetch_tiles(given)
        for renewal in itertools.count():
            if renewal % RENEWALS_PER_FETCH == 0 and (ahead := self.claim(ahead=True)):
                self.ahead = ahead
                self.fetch_tiles(ahead)
            moment = began + (renewal + 1) * given["lease"]["renew_seconds"]
            self.wait_until(min(moment, self.due))
            if moment > self.due:
                break
            known = {"has_suggestions": bool(given["suggestions"])}
            news = self.post("renew", f"{given['lease']['url']}renew/", known)
            given["suggestions"] = given["suggestions"] or (news["suggestions"] if news else [])
        return self.hand_in(given)

    def hand_in(self, given: Given) -> None:
        answer = ROOFS.answer(given)
        if self.post("submit", f"{given['lease']['url']}submit/", answer):
            note("shapes", len(answer["labels"]))
            if not given["task"]["blind"]:
                note("suggested", bool(given["suggestions"]))


class Volunteer(Editor):
    cookies = iter(PLAN.get("volunteers", ()))
    fixed_count = len(PLAN.get("volunteers", ()))


class Validator(Editor):
    cookies = iter(PLAN.get("validators", ()))
    fixed_count = len(PLAN.get("validators", ()))
    purpose, prefix, task_seconds = "review", "review ", 20
    # Validators run out of work, and then take each other's next task.
    expected = ("nothing_to_do", "lease_lost")

    def hand_in(self, given: Given) -> None:
        (verdict,) = random.choices(["accept", "fix", "return"], [87, 10, 3])
        body: Given = {"verdict": verdict, "comment": "A roof is missing." * (verdict == "return")}
        if verdict == "fix":
            body["labels"] = [
                {"geometry": each["geometry"], "label": each["id"]} for each in given["labels"][1:]
            ]
        self.post("review", f"{given['lease']['url']}review/", body)


class Watcher(Person):
    """A page that keeps itself up to date, as `hub.js` does, with the task map."""

    cookies = iter(PLAN.get("watchers", ()))
    fixed_count = len(PLAN.get("watchers", ()))
    # The first is on the wall.
    pages = itertools.chain(
        [("projector", f"/events/{PLAN.get('event')}/projector/")],
        itertools.repeat(("project page", f"/projects/{PLAN.get('slug')}/")),
    )

    @task
    def watch(self) -> None:
        page, since = next(self.pages), ""
        gevent.sleep(random.uniform(0, 5))
        for second in itertools.count():
            if second % 3 == 0:
                self.ask(*page)
            if second % 5 == 0:
                reply = self.ask("task map", f"/api/projects/{PLAN['slug']}/tasks/{since}")
                since = since if reply is None else f"?since={quote(reply.headers['As-Of'])}"
            gevent.sleep(1)


class Racer(Person):
    """Claims and submits, with no pause."""

    cookies = iter(PLAN.get("volunteers", ()))

    @task
    def cycle(self) -> None:
        if given := self.post("claim", f"/api/projects/{PLAN['slug']}/claim/", {}):
            answer = ROOFS.answer(given)
            answer["labels"] = answer["labels"][: PLAN["shapes"]]
            done = self.post("submit", f"{given['lease']['url']}submit/", answer)
            note("cycles", bool(done))


class StudioRacer(Person):
    """The same in Label Studio, with the same roofs."""

    tokens = iter(PLAN.get("tokens", ()))

    def on_start(self) -> None:
        self.headers = {"Authorization": f"Token {next(self.tokens)}", "Content-Type": "application/json"}

    @task
    def cycle(self) -> None:
        if given := self.post("next", f"/api/projects/{PLAN['project']}/next/", None):
            outlines = ROOFS.as_percentages(WEST + given["id"], NORTH + given["id"] // COLUMNS)[
                : PLAN["shapes"]
            ]
            kind = {"type": "polygonlabels", "from_name": "label", "to_name": "image"}
            result = [kind | {"value": {"points": each, "polygonlabels": ["building"]}} for each in outlines]
            done = self.post(
                "submit", f"/api/tasks/{given['id']}/annotations/", {"result": result, "lead_time": 300}
            )
            note("cycles", bool(done))
