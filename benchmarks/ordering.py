"""Tasks ordered by diversity and then uncertainty, against random order, inside Banepa's train area."""

from pathlib import Path

import numpy as np
import shapely

from benchmarks.ground import training_ground
from hub.geo.plane import WORLD
from hub.progress import silent
from training.learners.ground import hold_out, polygonal, square, squares_over
from training.learners.ordering import teaching_order
from training.workshop import Workshop

TASK_SIDE = WORLD / 2**19
BATCH = 3
CHECKED = 8


def compare(scene: Path, seed: int) -> dict[str, tuple[float, float]]:
    """For each order, the labels drawn in two batches of tasks and the mean F1 after each, on other tasks."""
    pixels, examples = training_ground(scene)
    tiles = [square(*place, TASK_SIDE) & examples.known for place in squares_over(examples.known, TASK_SIDE)]
    tiles = [tile for tile in np.random.default_rng(seed).permutation(tiles) if tile.area > TASK_SIDE**2 / 2]
    check, tasks = examples.within(polygonal(shapely.union_all(tiles[:CHECKED]))), tiles[CHECKED:]
    shop = Workshop(pixels)
    looks = np.array([shop.appearance(task) for task in tasks])

    results = {}
    for order in ("random", "ordered"):
        done, model, scores = [], None, []
        for _ in range(2):
            rest = [index for index in range(len(tasks)) if index not in done]
            if order == "ordered":
                doubts = [_doubt(shop, model, tasks[index]) if model else 1 for index in rest]
                rest = [rest[n] for n in teaching_order(looks[rest], looks[done], np.array(doubts))]
            done += rest[:BATCH]
            taught = examples.within(polygonal(shapely.union_all([tasks[index] for index in done])))
            model = shop.fit(*hold_out(taught), silent, class_count=1, previous=model)
            scores.append(shop.metrics(model, check, silent)["f1"])
        results[order] = len(taught.shapes), float(np.mean(scores))
    return results


def _doubt(shop: Workshop, model: object, task: shapely.Geometry) -> float:
    return 0.1 + sum(
        each.confidence * (1 - each.confidence) for each in shop.outlines(model, task, silent, 0.1)
    )
