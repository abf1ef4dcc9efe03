"""How good suggestions are, how fast they come and what they save, on the sample scenes.

make bench NAME=outlines [ARGS="PART ..."]
"""

import argparse
import functools
import os
import shutil
import sys
import tempfile
from pathlib import Path
from typing import Any

import django
import numpy as np
import rasterio
import shapely
from rasterio.enums import Resampling

from benchmarks.scenes import Cost, Trial, area_in, score, shapes_in
from benchmarks.table import Table

TARGET_F1 = 0.45
TILES = 48  # of 512 px, in Banepa's image.tif


class Benchmark:
    """Each public method is a part, and prints its own rows."""

    def __init__(self, shared: Path, folder: Path, draws: int) -> None:
        self.shared, self.folder, self.draws, self.table = shared, folder, draws, Table()
        self.scene = shared / "data/banepa"

    def _trial(self, folder: str, name: str = "banepa", complete_in: str = "train", **options: str) -> Trial:
        trial = Trial(self.shared, name, self.folder / folder, **options)
        trial.label(trial.scene / f"{complete_in}.geojson")
        return trial

    @functools.cached_property
    def _trained(self) -> tuple[Trial, Cost]:
        trial = self._trial("train")
        return trial, trial.train()

    @functools.cached_property
    def _started(self) -> tuple[Trial, Cost, float]:
        trial = self._trial("start", complete_in="start")
        cost = trial.train()
        trial.predict()
        return trial, cost, trial.score()["f1@0.5"]

    def train(self) -> None:
        (trial, cost), row = self._trained, self.table.row
        shutil.rmtree(trial.hub.folder / "data/cache")
        predicting, scores = trial.predict(), trial.score()
        row("F1 at IoU 0.5, from train", scores["f1@0.5"], "{:.3f}", 0.60, 0.68)
        row("  seconds to train, embedding included", cost.seconds, "{:.0f}")
        row("Square corners", scores["square_corners"], "{:.3f}", 0.75, 0.85)
        row("Count error", scores["count_error"], "{:.1%}", 0.10, 0.03)
        row(
            "Embedding and predicting, seconds per 512 px tile",
            predicting.seconds / TILES,
            "{:.2f}",
            0.6,
            0.25,
        )

    def start(self) -> None:
        from benchmarks import intervals
        from tests.play import geojson_file

        (trial, cost, f1), row = self._started, self.table.row
        row("F1 at IoU 0.5, from start (four tiles)", f1, "{:.3f}", 0.45, 0.58)
        row("First model from start, seconds, embedding included", cost.seconds, "{:.0f}", 120, 45)

        start, tiles = area_in(self.scene / "start.geojson"), _tiles(self.scene)
        unseen = [tile for tile in tiles if not start.contains(tile.centroid)]
        found = intervals.measure(
            shapes_in(trial.predicted), shapes_in(self.scene / "labels.geojson"), unseen
        )
        row("Intervals that hold the true count, over 20% samples", found["coverage"], "{:.1%}", 0.90, 0.95)
        row("  their median half-width", found["median_half_width"], "{:.1%}", 0.25, 0.10)

        train = area_in(self.scene / "train.geojson")
        more = [tile for tile in unseen if train.contains(tile.centroid)][2::7][:4]
        trial.label(geojson_file(self.folder / "more.geojson", more))
        row("Retrain after four more tasks, seconds", trial.train().seconds, "{:.0f}", 30, 10)

    def scenes(self) -> None:
        for name in ("kampala", "dhaka", "rio"):
            trial = self._trial(name, name)
            trial.train()
            trial.predict()
            self.table.row(f"F1 at IoU 0.5 on {name}", trial.score()["f1@0.5"], "{:.3f}")

    def panchromatic(self) -> None:
        """Banepa as a satellite might see it: one band of 16 bits, at 50 cm."""
        with rasterio.open(self.scene / "image.tif") as colour:
            shape = tuple(round(side * 0.13 / 0.5) for side in colour.shape)
            grey = colour.read(out_shape=shape, resampling=Resampling.average).sum(axis=0, dtype=np.uint16)
            grid = {
                "crs": colour.crs,
                "transform": rasterio.transform.from_bounds(*colour.bounds, *shape[::-1]),
            }
        with rasterio.open(
            self.folder / "grey.tif", "w", "GTiff", *shape[::-1], 1, dtype="uint16", **grid
        ) as file:
            file.write(grey, 1)
        trial = self._trial("grey", complete_in="start", image=str(self.folder / "grey.tif"))
        trial.train()
        trial.predict()
        self.table.row("F1 from start, made panchromatic at 50 cm", trial.score()["f1@0.5"], "{:.3f}")

    def clicks(self) -> None:
        from benchmarks import clicks

        trial, test = self._trained[0], area_in(self.scene / "test.geojson")
        trial.hub.run("tracer", trial.slug)
        key = trial.hub.run("user", "create", "organiser", "--role", "organiser").splitlines()[-1]
        roofs = [
            roof
            for roof in shapes_in(self.scene / "labels.geojson")
            if test.contains(roof.point_on_surface())
        ]
        with trial.hub.serving("serve") as hub:
            found = clicks.measure(hub.url, key, trial.slug, roofs)
        self.table.row("One click inside each test roof, mean IoU", found["mean_iou"], "{:.3f}", 0.68, 0.75)
        self.table.row("  clicking the middle of each roof", found["mean_iou_aimed"], "{:.3f}")
        self.table.row("  the best of the outlines offered", found["mean_best_iou"], "{:.3f}")
        self.table.row("One click, p95 milliseconds", found["p95_ms"], "{:.0f}", 200, 80)

    def baseline(self) -> None:
        from benchmarks import race, unet
        from benchmarks.ground import training_ground
        from hub.geo.plane import to_lonlat, to_plane
        from tests.play import geojson_file
        from training.learners.ground import hold_out
        from training.learners.pixel import working_resolution

        pixels, examples = training_ground(self.scene)
        (training, validation), resolution = hold_out(examples), working_resolution(pixels, examples)
        test = to_plane(area_in(self.scene / "test.geojson"))

        def f1_of(model: Any, encoder: Any) -> float:
            found = race.outlines(model, encoder, pixels, validation, test, self.folder / "predicting")
            path = geojson_file(self.folder / "race.geojson", [to_lonlat(each.shape) for each in found])
            return score(self.shared, self.scene, path)["f1@0.5"]

        ours = race.seconds_to(TARGET_F1, race.frozen(pixels, training, resolution, self.folder), f1_of)
        theirs = race.seconds_to(TARGET_F1, unet.tuning(pixels, training, resolution), f1_of)
        row = self.table.row
        row("Speed to F1 0.45, against tuning a ResNet-18 U-Net", theirs / ours, "{:.1f}x", 5, 20)
        row("  the hub's learner, seconds", ours, "{:.1f}")
        row("  the U-Net, seconds", theirs, "{:.1f}")
        row(
            "  against the whole train command from start, which goes further",
            theirs / self._started[1].seconds,
            "{:.1f}x",
        )

    def mapper(self) -> None:
        from benchmarks.mapper import Mapper

        trial = Trial(self.shared, "banepa", self.folder / "mapper", "--policy", "solo")
        session = trial.hub.session("simulated", "organiser")
        with trial.hub.serving("serve") as hub:
            mapper = Mapper(hub.url, trial.slug, session, shapes_in(self.scene / "labels.geojson"))
            mapper.play()
        row = self.table.row
        row("Actions saved by a simulated mapper", mapper.by_hand / mapper.assisted, "{:.2f}x", 1.3, 3)
        row("  with suggestions alone", mapper.by_hand / mapper.without_tracing, "{:.2f}x")
        for way, count in zip(["suggested", "traced", "drawn"], mapper.kept, strict=True):
            row(f"  roofs {way}, on {mapper.tasks} assisted tasks", count, "{:.0f}")

    def ordering(self) -> None:
        from benchmarks.ordering import compare

        draws = [compare(self.scene, seed) for seed in range(self.draws)]
        for order, name in [("ordered", "by diversity, then uncertainty"), ("random", "at random")]:
            labels, f1 = np.mean([draw[order] for draw in draws], axis=0)
            self.table.row(f"F1 from the first tasks, {name}", f1, "{:.3f}")
            self.table.row("  labels in those tasks", labels, "{:.0f}")

    def memory(self) -> None:
        trial = self._trial("town", image="town.tif")
        peak = max(trial.train().peak_gb, trial.predict().peak_gb)
        self.table.row("Peak memory on town.tif, GB", peak, "{:.2f}", 3, 1.5)

    def deep(self) -> None:
        trial = self._trained[0]
        cost = trial.train("--deep")
        trial.predict()
        self.table.row("F1 at IoU 0.5, with --deep", trial.score()["f1@0.5"], "{:.3f}", 0.64, 0.72)
        self.table.row("  seconds to train", cost.seconds, "{:.0f}")


