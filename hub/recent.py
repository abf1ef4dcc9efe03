"""Figures that take long to count in a large project, and may be a few seconds old on a page."""

import logging
import threading
import time
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from typing import Any, TypeVar

from django.db import connection

T = TypeVar("T")

# A figure is counted again after this long, or after so many times as long as counting it took.
LEAST_SECONDS, PATIENCE = 3, 30
# One that nobody has asked for in this much more time is too old to show.
FORGOTTEN_SECONDS = 120

logger = logging.getLogger(__name__)


@dataclass
class _Figure:
    value: Any
    due: float
    is_counting: bool = False


_figures: dict[Hashable, _Figure] = {}


def recent(key: Hashable, count: Callable[[], T], is_large: Callable[[T], bool]) -> T:
    """What `count` gives now or, if that `is_large`, gave lately. Nobody then waits while it counts again."""

    def afresh() -> T:
        started, value = time.monotonic(), count()
        ended = time.monotonic()
        for each, old in list(_figures.items()):
            if each == key or ended > old.due + FORGOTTEN_SECONDS:
                _figures.pop(each, None)
        if is_large(value):
            _figures[key] = _Figure(value, ended + max(LEAST_SECONDS, PATIENCE * (ended - started)))
        return value

    def behind() -> None:
        try:
            afresh()
        except Exception:
            _figures.pop(key, None)
            logger.exception("Counting %s failed.", key)
        finally:
            connection.close()

    figure, now = _figures.get(key), time.monotonic()
    if figure is None or now > figure.due + FORGOTTEN_SECONDS:
        return afresh()
    if now > figure.due and not figure.is_counting:
        figure.is_counting = True
        threading.Thread(target=behind, name="recount", daemon=True).start()
    return figure.value
