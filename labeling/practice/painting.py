"""Paints roads, roofs and trees as a drone might see them. Shapes are in pixels."""

import random
from collections.abc import Sequence

import numpy as np
import shapely
from PIL import Image, ImageDraw, ImageFilter
from shapely import affinity

ROOFS = [(176, 182, 188), (208, 210, 206), (150, 84, 62), (176, 104, 74), (72, 118, 168), (128, 132, 130)]
Colour = tuple[int, ...]


class Painting:
    def __init__(self, width: int, height: int, metre: float, seed: int, dice: random.Random) -> None:
        self.metre, self.seed, self.dice = metre, seed, dice
        self.picture = _ground(width, height, seed)
        self.pen = ImageDraw.Draw(self.picture, "RGBA")

    def build(self, roads: Sequence[shapely.LineString], roofs: Sequence[shapely.Polygon]) -> None:
        for road in roads:
            self._fill(road.buffer(2.8 * self.metre), (186, 170, 140))
        for roof in roofs:
            self._shadow(roof)
        for roof in roofs:
            colour = tuple(channel + self.dice.randint(-12, 12) for channel in self.dice.choice(ROOFS))
            self._fill(roof, colour, (50, 48, 46, 200))
            first, second, third, _ = np.array(roof.oriented_envelope.exterior.coords[:4])
            slope = shapely.Polygon([first, second, (second + third) / 2, first + (third - second) / 2])
            self._fill(roof & slope, (0, 0, 0, 38))

    def scatter_trees(self, roads: Sequence[shapely.LineString], roofs: Sequence[shapely.Polygon]) -> None:
        width, height = self.picture.size
        built = shapely.STRtree([*roofs, *shapely.buffer(roads, self.metre)])
        for _ in range(round(width * height / (16 * self.metre) ** 2)):
            trunk = shapely.Point(self.dice.uniform(0, width), self.dice.uniform(0, height))
            radius = self.dice.uniform(1.5, 4) * self.metre
            if not built.query(trunk.buffer(0.7 * radius), predicate="intersects").size:
                self.plant(trunk, radius)

    def plant(self, trunk: shapely.Point, radius: float) -> None:
        dice = self.dice
        self._shadow(trunk.buffer(radius))
        for _ in range(9):
            leaves = affinity.translate(
                trunk, dice.uniform(-0.5, 0.5) * radius, dice.uniform(-0.5, 0.5) * radius
            )
            self._fill(leaves.buffer(radius * 0.55), (dice.randint(38, 62), dice.randint(78, 108), 44))

    def wreck(self, roof: shapely.Polygon, share: float) -> None:
        """Tears this share of a roof away, from its western end."""
        west, north, east, south = roof.bounds
        torn = roof & shapely.box(west, north, west + share * (east - west), south)
        self._fill(torn, (74, 66, 58) if share < 1 else (132, 120, 100))
        around = torn.buffer(2.5 * share * self.metre)
        left, top, right, bottom = around.bounds
        for _ in range(round(2 * around.envelope.area / self.metre**2)):
            x, y = self.dice.uniform(left, right), self.dice.uniform(top, bottom)
            plank = shapely.box(x, y, x + self.dice.uniform(0.4, 1.6) * self.metre, y + 0.3 * self.metre)
            if around.contains(plank):
                self._fill(affinity.rotate(plank, self.dice.uniform(0, 180)), self.dice.choice(ROOFS))

    def flood(self, water: shapely.Polygon) -> None:
        self._fill(water.buffer(0.6 * self.metre), (70, 66, 50, 110))
        self._fill(water, (58, 88, 108, 245))

    def pixels(self) -> np.ndarray:
        width, height = self.picture.size
        grain = np.random.default_rng(self.seed).integers(-5, 6, (height, width, 1))
        blurred = np.asarray(self.picture.filter(ImageFilter.GaussianBlur(0.7)))
        return np.clip(blurred + grain, 0, 255).astype(np.uint8)

    def _fill(self, shape: shapely.Geometry, colour: Colour, edge: Colour | None = None) -> None:
        for part in shapely.get_parts(shape):
            if isinstance(part, shapely.Polygon) and not part.is_empty:
                self.pen.polygon(list(part.exterior.coords), colour, edge)

    def _shadow(self, shape: shapely.Geometry) -> None:
        self._fill(affinity.translate(shape, 0.9 * self.metre, 0.7 * self.metre), (20, 24, 30, 130))


def _ground(width: int, height: int, seed: int) -> Image.Image:
    random_numbers = np.random.default_rng(seed)
    field = np.zeros((height, width), np.float32)
    for size, weight in [(160, 0.55), (40, 0.3), (7, 0.15)]:
        coarse = random_numbers.random((height // size + 2, width // size + 2), np.float32)
        field += weight * np.asarray(
            Image.fromarray(coarse).resize((width, height), Image.Resampling.BICUBIC)
        )
    green = np.clip((field[..., None] - 0.35) * 3, 0, 1)
    return Image.fromarray((green * (96, 122, 70) + (1 - green) * (166, 146, 110)).astype(np.uint8))
