"""Squares of ground as the encoder sees them. Training and prediction both look through these."""

from dataclasses import dataclass
from math import ceil, cos, floor, sin, tau

import numpy as np
import shapely
from PIL import Image

from training.learners.ground import Pixels
from training.learners.transformer import PATCH

PATCHES = 16  # along a window's side
SIZE = PATCHES * PATCH
CELLS = PATCHES * 4  # the head answers once for each cell


@dataclass(frozen=True)
class Window:
    """Its own coordinates run from 0 to 1. Unturned, they grow eastward and northward, like the frame's."""

    x: float
    y: float
    side: float
    angle: float = 0.0
    mirrored: bool = False
    gains: tuple[float, ...] = (1.0, 1.0, 1.0)
    gamma: float = 1.0

    @classmethod
    def varied(cls, x: float, y: float, side: float, random: np.random.Generator) -> "Window":
        """About that ground, from any angle and in another light."""
        return cls(
            x,
            y,
            side=side * float(np.exp(random.uniform(-0.2, 0.2))),
            angle=random.uniform(0, tau),
            mirrored=bool(random.integers(2)),
            gains=tuple(np.exp(random.normal(0, 0.1) + random.normal(0, 0.04, 3)).tolist()),
            gamma=float(np.exp(random.normal(0, 0.15))),
        )

    @property
    def axes(self) -> np.ndarray:
        """The window's two sides as vectors on the ground, one in each row."""
        across, along = (cos(self.angle), sin(self.angle)), (-sin(self.angle), cos(self.angle))
        return self.side * np.array([across, along]) * [[-1 if self.mirrored else 1], [1]]

    def to_ground(self, points: np.ndarray) -> np.ndarray:
        return (points - 0.5) @ self.axes + (self.x, self.y)

    def from_ground(self, points: np.ndarray) -> np.ndarray:
        return (points - (self.x, self.y)) @ self.axes.T / self.side**2 + 0.5

    @property
    def footprint(self) -> shapely.Polygon:
        return shapely.transform(shapely.box(0, 0, 1, 1), self.to_ground)

    def render(self, pixels: Pixels) -> np.ndarray:
        """RGBA as uint8 (y, x, band), and then any further bands. Black where there is no imagery."""
        # Whole native pixels are fetched and enlarged here, so every source is interpolated alike.
        step = pixels.resolution * max(1, floor(self.side / SIZE / pixels.resolution))
        bounds = np.array(self.footprint.bounds) / step
        west, south = (floor(edge) - 2 for edge in bounds[:2])
        east, north = (ceil(edge) + 2 for edge in bounds[2:])
        source = pixels.render(
            (west * step, south * step, east * step, north * step), east - west, north - south
        )
        origin = self.to_ground(np.zeros(2)) / step - (west, south)
        matrix = np.column_stack([self.axes.T / step / SIZE, origin])

        def turned(planes: np.ndarray, curves: np.ndarray) -> np.ndarray:
            image = Image.fromarray(np.ascontiguousarray(planes[::-1])).transform(
                (SIZE, SIZE), Image.Transform.AFFINE, matrix.ravel().tolist(), Image.Resampling.BICUBIC
            )
            return np.array(image.point(np.rint(255 * curves.clip(0, 1)).astype(int).tolist()))

        levels = np.linspace(0, 1, 256)
        curves = np.concatenate([*(gain * levels**self.gamma for gain in self.gains), levels])
        # Further bands are measurements, which differ less from one scene to the next than light does.
        bands = [turned(band, levels ** (self.gamma**0.5)) for band in source[4:]]
        image = np.dstack([turned(source[:4].transpose(1, 2, 0), curves), *bands])
        image[image[..., 3] == 0] = 0
        return image
