"""What the head should answer for a window, and how much each answer counts."""

from math import ceil, floor
from typing import NamedTuple

import numpy as np
import shapely
import torch
from torch import Tensor
from torch.nn import functional

from training.learners import head
from training.learners.ground import Area, Examples
from training.learners.windows import CELLS, Window

EDGE_WIDTH = 1.0  # cells
CELL_CENTRES = np.stack(np.meshgrid(np.arange(CELLS), np.arange(CELLS)), axis=-1) + 0.5


class Target(NamedTuple):
    maps: Tensor  # float16 (map, y, x), in the order of head.MAPS
    classes: Tensor  # uint8 (y, x)
    known: Tensor  # bool (y, x)


class Figure:
    """What is measured once about a shape, however many windows show it."""

    def __init__(self, shape: Area) -> None:
        rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(shapely.get_parts(shape))]
        self.walls = np.concatenate([np.stack([ring[:-1], ring[1:]], axis=1) for ring in rings])
        self.walls = self.walls[(self.walls[:, 0] != self.walls[:, 1]).any(axis=1)]
        self.inradius = shapely.maximum_inscribed_circle(shape, shape.area**0.5 / 50).length
        self.is_round = len(self.walls) >= 8 and 4 * np.pi * shape.area / shape.length**2 > 0.92


class Targets:
    def __init__(self, examples: Examples) -> None:
        self.examples = examples
        self.index = shapely.STRtree(examples.shapes)
        self.figures: dict[int, Figure] = {}
        shapely.prepare(examples.known)

    def draw(self, window: Window, image: Tensor) -> Target:
        xs, ys = window.to_ground(CELL_CENTRES / CELLS).transpose(2, 0, 1)
        maps = np.zeros((len(head.MAPS), CELLS, CELLS), np.float32)
        classes = np.zeros((CELLS, CELLS), np.uint8)
        for index in sorted(self.index.query(window.footprint, predicate="intersects")):
            shape = self.examples.shapes[index]
            if index not in self.figures:
                self.figures[index] = Figure(shape)
            figure = self.figures[index]
            walls = window.from_ground(figure.walls) * CELLS
            (left, bottom), (right, top) = walls.min(axis=(0, 1)) - 3, walls.max(axis=(0, 1)) + 3
            near = np.s_[max(floor(bottom), 0) : ceil(top), max(floor(left), 0) : ceil(right)]
            inside = shapely.contains_xy(shape, xs[near], ys[near])
            distance = _distance(CELL_CENTRES[near], walls)
            part = maps[(slice(None), *near)]
            part[head.MASK][inside] = 1
            part[head.EDGE] = np.maximum(part[head.EDGE], np.exp(-0.5 * (distance / EDGE_WIDTH) ** 2))
            part[head.DEPTH][inside] = (distance[inside] * window.side / CELLS / figure.inradius).clip(max=1)
            part[head.ROUND][inside] = figure.is_round
            part[head.DIRECTION, inside] = _direction(walls)[:, None]
            classes[near][inside] = self.examples.classes[index]
        known = torch.from_numpy(shapely.contains_xy(self.examples.known, xs, ys))
        step = len(image) // CELLS
        known &= image[::step, ::step, 3] > 127
        return Target(torch.from_numpy(maps).half(), torch.from_numpy(classes), known)


def _distance(points: np.ndarray, walls: np.ndarray) -> np.ndarray:
    starts, spans = walls[:, 0] @ (1, 1j), (walls[:, 1] - walls[:, 0]) @ (1, 1j)
    along = ((points @ (1, 1j))[..., None] - starts) / spans
    return np.abs((along - along.real.clip(0, 1)) * spans).min(axis=-1)


def _direction(walls: np.ndarray) -> np.ndarray:
    """The mean of four times each wall's angle, which is the same for all the walls of a square shape."""
    spans = (walls[:, 1] - walls[:, 0]) @ (1, 1j)
    mean = np.average(np.exp(4j * np.angle(spans)), weights=np.abs(spans))
    return np.array([mean.real, mean.imag])


def loss(output: Tensor, target: Target) -> Tensor:
    output, maps = output.float(), target.maps.float()
    flags = functional.binary_cross_entropy_with_logits(output[:, :4], maps[:, :4], reduction="none")
    anywhere = flags[:, head.MASK] + 2 * flags[:, head.EDGE] + 2 * flags[:, head.DEPTH]
    on_shapes = (
        flags[:, head.ROUND]
        + (output[:, head.DIRECTION] - maps[:, head.DIRECTION]).square().sum(dim=1) / 2
        + functional.cross_entropy(output[:, head.CLASSES], target.classes.long(), reduction="none")
    )
    return ((anywhere + maps[:, head.MASK] * on_shapes) * target.known).sum() / target.known.sum().clamp(
        min=1
    )
