"""Simulated people who go on working whatever happens, and note all that the hub acknowledges."""

import hashlib
import io
import json
import posixpath
import random
import tarfile
import threading
import time
import uuid
from collections.abc import Callable
from pathlib import Path
from typing import Any

import requests
import shapely

from hub.geo.geojson import write_collection

TOWN = "/api/projects/town/"
PATIENCE_SECONDS = 300
PAUSE_SECONDS = 1.5
# Most work is returned, and after a while all of it, so that the tasks never run out.
ACCEPTED, MOST_ACCEPTED = 0.05, 50
FOOTPRINTS = 20_000


class Client:
    """As the editor's outbox does, it sends a request again until the hub answers it."""

    def __init__(self, urls: list[str], key: str) -> None:
        self.urls, self.session = urls, requests.Session()
        self.session.headers["Authorization"] = f"Bearer {key}"

    def __call__(self, method: str, path: str, **options: Any) -> requests.Response:
        deadline = time.monotonic() + PATIENCE_SECONDS
        while time.monotonic() < deadline:
            try:
                reply = self.session.request(method, random.choice(self.urls) + path, timeout=60, **options)
                if reply.status_code < 500:
                    return reply
            except requests.RequestException:
                pass
            time.sleep(0.3)
        raise TimeoutError(f"{method} {path} had no answer")

    def finish(self, job: requests.Response) -> dict[str, Any]:
        """The job as it ended. A request that was refused counts as a job that failed."""
        if job.status_code != 202:
            return {"state": "refused", "message": job.text}
        address, deadline = f"/api/jobs/{job.json()['id']}/", time.monotonic() + 2 * PATIENCE_SECONDS
        while (now := self("GET", address).json())["state"] in ("queued", "running"):
            if time.monotonic() > deadline:
                break
            time.sleep(0.5)
        return now


class Room:
    def __init__(self, scene: Path) -> None:
        self.scene = scene
        features = json.loads((scene / "labels.geojson").read_text())["features"]
        self.roofs = shapely.STRtree([shapely.geometry.shape(each["geometry"]) for each in features])
        # By the token in each one's comment: the id that it was given and, for a submission, its labels.
        self.submissions: dict[str, tuple[int, int]] = {}
        self.reviews: dict[str, int] = {}
        self.accepted, self.last_refusal = 0, ""
        self.imports: dict[str, list[str]] = {}
        self.releases: dict[str, list[str]] = {}
        self.closing, self.threads = threading.Event(), []
        west, south, east, north = shapely.total_bounds(self.roofs.geometries)
        points = shapely.points(
            [(random.uniform(west, east), random.uniform(south, north)) for _ in range(FOOTPRINTS)]
        )
        boxes = shapely.envelope(shapely.buffer(points, 1e-5, quad_segs=1))
        write_collection(scene / "footprints.geojson", ((None, each, {}) for each in boxes))

    def employ(self, step: Callable[[Client], object], client: Client, pause: float = PAUSE_SECONDS) -> None:
        def work() -> None:
            while not self.closing.wait(random.uniform(0, 2 * pause)):
                step(client)

        self.threads.append(threading.Thread(target=work, daemon=True))
        self.threads[-1].start()

    def close(self) -> None:
        assert all(thread.is_alive() for thread in self.threads), "Someone in the room gave up."
        self.closing.set()
        for thread in self.threads:
            thread.join()

    def map(self, ask: Client) -> None:
        if not (reply := ask("POST", f"{TOWN}claim/")).ok:
            self.last_refusal = reply.text
            return
        given, token = reply.json(), uuid.uuid4().hex
        ground = shapely.geometry.shape(given["task"]["geometry"])
        roofs = self.roofs.geometries[self.roofs.query(ground, "contains_properly")]
        if random.random() < 0.2:
            ask("POST", f"{given['lease']['url']}trace/", json={"clicks": []})
        time.sleep(random.uniform(0, PAUSE_SECONDS))
        labels = [{"geometry": shapely.geometry.mapping(each)} for each in roofs]
        answer = {"labels": labels, "comment": token, "keep": True}
        if (reply := ask("POST", f"{given['lease']['url']}submit/", json=answer)).ok:
            self.submissions[token] = reply.json()["id"], len(labels)

    def review(self, ask: Client) -> None:
        if not (reply := ask("POST", f"{TOWN}claim/", json={"purpose": "review"})).ok:
            return
        verdict = {
            "verdict": "accept" if self.accepted < MOST_ACCEPTED and random.random() < ACCEPTED else "return",
            "comment": uuid.uuid4().hex,
        }
        if (reply := ask("POST", f"{reply.json()['lease']['url']}review/", json=verdict)).ok:
            self.accepted += verdict["verdict"] == "accept"
            self.reviews[verdict["comment"]] = reply.json()["id"]

    def set_up(self, ask: Client) -> None:
        """Take a new project through each kind of import, and note those that are said to be done."""
        slug = f"side-{len(self.imports)}"
        done, project = self.imports.setdefault(slug, []), f"/api/projects/{slug}/"
        ask("POST", "/api/projects/", json={"name": slug, "slug": slug, "recipe": "by-hand"})
        steps = {
            "imagery": {"files": "image.tif"},
            "labels": {"file": "labels.geojson", "complete_in": "train.geojson"},
            "footprints": {"file": "footprints.geojson"},
        }
        for kind, names in steps.items():
            files = {field: (name, (self.scene / name).read_bytes()) for field, name in names.items()}
            if (
                self.closing.is_set()
                or ask.finish(ask("POST", f"{project}{kind}/", files=files))["state"] != "done"
            ):
                return
            done.append(kind)
            if kind == "imagery":
                ask("POST", f"{project}tasks/", json={})

    def publish(self, ask: Client) -> dict[str, Any]:
        return ask.finish(ask("POST", f"{TOWN}releases/", json={"public": True}))

    def count(self, ask: Client) -> None:
        ask("POST", f"{TOWN}counts/refresh/")

    def download(self, ask: Client) -> None:
        """Fetch each release as soon as it is listed, and check every file against its checksum."""
        for dataset in ask("GET", "/stac/datasets").json():
            if (name := dataset["id"]) not in self.releases:
                reply = ask("GET", f"/stac/files/{name}_labels/{name}.tar.gz")
                self.releases[name] = (
                    _faults_in(reply.content) if reply.ok else [f"{name}: {reply.status_code}"]
                )


def _faults_in(archive: bytes) -> list[str]:
    with tarfile.open(fileobj=io.BytesIO(archive)) as members:
        files = {each.name: members.extractfile(each).read() for each in members}
    faults, checked = [], 0
    for name in (each for each in files if each.endswith(".json")):
        document = json.loads(files[name])
        assets = document.get("assets", {}).values() if "stac_version" in document else ()
        items = [link for link in document.get("links", []) if link["rel"] in ("item", "child")]
        for link in [*assets, *items]:
            content = files.get(posixpath.normpath(posixpath.join(posixpath.dirname(name), link["href"])))
            checked += "file:checksum" in link
            if content is None or not link.get("file:checksum", "").endswith(
                hashlib.sha256(content).hexdigest() * ("file:checksum" in link)
            ):
                faults.append(f"{name}: {link['href']}")
    return faults if checked else ["It has no files."]
