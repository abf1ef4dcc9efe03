"""Simulated disasters, graded by a miscalibrated model whose errors cluster in space."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from training.learners.correcting import Sample, correct_chances, correct_numbers


@dataclass(frozen=True)
class World:
    """Lengths are shares of the area's width."""

    footprints: int = 6000
    blocks_a_side: int = 10
    reach: float = 0.05
    """How far the model's errors are alike."""
    strength: float = 0.8
    """Their standard deviation, in log odds."""
    level: float = -1.5
    is_number: bool = False


def field(dice, places, reach):
    """Random values of variance 1 whose correlation falls off exponentially."""
    waves = dice.normal(size=(2, 60)) / np.abs(dice.normal(size=60)) / reach
    return np.cos((places @ waves + dice.uniform(0, 2 * np.pi, 60)).astype(np.float32)).sum(axis=1) / 30**0.5


def cells(places, side):
    return np.unique((places * side).astype(int) @ (1, side), return_inverse=True)[1]


def trial(world, seed, sides=(1, 3, 12)):
    """For districts so many to a side: whether each interval holds, its width, and the model's own error."""
    dice = np.random.default_rng(seed)
    spots = dice.random((4 * world.footprints, 2))
    density = np.exp(0.8 * field(dice, spots, 0.2))
    places = spots[dice.choice(len(spots), world.footprints, replace=False, p=density / density.sum())]
    visible = world.level + field(dice, places, 0.3) + 1.5 * dice.normal(size=len(places))
    actual = visible + world.strength * field(dice, places, world.reach)
    # Too sure or too timid, off level, and bent in a way that no straight line mends.
    said = dice.uniform(0.6, 1.8) * visible + dice.normal(0, 0.8) + dice.normal(0, 0.3) * np.tanh(visible)

    blocks = cells(places, world.blocks_a_side)
    sampled = np.isin(blocks, dice.permutation(blocks.max() + 1)[: round(0.2 * (blocks.max() + 1))])
    # The model chooses what else people grade: what it is least sure of.
    chosen = np.abs(said) < np.quantile(np.abs(said), 0.1)
    sample = Sample(places, sampled, ~sampled & ~chosen)
    if world.is_number:
        truth = actual + dice.normal(size=len(places))
        correction = correct_numbers(sample, said, truth)
    else:
        truth, said = dice.random(len(places)) < expit(actual), expit(said)
        correction = correct_chances(sample, said, truth)

    results = []
    for side in sides:
        groups = cells(places, side)
        sizes, sums, wanted, raw = (
            np.bincount(groups, each * sample.rest) for each in (1.0, correction.values, truth, said)
        )
        bounds = correction.bounds(sums, groups)
        low, high = bounds if world.is_number else np.round(bounds)
        rows = [(low <= wanted) & (wanted <= high), high - low, np.abs(sums - wanted), np.abs(raw - wanted)]
        results.append(np.array(rows)[:, sizes > 0].mean(axis=1))
    return np.array(results)
