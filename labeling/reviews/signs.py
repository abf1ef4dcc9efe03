"""Signs of poor work that can be read off a submission, before anyone has looked at it."""

import itertools
import math
import statistics
from collections.abc import Mapping, Sequence

import shapely
from django.utils.translation import gettext_lazy as _

from hub.geo.matching import as_array, covered_share
from hub.geo.plane import to_plane
from hub.recipes.recipe import Number
from labeling.reviews.agreement import agreement
from labeling.reviews.trust import Trust
from labeling.tasks.models import Label, Suggestion

# Each sign runs from 0 to 1. At 1 it adds this much to the log odds that the work is bad.
WEIGHTS = {
    "haste": 2.0,
    "wholesale": 2.0,
    "disagreement": 2.0,
    "overlaps": 1.5,
    "unsquared": 1.0,
    "gone": 1.5,
    "uniform": 0.5,
    "dissent": 2.0,
}
NAMES = {
    "haste": _("It was done in haste."),
    "wholesale": _("Every suggestion was accepted as it came."),
    "disagreement": _("It differs from what the model is sure of."),
    "overlaps": _("Many shapes overlap."),
    "unsquared": _("Many corners are not square."),
    "gone": _("Many footprints are marked as gone."),
    "uniform": _("Everything has the same grade."),
    "dissent": _("The mappers disagree."),
}
# Seconds for each object, below which nobody can have looked at it properly.
LEAST_SECONDS = {"outline": 2.5, "line": 2.5, "area": 1.5, "grade": 0.8}
# With fewer objects than this, a share says little.
FEWEST = 5
SURE = 0.7


def signs_of(
    shape: str,
    labels: Sequence[Label],
    gone: int,
    seconds: float | None,
    suggestions: Sequence[Suggestion],
    number: Number | None = None,
) -> dict[str, float]:
    """Those that show at all. `suggestions` are what the mapper was offered."""
    # An empty task takes some looking too.
    signs = (
        {}
        if seconds is None
        else {"haste": _ramp(seconds / (len(labels) + 4) / LEAST_SECONDS[shape], 1, 0.4)}
    )
    if shape == "grade":
        grades = {(each.class_name, each.value) for each in labels}
        signs["uniform"] = float(len(labels) >= 3 * FEWEST and len(grades) == 1)
        signs |= _from_suggested_grades([each for each in labels if not each.source_id], suggestions, number)
    else:
        kept = sum(each.footprint_id is not None for each in labels)
        signs["gone"] = _ramp(gone / max(gone + kept, FEWEST), 0.3, 0.8)
    if shape == "outline":
        signs |= _from_geometry([each for each in labels if each.origin != Label.Origin.IMPORTED])
        signs |= _from_model([each for each in labels if each.footprint_id is None], suggestions)
    return {name: round(value, 2) for name, value in signs.items() if value > 0.005}


def suspicion(signs: Mapping[str, float]) -> float:
    return sum(WEIGHTS[name] * value for name, value in signs.items())


def risk(trust: Trust, signs: Mapping[str, float]) -> float:
    """A rough chance that the work is bad. It orders work, and is not calibrated."""
    return 1 / (1 + math.exp(math.log(trust.good / trust.bad) - suspicion(signs)))


def _from_geometry(labels: Sequence[Label]) -> dict[str, float]:
    if not labels:
        return {}
    shapes, count = as_array([each.geometry for each in labels]), max(len(labels), FEWEST)
    pairs = shapely.STRtree(shapes).query(shapes, predicate="intersects")
    pairs = pairs[:, pairs[0] < pairs[1]]
    common = shapely.area(shapely.intersection(*shapes[pairs]))
    overlapping = set(pairs[common > 0.15 * shapely.area(shapes[pairs])])
    drawn = [each.geometry for each in labels if each.origin == Label.Origin.DRAWN]
    return {
        "overlaps": _ramp(len(overlapping) / count, 0.1, 0.4),
        "unsquared": _ramp(sum(map(_is_askew, to_plane(as_array(drawn)))) / count, 0.4, 0.9),
    }


def _is_askew(shape: shapely.Geometry) -> bool:
    """Whether a shape of a few corners, in the plane, has them well off square, on the whole."""
    corners = shapely.get_coordinates(shape).tolist()
    bearings = [math.atan2(b[1] - a[1], b[0] - a[0]) for a, b in itertools.pairwise(corners)]
    off = [math.acos(math.cos(4 * (each - bearings[at - 1]))) / 4 for at, each in enumerate(bearings)]
    return len(bearings) <= 8 and math.degrees(statistics.median(off)) > 6


def _from_model(labels: Sequence[Label], suggestions: Sequence[Suggestion]) -> dict[str, float]:
    if len(suggestions) < FEWEST:
        return {}
    untouched = sum(each.origin == Label.Origin.SUGGESTED for each in labels)
    signs = {"wholesale": _ramp(untouched / max(len(suggestions), len(labels)), 0.85, 1)}
    sure = [each for each in suggestions if each.confidence >= SURE]
    if len(sure) >= FEWEST:
        # Only the labels at those places are compared, since the model misses much that is right.
        there = covered_share([each.geometry for each in labels], [each.geometry for each in sure]) > 0.25
        alike = agreement("outline", [each for each, near in zip(labels, there, strict=True) if near], sure)
        signs["disagreement"] = _ramp(alike, 0.55, 0.2)
    return signs


def _from_suggested_grades(
    labels: Sequence[Label], suggestions: Sequence[Suggestion], number: Number | None
) -> dict[str, float]:
    # It is right to take every grade from a model that is right. Its confidence says how many are wrong.
    wrong = sum(0.5 if number else 1 - each.suggestion.confidence for each in labels if each.suggestion)
    edited = sum(each.origin == Label.Origin.EDITED for each in labels)
    signs = {"wholesale": _ramp(wrong, 1.5, 4) * _ramp(edited / max(wrong, 1), 0.25, 0)}
    graded = {each.footprint_id: each for each in labels}
    sure = [each for each in suggestions if each.confidence >= SURE and each.footprint_id in graded]
    # A suggested number comes with no chance of being right.
    if len(sure) >= FEWEST and not number:
        alike = agreement("grade", [graded[each.footprint_id] for each in sure], sure)
        signs["disagreement"] = _ramp(alike, 0.55, 0.2)
    return signs


def _ramp(value: float, zero_at: float, one_at: float) -> float:
    return min(1, max(0, (value - zero_at) / (one_at - zero_at)))
