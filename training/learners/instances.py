"""Telling neighbouring objects apart in the head's maps."""

import heapq
from collections import defaultdict

import numpy as np
from scipy import ndimage
from skimage.segmentation import watershed

from training.learners import maps

LEAST_MASK = 0.3
MOST_SEPARATION = 0.8


def separate(answers: np.ndarray) -> np.ndarray:
    """Give each object's cells a number of their own, and the background 0.

    A watershed cuts at every hint of a wall, and the pieces that belong together are then joined again.
    """
    mask = answers[maps.MASK] > LEAST_MASK
    height = ndimage.gaussian_filter(answers[maps.DEPTH] - answers[maps.EDGE] / 2, 0.7)
    seeds, count = ndimage.label(mask & (height == ndimage.maximum_filter(height, 5)))
    pieces = watershed(-height, seeds, mask=mask)
    return _Pieces(pieces, count, answers).join()[pieces]


class _Pieces:
    """Sums over each piece and along each border, which simply add up when two pieces are joined."""

    def __init__(self, pieces: np.ndarray, count: int, answers: np.ndarray) -> None:
        ys, xs = np.indices(pieces.shape)
        to_x, to_y = answers[maps.OFFSET]
        say = answers[maps.DEPTH] + 0.01  # the middle of an object knows best where its centre is
        layers = np.ones(pieces.shape), xs, ys, say, say * (xs + to_x), say * (ys + to_y)
        self.sums = list(np.column_stack([np.bincount(pieces.flat, v.flat, count + 1) for v in layers]))

        def sides(values: np.ndarray) -> np.ndarray:
            return np.array([np.append(values[1:], values[:, 1:]), np.append(values[:-1], values[:, :-1])])

        pairs = np.sort(sides(pieces), axis=0)
        border = (pairs[0] != pairs[1]) & (pairs[0] > 0)
        touching, which = np.unique(pairs[:, border], axis=1, return_inverse=True)
        edges = sides(answers[maps.EDGE])[:, border].mean(axis=0)
        totals = np.column_stack([np.bincount(which), np.bincount(which, edges)])
        self.borders: defaultdict[int, dict[int, np.ndarray]] = defaultdict(dict)
        for (one, other), total in zip(touching.T.tolist(), totals, strict=True):
            self.borders[one][other] = self.borders[other][one] = total

    def separation(self, one: int, other: int) -> float:
        """How clear the wall between two pieces is, and how far they disagree about their centre."""
        length, edge = self.borders[one][other]
        a, b = self.sums[one], self.sums[other]
        apart = np.hypot(*(a[1:3] / a[0] - b[1:3] / b[0]))
        votes_apart = np.hypot(*(a[4:] / a[3] - b[4:] / b[3]))
        return float(edge / length + 0.5 * votes_apart / (apart + 1e-3))

    def join(self) -> np.ndarray:
        """Join the least separate pair, again and again. Returns the object that each piece ends up in."""
        queue = [(self.separation(a, b), a, b) for a in self.borders for b in self.borders[a] if a < b]
        heapq.heapify(queue)
        owners = list(range(len(self.sums)))
        while queue and queue[0][0] <= MOST_SEPARATION:
            _, one, other = heapq.heappop(queue)
            if owners[one] != one or owners[other] != other:
                continue
            both = owners[one] = owners[other] = len(owners)
            owners.append(both)
            self.sums.append(self.sums[one] + self.sums[other])
            for part in (one, other):
                for neighbour, total in self.borders.pop(part).items():
                    if neighbour not in (one, other):
                        del self.borders[neighbour][part]
                        total = total + self.borders[both].get(neighbour, 0)
                        self.borders[both][neighbour] = self.borders[neighbour][both] = total
            for neighbour in self.borders[both]:
                heapq.heappush(queue, (self.separation(both, neighbour), both, neighbour))
        for piece in reversed(range(len(owners))):
            owners[piece] = owners[owners[piece]]
        return np.array(owners)
