"""How likely an outline is to be right, and from what likelihood it is worth showing."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage
from scipy.optimize import minimize
from scipy.special import expit

from training.learners import maps

TYPICAL_AREA = 144  # cells: the working resolution gives the median object about this many

# Log-odds of a match at IoU 0.5, by logistic regression on held-out ground of drone and satellite scenes.
# In the order of `signs`.
SIGN_WEIGHTS = np.array([-1.06, -3.24, 3.25, 0.81, 0.75, -0.11])

# Accepting a right outline takes one action where drawing takes three or more. Rejecting takes one.
SAVED_BY_RIGHT = 2.0
LOST_BY_WRONG = 1.0
MISCOUNT_COST = 0.5  # for each outline too many or too few
BREAK_EVEN = LOST_BY_WRONG / (SAVED_BY_RIGHT + LOST_BY_WRONG)

PRIOR_PRECISION = np.array([8.0, 3.0])  # of slope and intercept: a few outlines should barely move them
TRUSTED_VERDICTS = 300  # this many weigh as much as the confidences that they test
TRUSTED_COUNT = 50  # a count of this many shapes is half believed


def signs(blob: np.ndarray, answers: np.ndarray) -> np.ndarray:
    """What tells a whole object from a fragment, a clump or a false alarm. `answers` cover the blob's box."""
    places = np.argwhere(blob).T[::-1]
    from_centre = places - places.mean(axis=1, keepdims=True)
    disagreement = np.linalg.norm(from_centre + answers[maps.OFFSET][:, blob]) / np.linalg.norm(from_centre)
    rim = blob & ~ndimage.binary_erosion(blob)
    means = answers[:, blob].mean(axis=1)
    regularity = max(np.hypot(*means[maps.DIRECTION]), means[maps.ROUND])
    odd_size = np.log(blob.sum() / TYPICAL_AREA) ** 2
    return np.array(
        [1, disagreement, answers[maps.EDGE][rim].mean(), means[maps.DEPTH], regularity, odd_size]
    )


def evidence(blob: np.ndarray, answers: np.ndarray) -> float:
    return float(signs(blob, answers) @ SIGN_WEIGHTS)


@dataclass(frozen=True)
class Calibration:
    """Turns evidence into the chance of being right in one project."""

    slope: float = 1.0
    intercept: float = 0.0

    def confidence(self, evidence: float) -> float:
        return float(expit(self.slope * evidence + self.intercept))

    @classmethod
    def fit(cls, evidences: np.ndarray, right: np.ndarray) -> "Calibration":
        """Platt scaling, drawn towards the defaults."""
        prior = np.array([cls.slope, cls.intercept])

        def surprise(line: np.ndarray) -> float:
            odds = line[0] * evidences + line[1]
            return (np.logaddexp(0, odds) - right * odds).sum() + PRIOR_PRECISION @ (line - prior) ** 2 / 2

        return cls(*minimize(surprise, prior, bounds=[(0.2, None), (None, None)]).x.tolist())


def cheapest_cutoff(confidences: np.ndarray, right: np.ndarray, true: int) -> float:
    """The cut-off that saves mappers most. With few verdicts it stays where right and wrong break even.

    Savings hardly change near their peak, so it leans towards showing as many outlines as are `true`.
    """
    trust = len(right) / (len(right) + TRUSTED_VERDICTS)
    chances = trust * right + (1 - trust) * confidences
    savings = chances * SAVED_BY_RIGHT - (1 - chances) * LOST_BY_WRONG
    miscount_cost = MISCOUNT_COST * true / (true + TRUSTED_COUNT)

    def worth(cutoff: float) -> float:
        shown = confidences >= cutoff
        return savings[shown].sum() - miscount_cost * abs(shown.sum() - true)

    options = sorted(BREAK_EVEN + np.linspace(-0.2, 0.2, 21), key=lambda cutoff: abs(cutoff - BREAK_EVEN))
    return float(max(options, key=worth))
