"""From clicks to outlines, best first."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import shapely
import torch
from safetensors import safe_open
from safetensors.torch import save
from scipy.special import expit
from shapely import Polygon

from hub.shelves import write_atomically
from training.learners.ground import Outline
from training.learners.squaring import iou
from training.learners.tracing.blending import EVEN, candidate_at, opinions
from training.learners.tracing.decoder import decode, read_decoder
from training.learners.tracing.features import Features, read_tile, stitch
from training.learners.tracing.grid import WIDE_VIEW, Grid, Place, View
from training.learners.tracing.outlines import SMALLEST, blob_at, outline_of
from training.learners.tracing.weights import Weights

ALIKE = 0.85  # an IoU above which two outlines are not worth cycling between


class Clicks(NamedTuple):
    """The first is on the object."""

    points: np.ndarray
    inside: np.ndarray

    @classmethod
    def single(cls, point: np.ndarray) -> "Clicks":
        return cls(point[None], np.ones(1, dtype=bool))


class Traced(NamedTuple):
    shape: Polygon
    confidence: float


@dataclass
class Tracer:
    weights: Weights
    blend: tuple[float, ...] = EVEN

    @classmethod
    def published(cls, path: Path) -> "Tracer":
        return cls(read_decoder(path))

    @classmethod
    def load(cls, path: Path) -> "Tracer":
        weights = read_decoder(path)
        with safe_open(path, "pt") as file:
            return cls(weights, tuple(json.loads(file.metadata()["blend"])))

    def save(self, path: Path) -> None:
        write_atomically(path, save(self.weights, {"blend": json.dumps(self.blend)}))

    def trace(
        self,
        grid: Grid,
        clicks: Clicks,
        candidates: Sequence[Outline] = (),
        obstacles: Sequence[Polygon] = (),
        most: int = 5,
    ) -> list[Traced]:
        """Raises FileNotFoundError if a tile of the clicks' view is not embedded."""
        tile_at = cache(partial(read_tile, grid))
        view = grid.view_of(clicks.points)
        options = self._options(view, tile_at, clicks, candidates)
        first = blob_at(options[0][0], view.to_cells(clicks.points[:1]))
        wide = grid.view(clicks.points[0], WIDE_VIEW)
        is_cut_off = first[[0, -1]].any() or first[:, [0, -1]].any()
        if is_cut_off and wide.tokens > view.tokens and not grid.lacking(wide.places):
            view, options = wide, self._options(wide, tile_at, clicks, candidates)

        points = view.to_cells(clicks.points)
        taken = view.mask(shapely.union_all(obstacles)) if len(obstacles) else False
        walls = shapely.transform(np.array(obstacles, dtype=object), view.to_cells)
        found: list[Traced] = []
        for chances, confidence in options:
            shape = outline_of(np.where(taken, 0, chances), points[clicks.inside], walls)
            if shape.area >= SMALLEST and shape.is_valid and not any(_alike(shape, f.shape) for f in found):
                found.append(Traced(shape, confidence))
            if len(found) == most:
                break
        if len(points) > 1:
            found.sort(key=lambda each: (shapely.contains_xy(each.shape, *points.T) != clicks.inside).sum())
        return [Traced(shapely.transform(shape, view.from_cells), sure) for shape, sure in found]

    @torch.no_grad()
    def masks(self, view: View, features: Features, clicks: Clicks) -> tuple[np.ndarray, np.ndarray]:
        """Chances (mask, y, x), and the IoU that the decoder expects of each mask."""
        points = torch.from_numpy(view.from_ground(clicks.points)).float()
        batch = Features(*(level[None].float() for level in features))
        logits, expected = decode(self.weights, batch, points[None], torch.from_numpy(clicks.inside)[None])
        return logits[0].sigmoid().numpy(), expected[0].numpy()

    def _options(
        self, view: View, tile_at: Callable[[Place], Features], clicks: Clicks, candidates: Sequence[Outline]
    ) -> list[tuple[np.ndarray, float]]:
        """Maps of chances, each with a confidence, in the order that they are to be offered."""
        features = stitch(view, tile_at)
        masks, expected = self.masks(view, features, clicks)
        each_mask = [(masks[index], float(expected[index])) for index in np.argsort(-expected)]

        def blended(point: np.ndarray, seen: np.ndarray) -> np.ndarray:
            return expit(opinions(view, point, seen, candidates) @ self.blend)

        if len(clicks.points) == 1:
            own = candidate_at(view, clicks.points[0], candidates)
            champions = [(view.mask(own.shape).astype(float), own.confidence)] if own else []
            return [(blended(clicks.points[0], masks), float(expected[0])), *champions, *each_mask]
        alone = [
            blended(point, self.masks(view, features, Clicks.single(point))[0]) for point in clicks.points
        ]
        composed = _composed(view, np.array(alone), clicks)
        return [(masks.mean(axis=0), float(expected[0])), (composed, float(expected[0])), *each_mask]


def _composed(view: View, alone: np.ndarray, clicks: Clicks) -> np.ndarray:
    """What each click would trace alone, added or taken away. A disputed cell goes to the nearer click.

    The decoder may overrule a click that it finds unlikely, and this never does.
    """
    cells = np.indices(alone.shape[1:])[::-1] + 0.5
    distances = np.square(cells - view.to_cells(clicks.points)[..., None, None]).sum(axis=1)
    nearest = np.where(alone > 0.5, distances, np.inf).argmin(axis=0)
    return alone[clicks.inside].max(axis=0) * clicks.inside[nearest]


def _alike(one: Polygon, other: Polygon) -> bool:
    return iou(one, other) > ALIKE
