"""Grades that are quantities: their limits, how near two are, and how people write them."""

import math
import re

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


def readings(number: Number, given: object) -> list[float]:
    """What a file's value may mean. There are two if its comma could mark decimals or thousands."""
    if isinstance(given, int | float) and not isinstance(given, bool):
        return [float(given)] if abs(given) < math.inf else []
    text = str(given).strip().replace("\N{MINUS SIGN}", "-")
    text = text.removeprefix(number.unit).removesuffix(number.unit).strip()
    found = []
    for group, point in [(",", "."), (".", ","), (" \xa0\u202f'", ".,")]:
        grouped = rf"[1-9]\d{{0,2}}(?:[{group}]\d{{3}})+"
        match = re.fullmatch(rf"([+-]?)({grouped}|\d*)(?:[{point}](\d*))?([eE][+-]?\d{{1,2}})?", text, re.A)
        # A lone point is a decimal one, as every program writes it.
        if (
            match
            and (match[2] or match[3])
            and not (group == "." and text.count(".") == 1 and "," not in text)
        ):
            found.append(
                float(f"{match[1]}{re.sub(r'[^0-9]', '', match[2])}.{match[3] or 0}{match[4] or ''}")
            )
    possible = sorted(set(found))
    return [each for each in possible if fits(number, each)] or possible[:1]


def _span(number: Number, *values: float) -> float:
    """With an open end, the size of the numbers themselves stands in for the range."""
    if number.least is not None and number.most is not None:
        return number.most - number.least
    return max(map(abs, values))
