"""Fitting neighbouring outlines together."""

import numpy as np
import shapely
from shapely import Polygon

from training.learners.squaring import largest_part, rotation

NEGLIGIBLE = 1e-6  # square cells


def give_way(shape: Polygon, angle: float, obstacle: Polygon) -> Polygon:
    """`shape` clear of `obstacle`, with its corners still square to `angle`. It may come out empty."""
    overlap = shape.intersection(obstacle)
    if overlap.area < NEGLIGIBLE:
        return shape
    turn = rotation(angle)
    upright = shapely.transform(shape, lambda points: (points @ turn.T).round(9))
    taken = np.array(shapely.transform(overlap, lambda points: points @ turn.T).bounds)
    beyond = np.add(upright.bounds, (-1, -1, 1, 1))
    # Moving a whole wall back adds no corners, so it is preferred to a notch unless it loses much more.
    cuts = [np.where(np.arange(4) == side, taken, beyond) for side in range(4)]
    cuts += [np.where(np.isin(range(4), (x, y)), taken, beyond) for x in (0, 2) for y in (1, 3)]
    cuts += [np.where(np.arange(4) == side, beyond, taken) for side in range(4)]
    options = [largest_part(upright.difference(shapely.box(*cut))).simplify(1e-7) for cut in cuts]
    best = max(options, key=lambda option: option.area * (1 - 0.04 * shapely.get_num_coordinates(option) / 2))
    return shapely.transform(best, lambda points: points @ turn)
