"""Where things lie: who is near whom, and which are held out together."""

import numpy as np
from scipy import sparse
from scipy.spatial import KDTree

from training.learners.counting import equal_blocks

NEAREST = 32
# In typical distances from one thing to the next.
REACH = 5
# A lone neighbour far away says little.
DOUBT = 0.5
LARGEST_BLOCK, SMALLEST_BLOCK = 512, 16
FEWEST_BLOCKS = 20
# Where a few blocks hold most things, each fills a fold, and may take a whole class out of training with it.
FEWEST_EQUAL_BLOCKS = 12


def neighbourhood(places: np.ndarray, is_seen: np.ndarray) -> sparse.csr_array:
    """Multiplying scores by this gives each thing the mean of its neighbours'."""
    count, seen = len(places), np.flatnonzero(is_seen)
    if len(seen) < 2:
        return sparse.csr_array((count, count))
    distances, found = KDTree(places[seen]).query(places, min(NEAREST + 1, len(seen)))
    weights = np.exp(-distances / (REACH * np.median(distances[:, 1]) + 1e-9))
    weights[seen[found] == np.arange(count)[:, None]] = 0
    weights /= weights.sum(axis=1, keepdims=True) + DOUBT
    starts = np.arange(count + 1) * found.shape[1]
    return sparse.csr_array((weights.ravel().astype(np.float32), seen[found].ravel(), starts), (count, count))


def blocks_of(places: np.ndarray) -> np.ndarray:
    """A number for each place's square of ground. Squares are as large as leaves enough of them."""
    side = LARGEST_BLOCK
    while True:
        blocks = np.unique(np.floor(places / side), axis=0, return_inverse=True)[1]
        sizes = np.bincount(blocks)
        if side <= SMALLEST_BLOCK or (
            len(sizes) > FEWEST_BLOCKS and equal_blocks(sizes) >= FEWEST_EQUAL_BLOCKS
        ):
            return blocks
        side //= 2


def folds_of(groups: np.ndarray, count: int) -> np.ndarray:
    """Whole groups go to the emptiest fold, largest first."""
    _, members, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    folds, loads = np.zeros(len(sizes), int), np.zeros(count)
    for group in np.argsort(-sizes, kind="stable"):
        folds[group] = loads.argmin()
        loads[folds[group]] += sizes[group]
    return folds[members]
