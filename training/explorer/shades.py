"""The colours of the maps. A recipe's classes have their own, and numbers and shares get a ramp."""

import functools
import itertools
import math
from dataclasses import dataclass

import numpy as np
from django.utils.translation import gettext as _

from hub.recipes.wording import for_reader
from hub.wording import number
from training.explorer.survey import Survey
from training.grades.assessment import NOT_ASSESSED

# Each darkens steadily, so that it reads in grey, and to any eye.
NUMBER_RAMP = ["#f3f7b5", "#9bd8b0", "#3fb0c4", "#2a6fb5", "#27307f"]
SHARE_RAMP = ["#fff0b8", "#fdc35e", "#f58238", "#d0341f", "#7d0a1e"]
SHARE_STEPS = [10, 25, 50, 75]


@dataclass(frozen=True)
class Shade:
    title: str
    colour: str


def legend(survey: Survey) -> list[Shade]:
    if not survey.recipe.number:
        return [Shade(each["title"], each["colour"]) for each in for_reader(survey.recipe)["classes"]]
    steps = _steps(survey)
    if not steps:
        return [Shade(for_reader(survey.recipe)["classes"][0]["title"], NUMBER_RAMP[2])]
    return _ranges([amount(survey, step) for step in steps], NUMBER_RAMP)


def zone_legend(survey: Survey) -> list[Shade]:
    """For many footprints at once: the share that is severe, or else their mean or commonest grade."""
    if not survey.has_severe:
        return legend(survey)
    return _ranges([_("%(share)s%%") % {"share": step} for step in SHARE_STEPS], SHARE_RAMP)


def share_shades(shares: np.ndarray | float) -> np.ndarray:
    return np.digitize(100 * np.asarray(shares), SHARE_STEPS)


def value_shades(survey: Survey, values: np.ndarray | float) -> np.ndarray:
    return np.where(np.isnan(values), NOT_ASSESSED, np.searchsorted(_steps(survey), values, side="right"))


def shades(survey: Survey, rows: np.ndarray) -> np.ndarray:
    """Indexes into the legend, or NOT_ASSESSED."""
    return value_shades(survey, survey.values[rows]) if survey.recipe.number else survey.grades[rows]


def amount(survey: Survey, value: float) -> str:
    """A number, to the decimals that tell this project's apart, with its unit."""
    unit = survey.recipe.number.unit if survey.recipe.number else ""
    return f"{number(value, max(0, _decimals(survey)))}\xa0{unit}".strip()


def _ranges(steps: list[str], ramp: list[str]) -> list[Shade]:
    titles = [
        _("Under %(most)s") % {"most": steps[0]},
        *(_("%(low)s to %(high)s") % {"low": low, "high": high} for low, high in itertools.pairwise(steps)),
        _("%(least)s or more") % {"least": steps[-1]},
    ]
    picks = np.linspace(0, len(ramp) - 1, len(titles)).round().astype(int)
    return [Shade(title, ramp[pick]) for title, pick in zip(titles, picks, strict=True)]


@functools.lru_cache(maxsize=2)
def _decimals(survey: Survey) -> int:
    known = survey.values[np.isfinite(survey.values)]
    return 1 - math.floor(math.log10((known.std() or abs(known[0]) or 1) if len(known) else 1))


@functools.lru_cache(maxsize=2)
def _steps(survey: Survey) -> list[float]:
    """Where the ramp changes colour: about as many footprints have each."""
    known = survey.values[np.isfinite(survey.values)]
    if not len(known):
        return []
    steps = np.quantile(known, np.linspace(0, 1, len(NUMBER_RAMP) + 1)[1:-1]).round(_decimals(survey))
    return np.unique(steps).tolist()
