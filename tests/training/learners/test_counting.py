"""The estimator on synthetic towns, where the true count is known."""

import dataclasses

import numpy as np
import pytest
from scipy.ndimage import gaussian_filter

from training.learners.counting import Blocks, Estimate, Obstacle, Tally, estimate_rest, obstacle

TRIALS = 300
# 95%, less what so few trials can fall short by.
LEAST_COVERAGE = 0.92


@dataclasses.dataclass
class Town:
    centres: np.ndarray
    ground: np.ndarray
    true: np.ndarray
    predicted: np.ndarray

    def blocks(self, sampled, asked=1, drawn=None):
        rest = self.ground * asked * ~sampled
        return Blocks(self.centres, self.ground, rest, sampled if drawn is None else drawn, sampled)

    def tally(self, sampled, asked=1):
        return Tally(self.predicted, self.predicted * asked * ~sampled, self.true * sampled)


def town(random, side=7, density=30, clumping=0.4, recall=0.75, drift=0.4, false=0.1, ragged=False):
    """Density and the model's recall both vary smoothly from one quarter to the next."""

    def smooth():
        field = gaussian_filter(random.normal(size=(side, side)), side / 6, mode="wrap").ravel()
        return (field - field.mean()) / field.std()

    ground = random.choice([0.03, 0.3, 1, 1], side**2) if ragged else np.ones(side**2)
    true = random.poisson(density * ground * np.exp(clumping * smooth()))
    odds = recall / (1 - recall) * np.exp(drift * smooth())
    predicted = random.binomial(true, odds / (1 + odds)) + random.poisson(false * density * ground)
    return Town(np.indices((side, side)).reshape(2, -1).T.astype(float), ground, true, predicted)


def trials(size, window=None, **kind):
    """The share of intervals that hold the truth, and their median half-width as a share of it."""
    random, held, widths = np.random.default_rng(0), [], []
    while len(held) < TRIALS:
        place = town(random, **kind)
        sampled = random.permutation(len(place.true)) < size
        asked = True if window is None else (place.centres < window).all(axis=1)
        blocks, tally = place.blocks(sampled, asked), place.tally(sampled, asked)
        if blocks.rest.any() and not obstacle(blocks):
            low, _, high = estimate_rest(blocks, tally, tally, 1).bounds()
            held.append(low <= (place.true * asked)[~sampled].sum() <= high)
            widths.append((high - low) / 2 / max((place.true * asked).sum(), 1))
    return np.mean(held), np.median(widths)


@pytest.mark.parametrize(
    ("size", "kind", "widest"),
    [
        (10, {}, 0.12),
        (5, {}, 0.22),
        (10, {"ragged": True}, 0.25),
        (10, {"recall": 0.3, "false": 0.4}, 0.35),
        (10, {"density": 3, "clumping": 1.2}, 0.35),
        (80, {"side": 20}, 0.04),
    ],
)
def test_intervals_hold_the_true_count_and_are_narrow(size, kind, widest):
    coverage, half_width = trials(size, **kind)
    assert coverage >= LEAST_COVERAGE
    assert half_width <= widest


@pytest.mark.parametrize("window", [1, 3, 10])
def test_a_polygon_has_its_own_error_however_large_the_sample(window):
    coverage, _ = trials(80, window, side=20)
    assert coverage >= LEAST_COVERAGE


@pytest.mark.parametrize("per_block", [0.03, 0.1, 0.5])
def test_a_rare_class_that_the_model_never_finds(per_block):
    random, held = np.random.default_rng(1), 0
    for _ in range(TRIALS):
        place, sampled = town(random), random.permutation(49) < 10
        rare = random.poisson(per_block, 49)
        tally = Tally(np.zeros(49), np.zeros(49), rare * sampled)
        low, _, high = estimate_rest(place.blocks(sampled), tally, place.tally(sampled), 1).bounds()
        held += low <= rare[~sampled].sum() <= high
    assert held / TRIALS >= 0.95


def test_the_correction_removes_the_models_bias():
    random = np.random.default_rng(2)
    place, errors = town(random, recall=0.5, false=0), []
    for _ in range(TRIALS):
        sampled = random.permutation(49) < 10
        tally = place.tally(sampled)
        errors.append(
            estimate_rest(place.blocks(sampled), tally, tally, 1).value - place.true[~sampled].sum()
        )
    assert place.predicted.sum() < 0.6 * place.true.sum()
    assert abs(np.mean(errors)) < 0.02 * place.true.sum()


def test_a_sample_without_errors_does_not_prove_the_model_perfect():
    place, sampled = town(np.random.default_rng(3)), np.arange(49) % 5 == 0
    place.predicted = place.true
    found = estimate_rest(place.blocks(sampled), place.tally(sampled), place.tally(sampled), 1)
    assert found.value == place.true[~sampled].sum()
    assert found.margin > 3 * 39 / 10
    assert found.next_margin < found.margin


def test_bounds_never_go_below_what_is_known():
    assert Estimate(10, 8, 0).bounds(least=5) == (5, 10, 18)
    assert Estimate(-4, 3, 0).bounds() == (0, 0, 3)


def test_four_blocks_or_a_block_among_slivers_are_too_few():
    place = town(np.random.default_rng(4))
    assert obstacle(place.blocks(np.arange(49) < 4)) is Obstacle.TOO_FEW
    assert obstacle(place.blocks(np.arange(49) < 5)) is None
    place.ground[1:5] = 0.05
    assert obstacle(place.blocks(np.arange(49) < 5)) is Obstacle.TOO_FEW


def test_blocks_finished_in_one_corner_speak_only_for_that_corner():
    random = np.random.default_rng(5)
    place, drawn = town(random, side=20), random.permutation(400) < 80
    corner = (place.centres < 10).all(axis=1)
    assert obstacle(place.blocks(drawn & corner, drawn=drawn)) is Obstacle.LOPSIDED
    assert obstacle(place.blocks(drawn & corner, asked=corner, drawn=drawn)) is None
    in_turn = [obstacle(place.blocks(drawn & (random.random(400) < 0.3), drawn=drawn)) for _ in range(100)]
    assert in_turn.count(None) >= 94
