"""Totals of a model's grades, corrected by a random sample of people's, with errors that cluster in space.

The sample recalibrates the model. What error is left is split between each footprint alone and the cells
of grids of every size, which gives the variance of a sum over any ground. Arrays have a row for each
footprint.
"""

import functools
from dataclasses import dataclass

import numpy as np
from scipy import linalg, optimize, sparse
from scipy.special import expit, logit, ndtri, softmax

from training.learners.counting import CONFIDENCE

QUANTILE = float(ndtri((1 + CONFIDENCE) / 2))
# No chance is taken to be nearer than this to 0 or 1.
SUREST = 1e-3
# How far the level and the slope may be from the model's own, as precisions, before the sample is seen.
PRIOR = np.diag([1 / 2**2, 1 / 0.5**2])
# The share of an error's variance that neighbours have in common. Each is as likely before the sample.
# Chance alone decides much of a yes or a no, and need decide none of a number.
SHARED_OF_COUNTS, SHARED_OF_NUMBERS = np.geomspace(0.05, 0.7, 10), np.linspace(0.1, 0.9, 10)
# That share is spread over the grids about some size, by so many doublings either way.
SPREADS = (1, 3)
MOST_GRIDS = 24
SHIFT = np.array([0.7549, 0.5698])
# The finest grid has at least this many footprints to a cell.
LEAST_PER_CELL = 3
# The sample is summed into at most this many patches, to see how its errors cluster.
MOST_PATCHES = 250


@dataclass(frozen=True)
class Sample:
    places: np.ndarray
    """(footprint, 2), in any plane."""
    sampled: np.ndarray
    """Graded by people, on ground that was drawn at random."""
    rest: np.ndarray
    """Graded by the model alone."""

    @functools.cached_property
    def grids(self) -> list[np.ndarray]:
        """The cell of each footprint. Each grid halves the one before, and in the last each is alone."""
        shifted = self.places - self.places.min(axis=0)
        unit = shifted / (shifted.max() or 1)
        grids: list[np.ndarray] = []
        for level in range(1, MOST_GRIDS + 1):
            # Out of step with each other, as districts are with them all.
            places = (unit * 2**level + level * SHIFT % 1).astype(np.int64)
            found, cells = np.unique(places @ (1, 2**32), return_inverse=True)
            if grids and len(found) * LEAST_PER_CELL > len(unit):
                break
            grids.append(cells)
        return [*grids, np.arange(len(unit))]


