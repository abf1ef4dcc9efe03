"""From a map of chances to the outline that a mapper would have drawn. Coordinates are in cells."""

import numpy as np
import shapely
from scipy import ndimage
from shapely import Polygon

from training.learners.squaring import Plan, cell_centres, circle, fit
from training.learners.walls import settle

SMALLEST = 4
MARGIN = 2
FINER = 3
# A square fills 0.83 of its union with the circle of its area.
ROUND_IOU = 0.88


def blob_at(chances: np.ndarray, points: np.ndarray) -> np.ndarray:
    """The likely cells that hang together with these points, or that come nearest to them."""
    numbers, _ = ndimage.label(ndimage.gaussian_filter(chances, 0.5) > 0.5)
    large = np.bincount(numbers.ravel())[numbers] >= SMALLEST
    cells = np.argwhere((numbers > 0) & large)
    if not len(cells):
        return np.zeros(chances.shape, dtype=bool)
    distances = np.square(cells[:, None, ::-1] + 0.5 - points).sum(axis=2)
    return ndimage.binary_fill_holes(np.isin(numbers, numbers[tuple(cells[distances.argmin(axis=0)].T)]))


def outline_of(chances: np.ndarray, points: np.ndarray, obstacles: np.ndarray) -> Polygon:
    """The object at the points, squared or round, and clear of the obstacles. It may come out empty."""
    blob = blob_at(chances, points)
    if not blob.any():
        return Polygon()
    # The chances along the blob's edge say where within a cell each wall stands.
    soft = np.where(blob, np.maximum(chances, 0.6), np.minimum(chances, 0.4))
    rows, columns = ndimage.find_objects(blob.astype(np.uint8))[0]
    close = np.pad(soft, MARGIN)[
        rows.start : rows.stop + 2 * MARGIN, columns.start : columns.stop + 2 * MARGIN
    ]
    shape, angle = _plan(ndimage.zoom(close, FINER, order=1, grid_mode=True, mode="nearest") > 0.5)
    shape = shapely.transform(shape, lambda xy: xy / FINER + (columns.start - MARGIN, rows.start - MARGIN))
    near = [Plan(other, _angle_of(other)) for other in obstacles[shapely.dwithin(obstacles, shape, MARGIN)]]
    return settle(Plan(shape, angle), near).shape


def _plan(blob: np.ndarray) -> Plan:
    along_y, along_x = np.gradient(ndimage.gaussian_filter(blob.astype(float), FINER))
    slopes = along_x + 1j * along_y
    # Four times the angle is the same for all four walls.
    walls = (np.abs(slopes) ** 2 * np.exp(4j * np.angle(slopes))).sum()
    square, disc = fit(blob, float(np.angle(walls)) / 4), circle(blob)

    def iou(plan: Plan) -> float:
        common = shapely.contains_xy(plan.shape, *cell_centres(blob).T).sum()
        return common / (blob.sum() + plan.shape.area - common)

    return disc if iou(disc) > max(ROUND_IOU, iou(square)) else square


def _angle_of(shape: Polygon) -> float:
    """The direction of the longest wall."""
    spans = np.diff(shapely.get_coordinates(shape.exterior) @ (1, 1j))
    return float(np.angle(spans[np.abs(spans).argmax()]))
