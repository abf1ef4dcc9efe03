"""The piece of ground in a task's picture. Label Studio measures it in percent from the top left."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
import shapely

from hub.geo.plane import Bounds, to_lonlat, to_plane

MOST_PIXELS = 4096


@dataclass(frozen=True)
class Frame:
    """In the Web Mercator plane, with square pixels."""

    west: float
    north: float
    pixel: float
    width: int
    height: int

    @classmethod
    def around(cls, shapes: Sequence[shapely.Geometry], resolution: float) -> Self:
        """It holds all the shapes, as Label Studio takes no corner outside its picture."""
        west, south, east, north = shapely.total_bounds(to_plane(shapes)).tolist()
        pixel = max(resolution, max(east - west, north - south) / (MOST_PIXELS - 3))
        width, height = (math.ceil(side / pixel) + 2 for side in (east - west, north - south))
        return cls(west - pixel, north + pixel, pixel, width, height)

    @property
    def bounds(self) -> Bounds:
        return (
            self.west,
            self.north - self.height * self.pixel,
            self.west + self.width * self.pixel,
            self.north,
        )

    def holds(self, shape: shapely.Geometry) -> bool:
        return shapely.box(*self.bounds).covers(to_plane(shape))

    def pixels(self, ring: shapely.Geometry) -> np.ndarray:
        """The column and row of each corner."""
        return (shapely.get_coordinates(to_plane(ring)) - (self.west, self.north)) / (self.pixel, -self.pixel)

    def percent(self, ring: shapely.LinearRing) -> list[list[float]]:
        return (100 * self.pixels(ring)[:-1] / (self.width, self.height)).tolist()

    def polygon(self, percent: Sequence[Sequence[float]]) -> shapely.Polygon:
        steps = np.array(percent) / 100 * (self.width, -self.height) * self.pixel
        return to_lonlat(shapely.Polygon(np.add(steps, (self.west, self.north))))
