"""A sample scene, taken through the commands as a user would."""

import json
import os
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import shapely

from tests.hubs import Hub


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_gb: float


def features_in(path: Path) -> list[tuple[shapely.Geometry, dict]]:
    features = json.loads(path.read_text("utf-8"))["features"]
    return [
        (shapely.make_valid(shapely.geometry.shape(each["geometry"])), each["properties"])
        for each in features
    ]


def shapes_in(path: Path) -> list[shapely.Geometry]:
    return [shape for shape, _ in features_in(path)]


def area_in(path: Path) -> shapely.Geometry:
    return shapely.union_all(shapes_in(path))


def score(shared: Path, scene: Path, predicted: Path, kind: str = "outlines") -> dict[str, float]:
    """By the independent scorer, which alone sees the test area's labels."""
    command = [sys.executable, shared / "tools/score.py", kind, predicted, scene]
    return json.loads(subprocess.check_output(command))


def timed(hub: Hub, *arguments: object) -> Cost:
    started = time.perf_counter()
    with (hub.folder / "command.log").open("w+") as log:
        _, status, usage = os.wait4(hub.start(*arguments, stdout=log, stderr=log).pid, 0)
        if status:
            log.seek(0)
            raise RuntimeError(log.read())
    return Cost(
        time.perf_counter() - started, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024) / 1e9
    )


class Trial:
    """One project, alone in a new hub with an empty cache."""

    slug = "scene"

    def __init__(
        self, shared: Path, name: str, folder: Path, *options: str, image: str = "image.tif"
    ) -> None:
        folder.mkdir()
        self.shared, self.scene, self.hub = shared, shared / "data" / name, Hub(folder)
        self.predicted = folder / "predicted.geojson"
        recipe = "shelters" if name == "dhaka" else "buildings"
        ground = ["--imagery", self.scene / image, "--test-area", self.scene / "test.geojson"]
        self.hub.run("project", "create", self.slug, "--recipe", recipe, *ground, *options)

    def label(self, complete_in: Path) -> None:
        self.hub.run(
            "labels", "import", self.slug, self.scene / "labels.geojson", "--complete-in", complete_in
        )

    def train(self, *options: str) -> Cost:
        return timed(self.hub, "train", self.slug, *options)

    def predict(self) -> Cost:
        return timed(self.hub, "predict", self.slug, "--out", self.predicted)

    def score(self) -> dict[str, float]:
        return score(self.shared, self.scene, self.predicted)
