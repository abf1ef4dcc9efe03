"""A generated village, with imagery, far from the origin as real coordinates are."""

import numpy as np
import shapely
from PIL import Image, ImageDraw
from shapely import Polygon, affinity

from hub.geo.plane import Bounds
from training.learners.ground import Examples

WEST, SOUTH = 9_520_000.0, -3_202_000.0
PLOT = 18
HOUSE, HUT = 0, 1


def box(west: float, south: float, east: float, north: float) -> Polygon:
    """A rectangle measured from the village's corner."""
    return shapely.box(WEST + west, SOUTH + south, WEST + east, SOUTH + north)


def ignore(done: float, message: str) -> None:
    pass


class Village:
    """Each plot has a pair of houses that share a wall, or a round hut."""

    key = "village"
    resolution = 0.25

    def __init__(self, columns: int = 8, rows: int = 4) -> None:
        random = np.random.default_rng(0)
        self.ground = box(0, 0, columns * PLOT, rows * PLOT)
        self.shapes: list[Polygon] = []
        self.classes: list[int] = []
        self.renders = 0
        for column, row in np.ndindex(columns, rows):
            centre = shapely.Point(WEST + (column + 0.5) * PLOT, SOUTH + (row + 0.5) * PLOT)
            if (column + row) % 3 == 0:
                self.shapes.append(centre.buffer(random.uniform(3.5, 4.5), quad_segs=4))
                self.classes.append(HUT)
                continue
            turn = random.uniform(0, 180)
            for reach in random.uniform(5.5, 7, 2) * (-1, 1):
                house = shapely.box(centre.x, centre.y - 4, centre.x + reach, centre.y + 4)
                self.shapes.append(affinity.rotate(house, turn, centre))
                self.classes.append(HOUSE)

        height, width = int(rows * PLOT / self.resolution), int(columns * PLOT / self.resolution)
        grass = random.normal((70, 110, 60), 12, (height, width, 3)).clip(0, 255).astype(np.uint8)
        self.image = Image.fromarray(grass).convert("RGBA")
        for shape, kind in zip(self.shapes, self.classes, strict=True):
            colour = (200, 170, 90) if kind == HUT else tuple(random.integers((120, 90, 150), 230).tolist())
            corners = [self._pixel(*corner) for corner in shape.exterior.coords]
            ImageDraw.Draw(self.image).polygon(corners, fill=colour, outline=(40, 40, 40))

    def examples(self, known: Polygon) -> Examples:
        return Examples(list(self.shapes), self.classes, self.ground).within(known)

    def render(self, bounds: Bounds, width: int, height: int) -> np.ndarray:
        self.renders += 1
        west, south, east, north = bounds
        extent = (*self._pixel(west, north), *self._pixel(east, south))
        return np.array(self.image.transform((width, height), Image.Transform.EXTENT, extent)).transpose(
            2, 0, 1
        )

    def _pixel(self, x: float, y: float) -> tuple[float, float]:
        return (x - WEST) / self.resolution, (self.ground.bounds[3] - y) / self.resolution
