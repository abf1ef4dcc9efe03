"""Grades that are quantities: their limits, and how near two are."""

import math

from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.recipes.recipe import Number

# Shares of the range. Two numbers agree wholly within the first, and not at all beyond the second.
CLOSE, FAR = 0.1, 0.25
# Anything larger is a slip, and its square would overflow a model's arithmetic.
LARGEST = 1e15


def limits(number: Number) -> tuple[float, float]:
    return -LARGEST if number.least is None else number.least, LARGEST if number.most is None else number.most


def fits(number: Number, value: float) -> bool:
    least, most = limits(number)
    return least <= value <= most


def checked_number(number: Number, value: float | None) -> float:
    if value is None:
        raise HubError(_("has no number."))
    if not fits(number, value):
        least, most = limits(number)
        raise HubError(
            _("has the number %(value)s, which is not from %(least)s to %(most)s.")
            % {"value": f"{value:g}", "least": f"{least:g}", "most": f"{most:g}"}
        )
    return value


def nearness(number: Number, one: float, other: float) -> float:
    """From 0 to 1."""
    apart = abs(one - other) / (_span(number, one, other) or 1)
    return min(1, max(0, (FAR - apart) / (FAR - CLOSE)))


def presentable(number: Number, value: float) -> float:
    """A model's estimate as a person would give it: within the limits, and with few digits."""
    least, most = limits(number)
    digits = 2 - math.floor(math.log10(0.999 * _span(number, value) or 1))
    return min(most, max(least, round(value, digits)))


def _span(number: Number, *values: float) -> float:
    """With an open end, the size of the numbers themselves stands in for the range."""
    if number.least is not None and number.most is not None:
        return number.most - number.least
    return max(map(abs, values))
