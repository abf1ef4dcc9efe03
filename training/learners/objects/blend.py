"""Weighing what each source says, and making calibrated chances of it."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import optimize, special

# With few labels these decide. A score is in units of chance, so its logit is about four times as large.
USUAL_SLOPE, SLOPE_SPREAD = 4.0, 3.0
CROSS_SPREAD = 1.2
# A class that nobody has met yet still has this many examples.
PSEUDO_COUNT = 0.3


@dataclass(frozen=True)
class Blend:
    slopes: np.ndarray
    """(source, its score, output)"""
    biases: np.ndarray

    @classmethod
    def fit(cls, scores: np.ndarray, targets: np.ndarray, trust: np.ndarray, is_ordered: bool) -> Self:
        """From scores (thing, source, score) that were made without these targets.

        `trust` is the share that each source is expected to have. One output is a number; more are classes.
        """
        count, sources, width = scores.shape
        is_number = width == 1
        # A source's score for a class speaks for that class and, along a scale, for those near it.
        ranks = np.arange(width) - (width - 1) / 2
        patterns = np.stack([np.eye(width), *[np.outer(ranks, ranks) / (ranks @ ranks or 1)] * is_ordered])
        tied, free = sources * len(patterns), sources * width * width
        unit = 1 / USUAL_SLOPE if is_number else 1
        usual = np.concatenate([np.repeat(trust, len(patterns)) * USUAL_SLOPE * unit, np.zeros(free)])
        spread = np.repeat([SLOPE_SPREAD, CROSS_SPREAD * (not is_number) + 1e-3], [tied, free]) * unit
        flat = scores.reshape(count, -1).astype(float)
        smoothed = (
            targets if is_number else (targets + PSEUDO_COUNT / count) / (1 + width * PSEUDO_COUNT / count)
        )

        def unpack(numbers: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            given = numbers[:-width] * spread + usual
            slopes = np.tensordot(given[:tied].reshape(sources, -1), patterns, 1)
            return slopes + given[tied:].reshape(slopes.shape), numbers[-width:]

        def loss(numbers: np.ndarray) -> tuple[float, np.ndarray]:
            slopes, biases = unpack(numbers)
            outputs = flat @ slopes.reshape(-1, width) + biases
            if is_number:
                errors = outputs - smoothed
                misfit = np.square(errors).sum() / 2
            else:
                logs = special.log_softmax(outputs, axis=1)
                errors, misfit = np.exp(logs) - smoothed, -(smoothed * logs).sum()
            pull = (flat.T @ errors).reshape(slopes.shape)
            pulls = np.concatenate([np.tensordot(pull, patterns, ((1, 2), (1, 2))).ravel(), pull.ravel()])
            gradient = np.concatenate([pulls * spread + numbers[:-width], errors.sum(axis=0)])
            return (misfit + np.square(numbers[:-width]).sum() / 2) / count, gradient / count

        start = np.concatenate([0 * usual, [0] if is_number else np.log(smoothed.mean(axis=0))])
        # No source may count backwards: held-out scores of a useless one often do so by chance.
        least = np.concatenate([-usual[:tied] / spread[:tied], np.full(free + width, -np.inf)])
        best = optimize.minimize(
            loss, start, jac=True, method="L-BFGS-B", bounds=optimize.Bounds(least, np.inf)
        )
        return cls(*unpack(best.x))

    def __call__(self, scores: np.ndarray) -> np.ndarray:
        outputs = np.tensordot(scores, self.slopes, 2) + self.biases
        return outputs if len(self.biases) == 1 else special.softmax(outputs, axis=1)


def class_weights(chances: np.ndarray) -> np.ndarray:
    """Choosing the class whose chance times its weight is greatest gives the best macro F1 to be expected."""
    chances, weights = chances[:: len(chances) // 2000 + 1], np.ones(chances.shape[1])
    eye = np.eye(len(weights))

    def expected(trial: np.ndarray) -> float:
        chosen = eye[(chances * trial).argmax(axis=1)]
        return ((chosen * chances).sum(axis=0) / (chosen + chances).sum(axis=0)).sum()

    for index in [*range(len(weights))] * 2:
        weights = max((weights * factor ** eye[index] for factor in (1, 1.25, 1.6, 2, 3)), key=expected)
    return weights
