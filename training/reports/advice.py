"""What a report means, and what to do about it, in plain words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from hub.recipes.metrics import Metric
from hub.wording import number
from training.models import Model

FEWEST_TO_JUDGE = 20
POOR_FIT = 0.55
WIDE_GAP = 0.2
# By its definition a tenth of a fair sample's surroundings are unfamiliar.
NARROW = 0.35
# Labelling has stopped helping when this many times the labels gained less than this.
PLATEAU_GROWTH = 1.5
PLATEAU_GAIN = 0.02


@dataclass(frozen=True)
class Finding:
    code: str
    what: str
    remedy: str


def findings(report: dict[str, Any], models: Sequence[Model]) -> list[Finding]:
    found = []
    held_out, taught = (report.get("scores") or [{}])[0], report.get("training") or {}
    metric = Metric(models[-1].metric) if models else Metric.F1
    named = {"metric": metric.label}
    if held_out.get("true", 0) < FEWEST_TO_JUDGE:
        what = _("There is too little validation ground to judge the model.")
        found.append(Finding("unsure", what, _("Keep mapping: tasks for that are mixed into the queue.")))
    elif taught and taught[metric] < POOR_FIT:
        what = _("It underfits: even on ground that it was taught, its %(metric)s is only %(taught)s.")
        remedy = _("Check that labels fit the imagery and agree with each other. If so, train deeply.")
        found.append(Finding("underfit", what % (named | {"taught": number(taught[metric], 2)}), remedy))
    elif taught and taught[metric] - held_out[metric] > WIDE_GAP:
        what = _("It overfits: %(metric)s is %(taught)s where it was taught, %(held_out)s elsewhere.")
        scores = named | {"taught": number(taught[metric], 2), "held_out": number(held_out[metric], 2)}
        remedy = _("More finished tasks will help most, or a start from another model.")
        found.append(Finding("overfit", what % scores, remedy))
    if report.get("unfamiliar", 0) > NARROW:
        what = _(
            "It has seen too narrow a sample: %(share)s%% of the open tasks "
            "look unlike any that it learned from."
        )
        remedy = _("Map some tasks in other parts of the area, and trust its scores less there.")
        found.append(Finding("narrow", what % {"share": number(100 * report["unfamiliar"])}, remedy))
    if stalled := plateau(models):
        what = _(
            "More labelling has stopped helping the model: from %(before)s to %(after)s labels "
            "its %(metric)s rose by less than %(gain)s."
        )
        span = {"before": number(stalled[0]), "after": number(stalled[1]), "gain": number(PLATEAU_GAIN, 2)}
        remedy = _("Map on for the map's own sake. For a better model, train deeply.")
        found.append(Finding("plateau", what % (named | span), remedy))
    return found or [
        Finding("sound", _("No sign of underfitting, overfitting or a narrow sample."), _("Keep mapping."))
    ]


def plateau(models: Sequence[Model]) -> tuple[int, int] | None:
    """The label counts between which the champion hardly improved, if that is how things stand.

    It adds up each winner's gain over the champion before it. Each gain was measured on one piece of
    ground, while the models' own scores were measured on ground that kept growing.
    """
    trained = [model for model in models if not model.is_borrowed]
    gained = 0.0
    for later, earlier in zip(trained[::-1], trained[-2::-1], strict=False):
        if later.gain is None or later.metrics.get("validation", {}).get("true", 0) < FEWEST_TO_JUDGE:
            return None
        gained += max(later.gain, 0)
        if trained[-1].label_count >= PLATEAU_GROWTH * earlier.label_count:
            return (earlier.label_count, trained[-1].label_count) if gained < PLATEAU_GAIN else None
    return None
