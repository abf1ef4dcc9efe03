"""The pictures that there are of things: imagery from above, and photos from the ground."""

import hashlib
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

import numpy as np
import shapely

from training.learners.objects.views import Scene, View

CLOSE, WIDE = View(1.3, 6), View(2, 28)


@dataclass(frozen=True)
class Glance:
    view: View
    patches: int  # along its side
    weight: float  # its share in telling two things apart
    has_spread: bool = False  # how much the footprint's patches differ, as those of a broken roof do


PLANS: dict[str, tuple[Glance, ...]] = {
    "now": (Glance(CLOSE, 12, 4, has_spread=True), Glance(WIDE, 6, 2)),
    "change": (Glance(CLOSE, 12, 9, has_spread=True), Glance(WIDE, 6, 2), Glance(View(2, 28, True), 6, 1)),
    "forecast": (
        Glance(CLOSE, 6, 1),
        Glance(WIDE, 6, 2),
        Glance(View(2, 100), 6, 2),
        Glance(View(2, 300), 6, 2),
    ),
}
PHOTOS_AT_ONCE = 8


@dataclass(frozen=True)
class Overhead:
    scene: Scene
    shapes: np.ndarray
    plan: str

    def lots(self) -> list[list[int]]:
        """The rows that are described, and cached, together."""
        lots = defaultdict(list)
        for row, shape in enumerate(self.shapes):
            lots[CLOSE.place(shape, self.scene.pixels.resolution)].append(row)
        return [lots[place] for place in sorted(lots)]

    def key(self, rows: Sequence[int]) -> str:
        return digest([self.scene.key, repr(PLANS[self.plan]), *shapely.to_wkb(self.shapes[list(rows)])])

    def __len__(self) -> int:
        return len(self.shapes)


@dataclass(frozen=True)
class Photos:
    paths: Sequence[Sequence[Path]]
    """Each thing's. A file's name must change with its content."""
    plan: str = "photos"

    def lots(self) -> list[list[int]]:
        rows = [row for row, paths in enumerate(self.paths) if paths]
        return [rows[start : start + PHOTOS_AT_ONCE] for start in range(0, len(rows), PHOTOS_AT_ONCE)]

    def key(self, rows: Sequence[int]) -> str:
        return digest(repr([str(path) for path in self.paths[row]]) for row in rows)

    def __len__(self) -> int:
        return len(self.paths)


Source: TypeAlias = Overhead | Photos


def digest(parts: Iterable[str | bytes]) -> str:
    joined = b"\0".join(part.encode() if isinstance(part, str) else part for part in parts)
    return hashlib.sha256(joined).hexdigest()[:32]
