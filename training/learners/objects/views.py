"""Squares of ground round a footprint, cut from sheets of imagery that neighbours share."""

from dataclasses import dataclass
from functools import cached_property
from math import ceil, cosh, floor, log2

import numpy as np
import shapely
from PIL import Image, ImageDraw

from hub.geo.plane import RADIUS
from hub.geo.polygons import polygon_parts
from training.learners.ground import Pixels
from training.learners.objects.alignment import displacement, evened

# In pixels. A view whose centre lies on a sheet fits within its margin.
SHEET, MARGIN = 512, 128
FARTHEST_SHIFT_METRES = 10
FARTHEST_SHIFT = 24

Place = tuple[int, int, int]  # how many times the pixels are doubled, column, row


@dataclass(frozen=True)
class Scene:
    """What the learner may look at."""

    pixels: Pixels
    before: Pixels | None = None
    fits_before: bool = True
    """Footprints lie right on the earlier imagery, so the later is moved. Otherwise the earlier is."""

    @property
    def key(self) -> str:
        return repr((self.pixels.key, self.before and self.before.key, self.fits_before))


@dataclass(frozen=True)
class View:
    """A square `growth` times as wide as the footprint, and `metres` more."""

    growth: float
    metres: float
    is_before: bool = False

    def side(self, shape: shapely.Geometry) -> float:
        west, south, east, north = shape.bounds
        return self.growth * max(east - west, north - south) + self.metres * _units_per_metre(south)

    def place(self, shape: shapely.Geometry, resolution: float) -> Place:
        level = max(0, ceil(log2(self.side(shape) / resolution / (2 * MARGIN))))
        x, y = _centre(shape) / (SHEET * resolution * 2**level)
        return level, floor(x), floor(y)

    def mask(self, shape: shapely.Geometry, size: int) -> np.ndarray:
        """The share of each of `size` x `size` cells that lies on the footprint."""
        fine = 4 * size
        picture, centre, scale = Image.new("L", (fine, fine)), _centre(shape), fine / self.side(shape)
        for part in polygon_parts(shape):
            for ring, value in [(part.exterior, 255), *((hole, 0) for hole in part.interiors)]:
                corners = (shapely.get_coordinates(ring) - centre) * (scale, -scale) + (fine - 1) / 2
                ImageDraw.Draw(picture).polygon(corners.ravel().tolist(), fill=value, outline=255)
        return np.asarray(picture.reduce(4), np.float32) / 255


class Sheet:
    def __init__(self, scene: Scene, place: Place) -> None:
        level, column, row = place
        self.scene, self.step = scene, scene.pixels.resolution * 2**level
        self.west, self.north = (
            (column * SHEET - MARGIN) * self.step,
            ((row + 1) * SHEET + MARGIN) * self.step,
        )

    def cut(self, view: View, shape: shapely.Geometry, size: int) -> np.ndarray:
        """RGBA as uint8 (y, x, 4), north up. Earlier and later views of one shape line up."""
        centre = (_centre(shape) - (self.west, self.north)) * (1, -1) / self.step
        if view.is_before != self.scene.fits_before:
            centre += -self._shift if view.is_before else self._shift
        half = view.side(shape) / self.step / 2
        box = np.concatenate([centre - half, centre + half])
        whole = np.concatenate([np.floor(box[:2]) - 2, np.ceil(box[2:]) + 2])
        part = (self._before if view.is_before else self._later).crop(tuple(whole))
        return np.asarray(
            part.resize((size, size), Image.Resampling.BICUBIC, tuple(box - np.tile(whole[:2], 2)))
        )

    @cached_property
    def _later(self) -> Image.Image:
        return _image(self._render(self.scene.pixels))

    @cached_property
    def _before(self) -> Image.Image:
        # The later picture keeps its colours, since mud and ash are what there is to see.
        return _image(evened(self._render(self.scene.before), np.asarray(self._later)))

    @cached_property
    def _shift(self) -> np.ndarray:
        reach = min(FARTHEST_SHIFT, round(FARTHEST_SHIFT_METRES * _units_per_metre(self.north) / self.step))
        if self.scene.before is None or reach < 3:
            return np.zeros(2)
        return displacement(np.asarray(self._later), np.asarray(self._before), reach)

    def _render(self, pixels: Pixels | None) -> np.ndarray:
        size = SHEET + 2 * MARGIN
        if pixels is None:
            return np.zeros((size, size, 4), np.uint8)
        bounds = self.west, self.north - size * self.step, self.west + size * self.step, self.north
        return np.ascontiguousarray(pixels.render(bounds, size, size).transpose(1, 2, 0))


def _image(picture: np.ndarray) -> Image.Image:
    """Pillow would multiply RGBA by its alpha at each resize."""
    return Image.frombuffer("RGBX", picture.shape[1::-1], picture.tobytes(), "raw", "RGBX", 0, 1)


def _centre(shape: shapely.Geometry) -> np.ndarray:
    return np.reshape(shape.bounds, (2, 2)).mean(axis=0)


def _units_per_metre(y: float) -> float:
    return cosh(y / RADIUS)