def _tiles(scene: Path) -> list[shapely.Geometry]:
    from labeling.tasks.grid import cut

    return [
        piece.shape for piece in cut(area_in(scene / "train.geojson") | area_in(scene / "test.geojson"), 19)
    ]


def main() -> None:
    parts = [name for name in vars(Benchmark) if not name.startswith("_")]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts", nargs="*", help=f"any of {', '.join(parts)}; deep runs unasked only on a GPU"
    )
    parser.add_argument("--shared", type=Path, default=Path(__file__).parents[2] / "shared")
    parser.add_argument("--draws", type=int, default=1, help="of tasks, for the ordering part")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {unknown.pop()}")
    if not (options.shared / "data/banepa").is_dir():
        parser.error(f"the sample scenes are not in {options.shared}")
    with tempfile.TemporaryDirectory() as folder:
        os.environ.update(TRAINATHON_DATA_DIR=f"{folder}/own", DJANGO_SETTINGS_MODULE="hub.site.settings")
        django.setup()
        import torch

        benchmark = Benchmark(options.shared.resolve(), Path(folder), options.draws)
        for part in options.parts or parts:
            if part == "deep" and not options.parts and not torch.cuda.is_available():
                benchmark.table.row("F1 at IoU 0.5, with --deep", None, "{:.3f}", 0.64, 0.72)
            else:
                getattr(benchmark, part)()
    sys.exit(benchmark.table.exit_message())


if __name__ == "__main__":
    main()
