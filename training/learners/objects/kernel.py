"""Ridge regression on how alike two things look."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy import linalg

REACH = 0.25
RIDGE = 0.7
# Beyond this many examples, all are still learned from, but things are compared with only these.
MOST_LANDMARKS = 1500
BLOCK = 4096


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
        # Heavier examples, which are those of rare classes, are the likelier to be landmarks.
        order = np.argsort(np.random.default_rng(0).exponential(size=len(weights)) / weights**4)
        landmarks = digests[order[:MOST_LANDMARKS]].astype(np.float16)
        exact = landmarks.astype(np.float32)
        eye = np.eye(len(landmarks), dtype=np.float32)
        root = linalg.cholesky(likeness(exact, exact) + 1e-2 * eye, lower=True, check_finite=False)
        unmix = linalg.lapack.strtri(root, lower=True)[0]
        scale = np.sqrt(weights, dtype=np.float32)[:, None]
        sums = []
        for fold in range(fold_count):
            rows = folds == fold
            features = likeness(digests[rows], exact) @ unmix.T * scale[rows]
            sums.append(
                (features.T @ features, features.T @ (targets[rows] * scale[rows]).astype(np.float32))
            )
        gram, pull = (sum(each) for each in zip(*sums, strict=True))
        gram += RIDGE * eye
        versions = [
            linalg.cho_solve(linalg.cho_factor(gram - its_gram, check_finite=False), pull - its_pull)
            for its_gram, its_pull in [*sums, (0, 0)]
        ]
        return cls(landmarks, np.stack([unmix.T @ each for each in versions], axis=1))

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
