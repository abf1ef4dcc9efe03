"""What the head should answer for a window, and what a wrong answer costs."""

from math import ceil, floor
from typing import NamedTuple

import numpy as np
import shapely
import torch
from torch import Tensor
from torch.nn import functional

from training.learners import maps
from training.learners.embeddings import has_imagery
from training.learners.ground import Area, Examples
from training.learners.windows import CELLS, Window

CELL_CENTRES = np.stack(np.meshgrid(np.arange(CELLS), np.arange(CELLS)), axis=-1) + 0.5
LEAST_SIZE = 4  # cells


class Target(NamedTuple):
    maps: Tensor  # float16 (map, y, x)
    sizes: Tensor  # float16 (y, x): cells across the object there
    classes: Tensor  # uint8 (y, x)
    known: Tensor  # bool (y, x)


class Figure:
    """What is measured once about a shape, however many windows show it."""

    def __init__(self, shape: Area) -> None:
        self.size = shape.area**0.5
        self.centre = shapely.get_coordinates(shape.centroid)
        self.inradius = shapely.maximum_inscribed_circle(shape, self.size / 50).length
        parts = shapely.get_parts(shape.simplify(self.size / 40))
        rings = [shapely.get_coordinates(ring) for ring in shapely.get_rings(parts)]
        self.walls = np.concatenate([np.stack([ring[:-1], ring[1:]], axis=1) for ring in rings])
        self.is_round = 4 * np.pi * shape.area / shape.length**2 > 0.92  # a hexagon has 0.91


class Targets:
    def __init__(self, examples: Examples) -> None:
        self.examples = examples
        self.index = shapely.STRtree(examples.shapes)
        self.figures: dict[int, Figure] = {}
        shapely.prepare(examples.known)

    def draw(self, window: Window, image: Tensor) -> Target:
        xs, ys = window.to_ground(CELL_CENTRES / CELLS).transpose(2, 0, 1)
        cell = window.side / CELLS
        drawn = np.zeros((len(maps.NAMES), CELLS, CELLS), np.float32)
        sizes = np.full((CELLS, CELLS), LEAST_SIZE, np.float16)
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
            part = drawn[:, *near]
            part[maps.MASK, inside] = 1
            part[maps.EDGE] = np.maximum(part[maps.EDGE], np.exp(-0.5 * distance**2))
            part[maps.DEPTH, inside] = (distance[inside] * cell / figure.inradius).clip(max=1)
            part[maps.ROUND, inside] = figure.is_round
            part[maps.DIRECTION, inside] = _direction(walls)[:, None]
            part[maps.OFFSET, inside] = (
                window.from_ground(figure.centre) * CELLS - CELL_CENTRES[near][inside]
            ).T
            sizes[near][inside] = max(figure.size / cell, LEAST_SIZE)
            classes[near][inside] = self.examples.classes[index]
        known = torch.from_numpy(shapely.contains_xy(self.examples.known, xs, ys)) & has_imagery(image)
        return Target(
            torch.from_numpy(drawn).half(), torch.from_numpy(sizes), torch.from_numpy(classes), known
        )

    def loss(self, output: Tensor, target: Target) -> Tensor:
        return loss(output, target)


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
    """The mean over known cells. Whatever the head answers elsewhere makes no difference."""
    wanted = target.maps.float()
    chances = functional.binary_cross_entropy_with_logits(
        output[:, maps.CHANCES], wanted[:, maps.CHANCES], reduction="none"
    )
    anywhere = chances[:, maps.MASK] + 2 * chances[:, maps.EDGE] + 2 * chances[:, maps.DEPTH]
    on_objects = (
        chances[:, maps.ROUND]
        + (output[:, maps.DIRECTION] - wanted[:, maps.DIRECTION]).square().sum(dim=1) / 2
        + (output[:, maps.OFFSET] - wanted[:, maps.OFFSET]).abs().sum(dim=1) * 2 / target.sizes
        + functional.cross_entropy(output[:, maps.CLASSES], target.classes.long(), reduction="none") / 2
    )
    costs = anywhere + wanted[:, maps.MASK] * on_objects
    return (costs * target.known).sum() / target.known.sum().clamp(min=1)
