"""Where the releases of a well-stocked hub lie. Both the hub that is filled and its searcher know this."""

import math
import random
from dataclasses import dataclass
from datetime import UTC, datetime

import shapely

from hub.geo.plane import Bounds, tile_bounds, to_lonlat

ZOOM = 19
# Each release's project, version, share of all items, and whether it is public.
RELEASES = [
    (0, 1, 0.15, True),
    (0, 2, 0.40, True),
    (1, 1, 0.25, False),
    (2, 1, 0.05, True),
    (2, 2, 0.08, False),
    *((project, 1, 0.01, project % 2 == 0) for project in range(3, 10)),
]


@dataclass(frozen=True)
class Place:
    """A release, with an item of imagery and one of labels on each tile of a square."""

    project: int
    version: int
    chips: int
    is_public: bool

    @property
    def name(self) -> str:
        return f"place{self.project}_v{self.version}"

    @property
    def captured_at(self) -> datetime:
        return datetime(2015 + self.project * 7 % 10, 5, 1, tzinfo=UTC)

    @property
    def side(self) -> int:
        return math.isqrt(self.chips)

    def tile(self, number: int) -> tuple[int, int]:
        return 270_000 + 9_000 * self.project + number % self.side, 220_000 + number // self.side

    def square(self, number: int) -> shapely.Polygon:
        return to_lonlat(shapely.box(*tile_bounds(ZOOM, *self.tile(number))))

    def item(self, kind: str, number: int) -> str:
        x, y = self.tile(number)
        split = {0: "test", 1: "validation"}.get((x // 4 + 3 * (y // 4)) % 10, "train")
        return f"{self.name}_{kind}_{split}_{ZOOM}_{x}_{y}"

    @property
    def bounds(self) -> Bounds:
        return shapely.MultiPolygon(
            [self.square(self.side - 1), self.square(0), self.square(self.chips - 1)]
        ).bounds

    def spot(self, dice: random.Random) -> shapely.Point:
        return self.square(dice.randrange(self.chips)).centroid


def places(items: int) -> list[Place]:
    return [
        Place(project, version, math.ceil(share * items / 2), is_public)
        for project, version, share, is_public in RELEASES
    ]
