import numpy as np
import pytest

from tests.training.learners.disasters import World, trial
from training.learners.correcting import Sample, correct_chances, correct_numbers


@pytest.mark.parametrize("is_number", [False, True])
def test_intervals_hold_about_19_times_in_20_and_beat_the_models_own_sum(is_number):
    world = World(footprints=3000, is_number=is_number)
    held, width, error, uncorrected = np.mean([trial(world, seed) for seed in range(50)], axis=0).T
    assert (held > 0.9).all()
    assert (held[1:] < 0.985).all()
    # An interval that is just wide enough for normal errors is 4.9 times their mean size.
    assert (width < 6.5 * error).all()
    assert error[0] < uncorrected[0] / 3


def test_a_sample_that_shows_nothing_rules_nothing_out():
    places = np.random.default_rng(0).random((1000, 2))
    sampled, groups = np.arange(1000) < 100, np.zeros(1000, int)
    sample = Sample(places, sampled, ~sampled)
    correction = correct_chances(sample, np.zeros(1000), np.zeros(1000, bool))
    (low,), (high,) = correction.bounds(correction.values[~sampled].sum(keepdims=True), groups)
    assert low < 0.5 < 10 < high < 200

    alike = correct_numbers(Sample(0 * places, sampled, ~sampled), np.ones(1000), np.full(1000, 3.0))
    assert np.ravel(alike.bounds(alike.values[~sampled].sum(keepdims=True), groups)) == pytest.approx(
        [2700] * 2
    )