@dataclass(frozen=True)
class Correction:
    """Of one quantity: the chance of some classes, or a number."""

    sample: Sample
    values: np.ndarray
    features: np.ndarray
    gains: np.ndarray
    """How fast a value moves with the fitted level."""
    scatter: np.ndarray
    """The standard deviation of a footprint's error."""
    errors: np.ndarray
    """Of the sampled footprints."""
    prior: np.ndarray
    is_count: bool

    def bounds(self, sums: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The interval about each group's sum over the rest."""
        spread = QUANTILE**2 * self._variances(groups, len(sums))
        if not self.is_count:
            return sums - np.sqrt(spread), sums + np.sqrt(spread)
        # Wilson's interval, for as many independent footprints as give that variance. It is skewed near 0.
        sizes = np.bincount(groups, self.sample.rest, len(sums)).clip(min=1e-9)
        share = (sums / sizes).clip(1e-9, 1 - 1e-9)
        least = np.bincount(groups, self.gains * self.sample.rest, len(sums)) / sizes
        weight = spread / sizes**2 / np.maximum(share * (1 - share), least)
        middle, margin = share + weight / 2, np.sqrt(weight * share * (1 - share) + weight**2 / 4)
        return sizes * (middle - margin) / (1 + weight), sizes * (middle + margin) / (1 + weight)

    def _variances(self, groups: np.ndarray, count: int) -> np.ndarray:
        """For each group, the variance of its sum over the rest: its own errors, less the correction's."""
        rest, sampled = self.sample.rest, self.sample.sampled
        seen = self.features[sampled]
        pulls = _sums(groups[rest], count, self.gains[rest]) @ self.features[rest]
        leverage = pulls @ np.linalg.pinv(seen.T * self.gains[sampled] @ seen + self.prior)
        total = (leverage @ self.prior * leverage).sum(axis=1)
        for share, cells in zip(self.shares, self.sample.grids, strict=True):
            size = cells.max() + 1
            own = sparse.csr_array((self.scatter[rest], (groups[rest], cells[rest])), (count, size))
            lent = _sums(cells[sampled], size, self.scatter[sampled]) @ seen
            crossed = leverage * (leverage @ (lent.T @ lent) - 2 * (own @ lent))
            total += share * (own.power(2).sum(axis=1) + crossed.sum(axis=1))
        return total.clip(min=0)

    @functools.cached_property
    def shares(self) -> np.ndarray:
        """The share of the variance on each grid: its mean over all ways to cluster, by their likelihood."""
        sampled = self.sample.sampled
        grids = [np.unique(cells[sampled], return_inverse=True)[1] for cells in self.sample.grids]
        patches = [cells for cells in grids if cells.max() < MOST_PATCHES][-1]
        scatter = self.scatter[sampled]
        scale = np.bincount(patches, scatter**2) ** -0.5
        # The fit has taken the common level out of the errors, so only their contrasts are evidence.
        contrasts = linalg.null_space([scale * np.bincount(patches, self.gains[sampled])]).T * scale
        errors = contrasts @ np.bincount(patches, self.errors)
        members = (sparse.csr_array((scatter, (cells, patches))) for cells in grids[:-1])
        kernels = np.array([contrasts @ (each.T @ each @ contrasts.T) for each in members])

        shared = SHARED_OF_COUNTS if self.is_count else SHARED_OF_NUMBERS
        levels, shares, fits = np.arange(len(kernels)), [], []
        for spread in SPREADS:
            for middle in levels[::spread]:
                profile = softmax(-0.5 * ((levels - middle) / spread) ** 2)
                strengths, axes = np.linalg.eigh(np.tensordot(profile, kernels, 1))
                variances = 1 + shared[:, None] * (strengths - 1)
                fits.append(-0.5 * (np.log(variances) + (errors @ axes) ** 2 / variances).sum(axis=1))
                shares.append(np.column_stack([np.outer(shared, profile), 1 - shared]))
        return softmax(np.concatenate(fits)) @ np.concatenate(shares)


def correct_chances(sample: Sample, chances: np.ndarray, truth: np.ndarray) -> Correction:
    """A logistic regression of the truth on the model's log odds, which starts from trusting the model."""
    odds = logit(chances.astype(float).clip(SUREST, 1 - SUREST))
    features = np.column_stack([np.ones(len(odds)), odds - odds[sample.sampled].mean()])
    seen, start, wanted = features[sample.sampled], odds[sample.sampled], truth[sample.sampled]

    def cost(weights: np.ndarray) -> float:
        moved = start + seen @ weights
        return (np.logaddexp(0, moved) - wanted * moved).sum() + weights @ PRIOR @ weights / 2

    def slope(weights: np.ndarray) -> np.ndarray:
        return (expit(start + seen @ weights) - wanted) @ seen + PRIOR @ weights

    values = expit(odds + features @ optimize.minimize(cost, np.zeros(2), jac=slope).x)
    gains = np.maximum(values * (1 - values), SUREST)
    return Correction(
        sample, values, features, gains, np.sqrt(gains), wanted - values[sample.sampled], PRIOR, True
    )


def correct_numbers(sample: Sample, numbers: np.ndarray, truth: np.ndarray) -> Correction:
    """A straight line through the truth against the model's numbers."""
    numbers, sampled = numbers.astype(float), sample.sampled
    features = np.column_stack([np.ones(len(numbers)), numbers - numbers[sampled].mean()])
    features[:, 1] /= numbers.std() or 1
    seen = features[sampled]
    values = numbers + features @ np.linalg.lstsq(seen, (truth - numbers)[sampled])[0]
    errors, ones = (truth - values)[sampled], np.ones(len(numbers))
    scatter = max(errors.std(ddof=2), np.finfo(np.float32).eps)
    return Correction(sample, values, features, ones, ones * scatter, errors, 0 * PRIOR, False)


def _sums(groups: np.ndarray, count: int, weights: np.ndarray) -> sparse.csr_array:
    """A matrix that sums weighted rows by group."""
    return sparse.csr_array((weights, (groups, np.arange(len(groups)))), (count, len(groups)))
