"""The recipes other than outlines, on real scenes and through the commands, with default settings.

make bench NAME=recipes
"""

import json
import os
import sys
from functools import partial
from pathlib import Path
from statistics import fmean
from typing import Any

from benchmarks.parts import run_parts
from benchmarks.scenes import area_in, features_in, score, timed
from benchmarks.table import Table
from hub.geo.matching import matches
from tests.hubs import Hub

ROOFS = {"concrete": "concrete", "concerte": "concrete", "tin": "tin", "metal": "tin"}
DRAWS = 5
PARTS = ["michael", "chosen", "harvey", "forecast", "roofs", "nepal", "floods", "vegas"]


class Bench:
    """Each part has a new hub, with an empty cache."""

    def __init__(self, shared: Path, folder: Path, table: Table) -> None:
        self.shared, self.data, self.table = shared, shared / "data", table
        self.hub, self.seconds = Hub(folder, PYTHONPATH=os.pathsep.join(sys.path)), 0.0

    def run(self, *arguments: object) -> float:
        taken = timed(self.hub, *arguments).seconds
        self.seconds += taken
        return taken

    def create(self, name: str, recipe: str, footprints: bool = True, labels: bool = True) -> None:
        scene = self.data / name
        image = next(scene / each for each in ("after", "image", "image.tif") if (scene / each).exists())
        options = ["--recipe", recipe, "--imagery", image, "--test-area", scene / "test.geojson"]
        before = ["--before", scene / "before"] * (scene / "before").exists()
        self.run("project", "create", name, *options, *before, "--policy", "solo")
        if footprints:
            self.run("footprints", "import", name, scene / "labels.geojson")
        if labels:
            self.run(
                "labels", "import", name, scene / "labels.geojson", "--complete-in", scene / "train.geojson"
            )

    def predicted(self, name: str) -> Path:
        self.run("predict", name, "--out", out := self.hub.folder / f"{name}.geojson")
        return out

    def scores(self, name: str, kind: str = "grades") -> dict[str, float]:
        return score(self.shared, self.data / name, self.predicted(name), kind)

    def champion(self, name: str) -> dict[str, Any]:
        return json.loads(self.hub.run("status", name, "--json"))["champion"]

    def michael(self) -> None:
        self.create("michael", "damage")
        self.run("train", "michael")
        scores, row = self.scores("michael"), self.table.row
        row("Michael, severe AUROC", scores["severe_auroc"], "{:.3f}", 0.86, 0.93)
        row("Michael, macro F1", scores["macro_f1"], "{:.3f}", 0.53, 0.65)
        row("Michael, imagery to a graded map", self.seconds / 60, "{:.1f} min", 10, 3)
        row("Michael, retrain", self.run("train", "michael"), "{:.1f} s", 10, 2)

    def chosen(self) -> None:
        self.create("michael", "damage", labels=False)
        call = f"grade_what_is_asked('michael', {str(self.data / 'michael')!r}, 200)"
        self.run("shell", "--command", f"from benchmarks.asking import grade_what_is_asked; {call}")
        auroc = self.scores("michael")["severe_auroc"]
        self.table.row("Michael, severe AUROC from 200 labels that it chose", auroc, "{:.3f}", 0.80, 0.87)

    def harvey(self) -> None:
        self.create("harvey", "damage")
        self.run("train", "harvey")
        scores = self.scores("harvey")
        self.table.row("Harvey, severe AUROC", scores["severe_auroc"], "{:.3f}")
        self.table.row("Harvey, macro F1", scores["macro_f1"], "{:.3f}")

    def forecast(self) -> None:
        for name in ("michael", "harvey"):
            self.create(name, "damage-forecast")
            self.run("attach", name, "--track", self.data / "hazard/hurdat2.txt", "--storm", name)
        self.run("train", "michael")
        auroc = self.scores("michael")["severe_auroc"]
        self.table.row("Michael forecast, severe AUROC", auroc, "{:.3f}", 0.65, 0.78)
        # Only now that the model is made do the test area's labels come in, for the hub's own report.
        scene = self.data / "michael"
        self.run(
            "labels", "import", "michael", scene / "labels.geojson", "--complete-in", scene / "test.geojson"
        )
        for event in ("michael", "harvey"):
            print(" ", self.hub.run("evaluate", "michael", *["--on", event] * (event != "michael")).strip())

    def roofs(self) -> None:
        scene = self.data / "banepa"
        self.create("banepa", "roof", labels=False)
        self.run(
            "labels", "seed", "banepa", "--map", "concerte=concrete", "--within", scene / "train.geojson"
        )
        self.run("train", "banepa")
        test, said = area_in(scene / "test.geojson"), features_in(self.predicted("banepa"))
        truth = [
            (shape, ROOFS[row["roof:material"]])
            for shape, row in features_in(scene / "labels.geojson")
            if row.get("roof:material") in ROOFS and test.contains(shape.point_on_surface())
        ]
        pairs = matches([shape for shape, _ in truth], [shape for shape, _ in said], 0.9)
        right = sum(truth[i][1] == said[j][1]["class"] for i, j in pairs)
        self.table.row(
            "Banepa roof material, concrete or tin, accuracy", right / len(truth), "{:.3f}", 0.85, 0.93
        )

    def nepal(self) -> None:
        survey = ["--recipe", "earthquake-damage", "--table", self.data / "tabular/nepal_2015_buildings.csv"]
        for level in (2, 3, 1):
            tests = []
            # The slug seeds the splits. One draw of a tenth of the regions is a small sample.
            for slug in (f"nepal-{level}-{draw}" for draw in range(DRAWS)):
                self.run("project", "create", slug, *survey, "--group", f"geo_level_{level}_id")
                seconds = self.run("train", slug)
                tests.append(self.champion(slug)["metrics"]["test"])
            accuracy, commonest = (fmean(each[name] for each in tests) for name in ("accuracy", "commonest"))
            targets = (commonest + 0.05, 0.70) if level == 2 else ()
            self.table.row(
                f"Nepal survey, accuracy on held-out regions of level {level}", accuracy, "{:.3f}", *targets
            )
            self.table.row("  the commonest class", commonest, "{:.3f}")
        self.table.row("  training", seconds, "{:.1f} s")

    def floods(self) -> None:
        self.create("floods", "flood", footprints=False)
        seconds = self.run("train", "floods")
        self.table.row("Floods, IoU", self.scores("floods", "areas")["iou"], "{:.3f}", 0.70, 0.80)
        self.table.row("  training", seconds, "{:.0f} s")

    def vegas(self) -> None:
        self.create("vegas", "roads", footprints=False)
        seconds = self.run("train", "vegas")
        self.table.row("Vegas roads, F1", self.scores("vegas", "lines")["f1"], "{:.3f}", 0.60, 0.80)
        self.table.row("  training", seconds, "{:.0f} s")


def measure(part: str, table: Table, shared: Path, folder: Path) -> None:
    getattr(Bench(shared, folder, table), part)()


if __name__ == "__main__":
    run_parts(__doc__, {part: partial(measure, part) for part in PARTS})
