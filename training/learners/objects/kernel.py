"""Ridge regression on how alike two things look."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg

REACH = 0.25
RIDGE = 0.7
# Time grows with the cube of this. Beyond it, a sample of the common classes is learned from.
MOST_LANDMARKS = 6000
BLOCK = 2048


def likeness(some: np.ndarray, others: np.ndarray) -> np.ndarray:
    closeness = some @ others.T
    closeness -= np.square(some).sum(axis=1)[:, None] / 2
    closeness -= np.square(others).sum(axis=1) / 2
    closeness *= 2 * REACH
    return np.exp(closeness, out=closeness)


@dataclass(frozen=True)
class Kernel:
    landmarks: np.ndarray
    coefficients: np.ndarray
    """(landmark, version, score). Each version but the last was fitted without one fold."""

    @classmethod
    def fit(
        cls, digests: np.ndarray, targets: np.ndarray, weights: np.ndarray, folds: np.ndarray, fold_count: int
    ) -> Self:
        """Targets have a mean of zero."""
        rows = np.arange(len(weights))
        if len(rows) > MOST_LANDMARKS:
            # Examples of rare classes, which are the heavier, are all kept. The others stand for more.
            chances = np.minimum(1, MOST_LANDMARKS * weights**4 / (weights**4).sum())
            rows = np.flatnonzero(np.random.default_rng(0).random(len(rows)) < chances)
            weights = weights / chances
        landmarks = digests[rows].astype(np.float16)
        gram = likeness(*[landmarks.astype(np.float32)] * 2)
        gram[np.diag_indices(len(rows))] += RIDGE / weights[rows]
        coefficients = np.zeros((len(rows), fold_count + 1, targets.shape[1]), np.float32)
        for version in range(fold_count + 1):
            if len(kept := np.flatnonzero(folds[rows] != version)):
                factor = linalg.cho_factor(gram[kept][:, kept].T, overwrite_a=True, check_finite=False)
                wanted = targets[rows[kept]].astype(np.float32)
                coefficients[kept, version] = linalg.cho_solve(factor, wanted, check_finite=False)
        return cls(landmarks, coefficients)

    def scores(self, digests: np.ndarray) -> np.ndarray:
        """(thing, version, score). Zero for a thing that no picture shows."""
        landmarks, flat = (
            self.landmarks.astype(np.float32),
            self.coefficients.reshape(len(self.landmarks), -1),
        )
        blocks = [
            likeness(digests[at : at + BLOCK], landmarks) @ flat for at in range(0, len(digests), BLOCK)
        ]
        return np.nan_to_num(np.concatenate(blocks)).reshape(len(digests), *self.coefficients.shape[1:])
