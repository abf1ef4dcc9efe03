"""How good some answers are."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from training.learners.objects.model import Answers

RESAMPLES = 300
FEWEST_GROUPS = 5
BANDS = 5


def auroc(is_true: np.ndarray, chances: np.ndarray) -> float | None:
    true, false = chances[is_true], np.sort(chances[~is_true])
    if not len(true) or not len(false):
        return None
    below = np.searchsorted(false, true, "left") + np.searchsorted(false, true, "right")
    return float(below.mean() / 2 / len(false))


def confusion(truth: np.ndarray, grades: np.ndarray, width: int) -> np.ndarray:
    """(what people said, what the model said)"""
    return np.bincount(truth * width + grades, minlength=width * width).reshape(width, width)


def scores_of(answers: Answers, truth: np.ndarray, severe: Sequence[bool]) -> dict[str, Any]:
    """Every answer must be assessed. A score that these labels cannot give is left out."""
    outputs, width = answers.outputs, answers.outputs.shape[1]
    found: dict[str, Any]
    if width == 1:
        errors = outputs[:, 0] - truth
        found = {"loss": np.square(errors).mean(), "mean_error": np.abs(errors).mean()}
        found["r2"] = 1 - found["loss"] / truth.var() if truth.var() else None
    else:
        table = confusion(truth, answers.grades, width)
        there, said = table.sum(axis=1), table.sum(axis=0)
        found = {
            "loss": np.square(outputs - np.eye(width)[truth]).sum(axis=1).mean(),
            "accuracy": table.trace() / len(truth),
            "commonest": there.max() / len(truth),
            # Less what it would get right if it dealt the same grades out at random.
            "beyond_luck": (table.trace() - there @ said / len(truth)) / len(truth),
            "macro_f1": np.mean(2 * table.diagonal()[there > 0] / (there + said)[there > 0]),
            "auroc": auroc(np.asarray(severe)[truth], outputs @ np.asarray(severe)),
        }
    return {"true": len(truth)} | {name: float(each) for name, each in found.items() if each is not None}


def against_chance(
    answers: Answers, truth: np.ndarray, severe: Sequence[bool], groups: np.ndarray, metric: str
) -> dict[str, Any]:
    """A 95% interval from drawing whole groups again, since neighbours fare alike. Empty with too few."""
    members = [np.flatnonzero(groups == group) for group in np.unique(groups)]
    if len(members) < FEWEST_GROUPS:
        return {}
    random, draws = np.random.default_rng(0), []
    for _ in range(RESAMPLES):
        rows = np.concatenate([members[index] for index in random.integers(len(members), size=len(members))])
        drawn = scores_of(answers.of(rows), truth[rows], severe)
        if metric in drawn:
            lead = drawn["auroc"] - 0.5 if metric == "auroc" else drawn.get("beyond_luck", drawn[metric])
            draws.append((drawn[metric], lead))
    if len(draws) < RESAMPLES / 2:
        return {}
    (low, lead), (high, _) = np.percentile(draws, [2.5, 97.5], axis=0)
    if low == 1:
        # No draw can show an error that the sample lacks, but three of them might have been missed.
        sides = np.bincount(np.asarray(severe)[truth]) if metric == "auroc" else [len(truth)]
        low = max(0, 1 - 3 / min(sides))
    return {"low": float(low), "high": float(high), "beats_chance": bool(lead > 1e-9)}


def calibration(is_true: np.ndarray, chances: np.ndarray) -> list[dict[str, Any]]:
    """For each band of chances, how often it came true."""
    bands = (chances * BANDS).astype(int).clip(max=BANDS - 1)
    return [
        {
            "count": int((bands == band).sum()),
            "said": float(chances[bands == band].mean()),
            "true": float(is_true[bands == band].mean()),
        }
        for band in np.unique(bands)
    ]
