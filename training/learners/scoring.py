"""How well outlines match what people drew."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from shapely import Polygon

from hub.geo.matching import matches
from training.learners.ground import Examples, Outline, mostly_inside

LEAST_IOU = 0.5


@dataclass(frozen=True)
class Score:
    f1: float
    precision: float
    recall: float
    true: int
    predicted: int
    matched: int


@dataclass(frozen=True)
class Verdicts:
    """For each outline, whether it is judged and right. For each shape, whether it is wanted and found."""

    judged: np.ndarray
    right: np.ndarray
    wanted: np.ndarray
    found: np.ndarray

    @property
    def true(self) -> int:
        return int(self.wanted.sum())


def judge(outlines: list[Polygon], examples: Examples, least_iou: float = LEAST_IOU) -> Verdicts:
    """Match outlines to shapes one to one, best overlap first.

    Nothing is clipped, because slivers along a ragged edge would count as errors. A shape counts if
    most of it is on known ground, and so does a stray outline. A matched outline goes with its shape.
    """
    counts = mostly_inside(examples.shapes, examples.known)
    judged = mostly_inside(outlines, examples.known)
    right = np.zeros(len(outlines), dtype=bool)
    found = np.zeros(len(examples.shapes), dtype=bool)

    for outline, shape in matches(outlines, examples.shapes, least_iou):
        right[outline] = found[shape] = True
        judged[outline] = counts[shape]
    return Verdicts(judged, right & judged, counts, found)


def score(outlines: Sequence[Outline], examples: Examples, least_iou: float = LEAST_IOU) -> Score:
    """Precision, recall and F1 on known ground. A ratio with nothing to count is 0."""
    verdicts = judge([outline.shape for outline in outlines], examples, least_iou)
    matched, predicted = int(verdicts.right.sum()), int(verdicts.judged.sum())
    return Score(
        f1=2 * matched / max(predicted + verdicts.true, 1),
        precision=matched / max(predicted, 1),
        recall=matched / max(verdicts.true, 1),
        true=verdicts.true,
        predicted=predicted,
        matched=matched,
    )
