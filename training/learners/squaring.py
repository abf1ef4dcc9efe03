"""Turning a blob of cells into the outline that a mapper would have drawn."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
import shapely
from scipy import ndimage
from shapely import Polygon
from skimage.measure import find_contours

from training.learners.ground import polygonal

GRID = 40  # steps across the blob at which walls may stand
LEAST_GAIN = 0.07  # of the blob's area: what a wing or a notch must put right to be worth its corners
MOST_CHANGES = 4
CIRCLE_CORNERS = 16
MOST_FREE_CORNERS = 6
FREE_LEAD = 0.1  # in IoU


class Plan(NamedTuple):
    """An outline in cells, as (column, row)."""

    shape: Polygon
    angle: float | None  # of its walls, if they are square to each other


def rotation(angle: float) -> np.ndarray:
    """Multiply points by this to turn them anticlockwise."""
    return np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])


def largest_part(geometry: shapely.Geometry) -> Polygon:
    return max(polygonal(geometry).geoms, key=lambda part: part.area, default=Polygon())


def cell_centres(blob: np.ndarray) -> np.ndarray:
    return np.argwhere(blob)[:, ::-1] + 0.5


def circle(blob: np.ndarray) -> Plan:
    """A round outline with the blob's centre and area."""
    unit = shapely.Point(0, 0).buffer(1, quad_segs=CIRCLE_CORNERS // 4)
    radius = np.sqrt(blob.sum() / unit.area)
    return Plan(
        shapely.transform(unit, lambda points: points * radius + cell_centres(blob).mean(axis=0)), None
    )


def fit(blob: np.ndarray, angle: float) -> Plan:
    """A square outline, unless a free one with few corners is clearly truer, as for a wedge-shaped roof."""
    square = _squared(blob, angle)
    ring = max(find_contours(np.pad(blob, 1), 0.5, fully_connected="high"), key=len)
    traced = Polygon(ring[:, ::-1] - 0.5)
    free = traced.simplify(traced.area**0.5 / 10)
    if (
        len(free.exterior.coords) <= MOST_FREE_CORNERS + 1
        and iou(free, traced) > iou(square, traced) + FREE_LEAD
    ):
        return Plan(free, None)
    return Plan(square, angle)


def iou(one: Polygon, other: Polygon) -> float:
    common = one.intersection(other).area
    return common / (one.area + other.area - common)


def _squared(blob: np.ndarray, angle: float) -> Polygon:
    """The simplest outline with walls along and across `angle` that fits the blob.

    It starts as the best rectangle, and gains a wing or a notch only where that pays for its corners.
    """
    turn = rotation(angle)
    upright = cell_centres(blob) @ turn.T
    low, high = upright.min(axis=0) - 1, upright.max(axis=0) + 1
    xs, ys = np.linspace(low, high, GRID + 1).T
    centres = np.stack(np.meshgrid((xs[1:] + xs[:-1]) / 2, (ys[1:] + ys[:-1]) / 2), axis=-1) @ turn - 0.5
    cover = ndimage.map_coordinates(blob.astype(float), centres.T[::-1], order=1, mode="grid-constant")
    worth = 2 * cover - 1  # (x, y): what is gained by including each square

    chosen = np.zeros((GRID, GRID), dtype=bool)
    chosen[_best_rectangle(worth)[1]] = True
    for _ in range(MOST_CHANGES):
        # The small constants stretch a wing across the body and a notch out of it, so neither leaves a jog.
        wing_gain, wing = _best_rectangle(np.where(chosen, 1e-6, worth))
        notch_gain, notch = _best_rectangle(np.where(chosen, -worth, 1e-6))
        if max(wing_gain, notch_gain) < LEAST_GAIN * cover.sum():
            break
        chosen[wing if wing_gain > notch_gain else notch] = wing_gain > notch_gain

    outline = _trace(chosen)
    return shapely.transform(outline, lambda points: (low + points * (high - low) / GRID) @ turn)


def _best_rectangle(worth: np.ndarray) -> tuple[float, tuple[slice, slice]]:
    """The rectangle with the greatest sum, and that sum."""
    totals = np.zeros((GRID + 1, GRID + 1))
    totals[1:, 1:] = worth.cumsum(axis=0).cumsum(axis=1)
    starts, stops = np.triu_indices(GRID + 1, 1)
    strips = totals[stops] - totals[starts]
    gains = strips - np.minimum.accumulate(strips, axis=1)
    strip, last = np.unravel_index(gains.argmax(), gains.shape)
    first = strips[strip, : last + 1].argmin()
    return gains[strip, last], (slice(starts[strip], stops[strip]), slice(first, last))


def _trace(chosen: np.ndarray) -> Polygon:
    """The outline of the chosen squares, with walls that are nearly in line put in line."""
    padded = np.pad(chosen, 1)
    xs, ys = (_wall_positions(np.diff(padded, axis=axis).sum(axis=1 - axis)) for axis in (0, 1))
    boxes = [
        shapely.box(left, bottom, right, top)
        for left, right in pairwise(xs)
        for bottom, top in pairwise(ys)
        if chosen[left:right, bottom:top].mean() > 0.5
    ]
    return largest_part(shapely.union_all(boxes)).simplify(0)


def _wall_positions(lengths: np.ndarray) -> list[int]:
    """The positions of the longest walls, leaving out any that stands close to a longer one."""
    standing = np.flatnonzero(lengths)
    kept: list[int] = []
    for position in standing[np.argsort(-lengths[standing], kind="stable")]:
        if all(abs(position - other) > np.ptp(standing) / 10 for other in kept):
            kept.append(int(position))
    return sorted(kept)
