"""Which things to ask people about next."""

import numpy as np

from training.learners.objects.columns import choose_inputs, matrix_of
from training.learners.objects.kernel import RIDGE, likeness
from training.learners.objects.model import Evidence

CONSIDERED = 1500
MOST_KNOWN = 1000


def looks_of(evidence: Evidence) -> np.ndarray:
    """A row for each thing, to tell it from others by: its pictures if there are any, or its columns."""
    parts = list(evidence.digests.values())
    if not parts:
        matrix = np.nan_to_num(matrix_of(evidence.columns, choose_inputs(evidence.columns)))
        standard = (matrix - matrix.mean(axis=0)) / (matrix.std(axis=0) + 1e-6)
        parts = [standard.clip(-3, 3) / max(matrix.shape[1], 1) ** 0.5]
    return np.nan_to_num(np.concatenate(parts, axis=1)) / len(parts) ** 0.5


def most_useful(
    digests: np.ndarray, known: np.ndarray, free: np.ndarray, interest: np.ndarray, count: int
) -> np.ndarray:
    """Of the rows `free`, those whose answers would tell most about the others, given the rows `known`.

    Each choice allows for the ones before it, so a batch is varied. `interest` weighs each free row.
    """
    random = np.random.default_rng(len(known))
    sample = random.permutation(len(free))[:CONSIDERED]
    rows, weights = free[sample], interest[sample].astype(np.float32) + 1e-6
    doubt = likeness(digests[rows], digests[rows])
    if len(known := random.permutation(known)[:MOST_KNOWN]):
        told = likeness(digests[known], digests[rows])
        among = likeness(digests[known], digests[known]) + RIDGE * np.eye(len(known), dtype=np.float32)
        doubt -= told.T @ np.linalg.solve(among, told)
    chosen = []
    for _ in range(min(count, len(rows))):
        best = np.argmax(weights * (np.einsum("ij,ij->i", doubt, doubt) + 1e-9) / (doubt.diagonal() + RIDGE))
        doubt -= np.outer(doubt[best], doubt[best] / (doubt[best, best] + RIDGE))
        weights[best] = -1
        chosen.append(best)
    return rows[chosen]


def interest_in(chances: np.ndarray) -> np.ndarray:
    """From 0 to 1. It is highest for things that may be of a rare class, which are the ones it lacks."""
    rarity = chances @ chances.mean(axis=0) ** -0.5
    return np.searchsorted(np.sort(rarity), rarity, "right") / len(rarity)
