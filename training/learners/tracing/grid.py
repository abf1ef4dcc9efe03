"""How the ground is divided for tracing. It needs no torch, so any process may ask what is ready."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from math import floor, log2

import numpy as np
import shapely

from hub.shelves import Shelf
from training.learners.ground import Area, square, squares_over

TOKEN = 16  # encoder pixels
CELLS_PER_TOKEN = 4  # the decoder answers once for each cell
INPUT = 28 * TOKEN
RIM = 2  # tokens around a tile that the encoder sees, so that features agree across its edges
TILE = INPUT // TOKEN - 2 * RIM  # tokens
VIEW = 16  # tokens across what the decoder sees of the ground around a click
WIDE_VIEW = 36  # for an object that does not fit
OBJECT_SIZE = 45  # encoder pixels across the median object
MOST_ENLARGEMENT = 6

Place = tuple[int, int]  # a tile's column and row
# The kinds of file that a tile has.
FEATURES, CONTEXT, CANDIDATES = "features", "context", "candidates"


def found_by(model_id: int) -> str:
    """The kind of an empty file that says whose a tile's candidates are."""
    return f"model-{model_id}"


def resolution_for(object_size: float, native: float, current: float | None = None) -> float:
    """Frame units to an encoder pixel. It moves in steps, because a change means embedding again."""
    wanted = log2(max(object_size / OBJECT_SIZE, native / MOST_ENLARGEMENT))
    return current if current and abs(wanted - log2(current)) < 0.4 else 2 ** (round(2 * wanted) / 2)


@dataclass(frozen=True)
class View:
    """A square of tokens. Its own coordinates run from 0 to 1, eastward and northward."""

    west: int
    south: int
    tokens: int
    token_side: float

    @property
    def places(self) -> list[Place]:
        columns, rows = (
            range(edge // TILE, (edge + self.tokens - 1) // TILE + 1) for edge in (self.west, self.south)
        )
        return list(product(columns, rows))

    @property
    def cells(self) -> int:
        return self.tokens * CELLS_PER_TOKEN

    def mask(self, shape: Area) -> np.ndarray:
        """Which cells (y, x) have their centre in the shape."""
        xs, ys = self.from_cells(np.arange(self.cells)[:, None] + 0.5).T
        shapely.prepare(shape)
        return shapely.contains_xy(shape, xs, ys[:, None])

    def from_ground(self, points: np.ndarray) -> np.ndarray:
        return (points / self.token_side - (self.west, self.south)) / self.tokens

    def to_ground(self, points: np.ndarray) -> np.ndarray:
        return (points * self.tokens + (self.west, self.south)) * self.token_side

    def to_cells(self, points: np.ndarray) -> np.ndarray:
        return self.from_ground(points) * self.cells

    def from_cells(self, points: np.ndarray) -> np.ndarray:
        return self.to_ground(points / self.cells)


@dataclass(frozen=True)
class Grid:
    """Tiles of one imagery, for one encoder, at one scale."""

    shelf: Shelf
    key: str
    resolution: float
    context: str = ""
    """Names the pixel learner's encoder, if its features are read too."""

    @property
    def token_side(self) -> float:
        return TOKEN * self.resolution

    @property
    def kinds(self) -> tuple[str, ...]:
        return (FEATURES, CONTEXT) if self.context else (FEATURES,)

    def square(self, place: Place) -> shapely.Polygon:
        return square(*place, TILE * self.token_side)

    def place_of(self, point: np.ndarray) -> Place:
        column, row = (floor(each / (TILE * self.token_side)) for each in point)
        return column, row

    def view(self, centre: np.ndarray, tokens: int = VIEW) -> View:
        west, south = (floor(each / self.token_side - (tokens - 1) / 2) for each in centre)
        return View(west, south, tokens, self.token_side)

    def view_of(self, points: np.ndarray) -> View:
        """The view for these clicks, which grows as they spread."""
        low, high = points.min(axis=0), points.max(axis=0)
        return self.view((low + high) / 2, VIEW + floor((high - low).max() / self.token_side))

    def places_for(self, ground: Area) -> list[Place]:
        """The tiles that a click anywhere on this ground reads."""
        reach = (VIEW + 1) / 2 * self.token_side
        return squares_over(ground.buffer(reach, join_style="mitre"), TILE * self.token_side)

    def name(self, place: Place, kind: str) -> str:
        identity = repr((self.key, self.resolution, INPUT, RIM, place, kind == CONTEXT and self.context))
        return f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.{kind}"

    def lacking(self, places: Sequence[Place], *kinds: str) -> list[Place]:
        """The tiles without one of these kinds of file or, by default, of those that the decoder reads."""
        kinds = kinds or self.kinds
        return [
            place for place in places if not all(self.shelf.has(self.name(place, kind)) for kind in kinds)
        ]
