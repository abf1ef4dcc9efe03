import numpy as np
import pytest
from scipy.special import expit

from training.learners.confidence import BREAK_EVEN, Calibration, cheapest_cutoff


def test_many_verdicts_set_the_calibration():
    random = np.random.default_rng(0)
    evidences = random.normal(0, 1.5, 5000)
    fitted = Calibration.fit(evidences, random.random(5000) < expit(2 * evidences - 1))
    assert (fitted.slope, fitted.intercept) == pytest.approx((2, -1), abs=0.15)


def test_few_verdicts_barely_move_the_defaults():
    assert Calibration.fit(np.array([]), np.array([], bool)) == Calibration()
    assert cheapest_cutoff(np.array([]), np.array([], bool), 0) == pytest.approx(BREAK_EVEN)
    assert Calibration.fit(np.array([1.0, 2.0]), np.array([False, False])).confidence(2) > 0.5


def test_the_cutoff_rises_above_outlines_that_cost_more_than_they_save():
    confidences = np.linspace(0, 1, 2000)
    assert cheapest_cutoff(confidences, confidences > 0.45, 1100) == pytest.approx(0.45, abs=0.02)


def test_the_cutoff_leans_towards_the_true_count():
    confidences = np.linspace(0, 1, 300)
    right = np.random.default_rng(0).random(300) < confidences
    scarce, plenty = (cheapest_cutoff(confidences, right, true) for true in (160, 400))
    assert plenty < BREAK_EVEN < scarce
