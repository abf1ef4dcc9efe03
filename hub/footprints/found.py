"""Footprints on their way in, from any source."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely

OUTSIDE = "left out: outside the project's area"


@dataclass(frozen=True)
class Found:
    """Some shapes that touch the project's area."""

    names: Sequence[str | None]
    """Such as way/123, if OpenStreetMap has it."""
    shapes: np.ndarray
    tags: Sequence[dict[str, Any]]


@dataclass
class Account:
    """What became of the rest of a source. It is complete once all that was found has been taken."""

    notes: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)
    broken: list[str] = field(default_factory=list)
    """The names of those that were skipped."""
    elsewhere: list[shapely.Geometry] = field(default_factory=list)
    """Some of those outside the area."""

    def skip(self, name: str | None, why: str) -> None:
        self.notes[why] += 1
        self.broken += [name] if name else []

    def leave_out(self, shapes: np.ndarray, count: int | None = None) -> None:
        self.notes[OUTSIDE] += len(shapes) if count is None else count
        self.elsewhere = self.elsewhere or list(shapes[:100])
