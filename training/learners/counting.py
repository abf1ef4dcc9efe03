"""Correcting a model's count with a random sample of labelled blocks, each block one unit.

The model's errors on the sampled blocks, per unit of their size, are carried over to the rest: the
ground that was asked about and is not finished. Every array here has one row for each block.
"""

import enum
import functools
import math
from dataclasses import dataclass

import numpy as np
from scipy.special import stdtrit

CONFIDENCE = 0.95
FEWEST_BLOCKS = 5
# A few large blocks among slivers are worth only so many of equal size.
FEWEST_EQUAL_BLOCKS = 3
# A block's size is mostly what the model finds in it. The remainder goes by its ground, so that what the
# model misses altogether is corrected too.
GROUND_SHARE = 0.3
# The rule of three: a sample with no error in it is still consistent with this many.
UNSEEN_ERRORS = 3
# Neighbouring blocks err alike. A small sample cannot show by how much, so this share of the variance is
# assumed to be common to regions, on grids of these many regions a side.
REGIONAL_SHARE = 0.5
REGION_GRIDS = (2, 4, 8)
# A sample is lopsided if fewer than this share of random ones lie as far from the rest.
LOPSIDED = 0.02
SHUFFLES = 500
# The outlook is for labelling this share of what is left.
NEXT_SHARE = 0.25


class Obstacle(enum.Enum):
    """Why a sample gives no interval."""

    TOO_FEW = enum.auto()
    LOPSIDED = enum.auto()


@dataclass(frozen=True)
class Blocks:
    centres: np.ndarray
    ground: np.ndarray
    """Area, in any unit."""
    rest: np.ndarray
    """The area that is to be estimated."""
    drawn: np.ndarray
    """Drawn at random, and never learned from."""
    sampled: np.ndarray
    """Drawn and finished."""

    @functools.cached_property
    def regions(self) -> list[np.ndarray]:
        """For each grid, the region that each block is in."""
        shifted = self.centres - self.centres.min(axis=0)
        places = shifted / (shifted.max() or 1)
        return [np.minimum(places * side, side - 1).astype(int) @ (1, side) for side in REGION_GRIDS]


@dataclass(frozen=True)
class Tally:
    """One quantity, such as the roof area of a class."""

    predicted: np.ndarray
    predicted_in_rest: np.ndarray
    labelled: np.ndarray


@dataclass(frozen=True)
class Estimate:
    value: float
    margin: float
    next_margin: float
    """What the margin would be after NEXT_SHARE more of the project, with the same model."""

    def bounds(self, least: float = 0) -> tuple[float, float, float]:
        """The interval's low end, the value and the high end, given that `least` is known to be there."""
        value = max(self.value, least)
        return max(self.value - self.margin, least), value, value + self.margin


def obstacle(blocks: Blocks) -> Obstacle | None:
    sampled = blocks.ground[blocks.sampled]
    if len(sampled) < FEWEST_BLOCKS or equal_blocks(sampled) < FEWEST_EQUAL_BLOCKS:
        return Obstacle.TOO_FEW
    return Obstacle.LOPSIDED if _is_lopsided(blocks) else None


def estimate_rest(blocks: Blocks, tally: Tally, all_classes: Tally, unit: float) -> Estimate:
    """The quantity on the rest, from a sample with no obstacle. `unit` is what one structure adds to it.

    Sizes come from `all_classes`, so that the estimates of the classes add up to that of the whole.
    """
    sizes, rest_sizes = _sizes(blocks, all_classes)
    size = sizes[blocks.sampled]
    sample, rest = size.sum(), rest_sizes.sum()
    errors = (tally.labelled - tally.predicted)[blocks.sampled]
    rate = errors.sum() / sample

    # A large block pulls the rate towards itself, which shrinks its own residual.
    squares = ((errors - rate * size) ** 2 / (1 - size / sample)).sum()
    # A few blocks can agree by luck. Misses are taken to be no more regular than a Poisson process.
    squares = max(squares, errors.sum() * unit)
    variance = (squares + UNSEEN_ERRORS * unit**2) / sample
    # Ground that is rich in a class has more of that class's errors than its size suggests.
    variance *= max(1, tally.predicted_in_rest.sum() / (tally.predicted.sum() or 1) / rest)

    equal = equal_blocks(size)
    scattered = _scattered(rest, sample)
    regional = rest**2 * _imbalance(blocks, rest_sizes, sizes * blocks.sampled) * equal / sample
    spread = scattered + REGIONAL_SHARE * max(0, regional - scattered)
    margin = _quantile(equal) * math.sqrt(variance * spread)

    growth = 1 + NEXT_SHARE * (blocks.drawn.sum() / len(size) - 1)
    narrowing = math.sqrt(_scattered(rest * (1 - NEXT_SHARE), sample * growth) / scattered)
    return Estimate(
        value=float(tally.predicted_in_rest.sum() + rate * rest),
        margin=margin,
        next_margin=margin * narrowing * _quantile(equal * growth) / _quantile(equal),
    )


def _sizes(blocks: Blocks, tally: Tally) -> tuple[np.ndarray, np.ndarray]:
    """Of each block and of its rest, as shares of the project."""
    found = tally.predicted.sum()
    per_ground = (GROUND_SHARE if found else 1) / blocks.ground.sum()
    per_find = (1 - GROUND_SHARE) / found if found else 0
    return (
        per_ground * blocks.ground + per_find * tally.predicted,
        per_ground * blocks.rest + per_find * tally.predicted_in_rest,
    )


def _scattered(rest: float, sample: float) -> float:
    """Variance, per unit, if blocks err independently: the rest's own error, and the correction's."""
    return rest + rest**2 / sample


def _imbalance(blocks: Blocks, rest: np.ndarray, sample: np.ndarray) -> float:
    """How differently two weightings are spread over the regions. Zero if they are spread alike."""
    difference = rest / rest.sum() - sample / sample.sum()
    return float(np.mean([(np.bincount(regions, difference) ** 2).sum() for regions in blocks.regions]))


def _is_lopsided(blocks: Blocks) -> bool:
    """Whether the drawn blocks that got finished lie further from the rest than chance would have it."""
    if np.array_equal(blocks.drawn, blocks.sampled):
        return False
    random, shuffled = np.random.default_rng(0), blocks.sampled.copy()
    observed, as_far = _imbalance(blocks, blocks.rest, blocks.sampled), 0
    for _ in range(SHUFFLES):
        shuffled[blocks.drawn] = random.permutation(shuffled[blocks.drawn])
        as_far += _imbalance(blocks, blocks.rest, shuffled) >= observed
        if as_far >= LOPSIDED * SHUFFLES:
            return False
    return True


def equal_blocks(sizes: np.ndarray) -> float:
    """Kish's effective sample size."""
    return float(sizes.sum() ** 2 / (sizes**2).sum())


def _quantile(blocks: float) -> float:
    return float(stdtrit(max(blocks - 1, 1), (1 + CONFIDENCE) / 2))
