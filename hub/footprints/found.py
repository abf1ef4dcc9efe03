"""Footprints on their way in, from any source."""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely

from hub.geo.bulk import Packed
from hub.geo.matching import as_array

OUTSIDE = "left out: outside the project's area"


def fingerprints(shapes: Sequence[shapely.Geometry] | np.ndarray) -> list[str]:
    """Names for shapes that have none, the same whichever corner a ring starts from."""
    plain = shapely.to_wkb(shapely.normalize(as_array(list(shapes))))
    return ["shape/" + hashlib.sha256(each).hexdigest()[:24] for each in plain]


def fingerprint(shape: shapely.Geometry) -> str:
    return fingerprints([shape])[0]


@dataclass(frozen=True)
class Found:
    """Some shapes that touch the project's area."""

    names: list[str]
    """Such as way/123, or else a fingerprint."""
    shapes: Packed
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
