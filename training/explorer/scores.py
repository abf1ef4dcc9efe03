"""How well the model agrees with people. Test labels have no part in it: a threshold is chosen here."""

import functools
from dataclasses import dataclass

import numpy as np

from labeling.tasks.models import Split
from training.explorer.survey import Survey

# With fewer validation labels than these, in all or on either side of severe, training labels join them.
FEWEST_LABELS = 100
FEWEST_EACH_SIDE = 10
THRESHOLDS = 101


@dataclass(frozen=True)
class Curve:
    """Each list has a count for every threshold from 0% to 100%."""

    severe: int
    """Labels that people call severe."""
    found: list[int]
    """Those of them that the model calls severe."""
    mistaken: list[int]
    """Other labels that the model calls severe."""
    flagged: list[int]
    """Footprints with no label that the model calls severe."""


@dataclass(frozen=True)
class Scores:
    splits: list[str]
    labels: int
    confusion: list[list[int]] | None
    """People's classes down, and the model's across."""
    curve: Curve | None
    mean_error: float | None


@functools.lru_cache(maxsize=2)
def scores_of(survey: Survey) -> Scores | None:
    if survey.model is None:
        return None
    splits = [Split.VALIDATION.value]
    scored = survey.is_fair & np.isin(survey.splits, splits)
    sides = np.bincount(survey.given_severe[scored], minlength=2)
    if scored.sum() < FEWEST_LABELS or (survey.has_severe and sides.min() < FEWEST_EACH_SIDE):
        splits.append(Split.TRAIN.value)
        scored = survey.is_fair & np.isin(survey.splits, splits)
    labels = int(scored.sum())
    if survey.recipe.number:
        errors = np.abs(survey.given_values - survey.said.values)[scored]
        return Scores(splits, labels, None, None, float(errors.mean()) if labels else None)

    def reaching(rows: np.ndarray) -> list[int]:
        return np.bincount(survey.severity[rows], minlength=THRESHOLDS)[::-1].cumsum()[::-1].tolist()

    classes, curve = len(survey.recipe.classes), None
    pairs = survey.given[scored] * classes + survey.said.grades[scored]
    if survey.has_severe:
        severe = scored & survey.given_severe
        curve = Curve(
            int(severe.sum()), reaching(severe), reaching(scored & ~severe), reaching(survey.by_model)
        )
    return Scores(
        splits, labels, np.bincount(pairs, minlength=classes**2).reshape(classes, -1).tolist(), curve, None
    )
