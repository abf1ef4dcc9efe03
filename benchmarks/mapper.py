"""A simulated mapper, who plays a whole scene through the API and pays for every click and key."""

import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import requests
import shapely

from hub.geo.matching import matches
from hub.geo.plane import to_plane
from tests.hubs import wait_for

GOOD_ENOUGH = 0.65
SQUARE_WITHIN_DEGREES = 10
# A person takes five minutes over a task, so the hub has always caught up. This one waits now and then.
TASKS_BETWEEN_WAITS = 4


def by_hand(roof: shapely.Geometry) -> int:
    """A rectangle takes three clicks, and any other shape one for each corner."""
    edges = np.diff(shapely.get_coordinates(to_plane(roof)), axis=0)
    headings = np.degrees(np.arctan2(edges[:, 1], edges[:, 0]))
    turns = np.abs((headings - np.roll(headings, 1) + 180) % 360 - 180)
    return 3 if len(edges) == 4 and np.all(np.abs(turns - 90) <= SQUARE_WITHIN_DEGREES) else len(edges)


def answering(good: int, bad: int) -> int:
    """The cheapest way that the editor offers to accept the good suggestions and reject the others."""
    stepping = 1 + good + bad  # N, then Y or X on each in turn
    picking = 1 + 2 * min(good, bad)  # a click and a key on each of the fewer, then one key for the rest
    return min(stepping, picking) if good + bad else 0


@dataclass
class Mapper:
    url: str
    slug: str
    session: requests.Session
    roofs: list[shapely.Geometry]
    by_hand: int = 0
    assisted: int = 0
    without_tracing: int = 0
    tasks: int = 0
    kept: list[int] = field(default_factory=lambda: [0, 0, 0])
    """Roofs on assisted tasks that were suggested, traced and drawn."""

    def play(self) -> None:
        taught = 0
        while (reply := self.session.post(f"{self._project}/claim/")).ok:
            given = reply.json()
            self._map(given)
            taught += not given["task"]["blind"]
            if not given["task"]["blind"] and (taught == 1 or taught % TASKS_BETWEEN_WAITS == 0):
                self._let_the_hub_catch_up()

    @property
    def _project(self) -> str:
        return f"{self.url}/api/projects/{self.slug}"

    def _map(self, given: dict[str, Any]) -> None:
        ground, lease = shapely.geometry.shape(given["task"]["geometry"]), self.url + given["lease"]["url"]
        roofs = [roof for roof in self.roofs if ground.contains(roof.point_on_surface())]
        offered = given["suggestions"]
        pairs = dict(
            matches(roofs, [shapely.geometry.shape(each["geometry"]) for each in offered], GOOD_ENOUGH)
        )
        labels = [
            {"geometry": offered[j]["geometry"], "suggestion": offered[j]["id"]} for j in pairs.values()
        ]
        missing = [roof for i, roof in enumerate(roofs) if i not in pairs]

        if not given["task"]["blind"] and self.session.get(f"{self._project}/status/").json()["champion"]:
            cost = answering(len(pairs), len(offered) - len(pairs))
            self.tasks += 1
            self.kept[0] += len(pairs)
            self.by_hand += sum(map(by_hand, roofs))
            self.without_tracing += cost + sum(map(by_hand, missing))
            self.assisted += cost + self._trace(lease, missing, labels)
        labels += [{"geometry": roof.__geo_interface__} for roof in missing]
        rejected = [each["id"] for j, each in enumerate(offered) if j not in pairs.values()]
        self.session.post(f"{lease}submit/", json={"labels": labels, "rejected": rejected}).raise_for_status()

    def _trace(self, lease: str, missing: list[shapely.Geometry], labels: list[dict[str, Any]]) -> int:
        """Try one click on each roof that is slow to draw, and count the actions for all that are missing.

        A click that fails is paid for, as are a look at one alternative and the key that deletes it.
        """
        worth_a_try = [roof for roof in missing if by_hand(roof) > 4]
        cost = 2 * bool(worth_a_try)  # taking the tool, and leaving it
        for roof in worth_a_try:
            question = {
                "clicks": [{"at": shapely.maximum_inscribed_circle(roof).coords[0]}],
                "avoid": [label["geometry"] for label in labels],
            }
            outlines = self._ask(f"{lease}trace/", question)[:2]
            shapes = [shapely.geometry.shape(each["geometry"]) for each in outlines]
            good = [
                n
                for n, shape in enumerate(shapes)
                if (shape & roof).area >= GOOD_ENOUGH * (shape | roof).area
            ]
            cost += 1 + (good[0] if good else len(outlines))
            if good:
                labels.append(
                    {"geometry": outlines[good[0]]["geometry"], "suggestion": outlines[good[0]]["id"]}
                )
                missing.remove(roof)
                self.kept[1] += 1
        self.kept[2] += len(missing)
        return cost + sum(map(by_hand, missing))

    def _ask(self, url: str, question: dict[str, Any]) -> list[dict[str, Any]]:
        while (reply := self.session.post(url, json=question)).json().get("code") == "getting_ready":
            time.sleep(0.3)
        return reply.json()["outlines"] if reply.ok else []

    def _let_the_hub_catch_up(self) -> None:
        def last(kind: str) -> dict[str, Any]:
            jobs = self.session.get(f"{self._project}/jobs/").json()
            return next((job for job in jobs if job["kind"] == kind), {"id": 0, "state": "done"})

        def ended(kind: str) -> bool:
            return last(kind)["state"] not in ("queued", "running")

        def models() -> list[dict[str, Any]]:
            return self.session.get(f"{self._project}/models/").json()

        # If the hub is already training, it is on fewer tasks than there are by now.
        wait_for(lambda: ended("train"), 600)
        job = self.session.post(f"{self._project}/models/").json()
        wait_for(lambda: ended("train"), 600)
        if (
            models()[-1]["is_champion"]
            and self.session.get(f"{self._project}/status/").json()["tasks_by_state"]["open"]
        ):
            deadline = time.monotonic() + 10  # with only blind tasks left, no suggestions are made
            wait_for(lambda: last("suggest")["id"] > job["id"] or time.monotonic() > deadline)
        wait_for(lambda: ended("suggest"), 600)
