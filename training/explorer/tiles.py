"""What the map draws, a tile at a time: outlines when they can be seen, and before that, sums in small bins.

So the bytes and the drawing go by the size of the screen, and not by the number of footprints.
"""

import math
from typing import Any

import numpy as np

from hub.geo.plane import WORLD, tile_bounds
from training.explorer.layout import Layout
from training.explorer.shades import shades, share_shades, value_shades
from training.explorer.survey import Survey
from training.grades.assessment import NOT_ASSESSED

PIXELS = 512
# Corners are whole numbers, this many to a tile's side.
UNITS = 1024
BINS = 32
# Outlines are drawn from the zoom at which a typical footprint is this many pixels wide.
LEAST_PIXELS = 6
# A footprint's mark may reach this share of a tile beyond its outline.
OVERLAP = 0.03


def outline_zoom(layout: Layout) -> int:
    return max(0, math.ceil(math.log2(LEAST_PIXELS * WORLD / PIXELS / layout.typical_side)))


def tile(survey: Survey, zoom: int, x: int, y: int, threshold: int, source: str = "") -> dict[str, Any]:
    """Lists with a value for each footprint or bin. `source` may be "people" or "model"."""
    west, south, east, north = tile_bounds(zoom, x, y)
    side, layout = east - west, survey.layout
    margin = OVERLAP * side
    rows = layout.near(west - margin, south - margin, east + margin, north + margin)
    if source:
        rows = rows[(survey.by_people if source == "people" else survey.by_model)[rows]]

    def within(places: np.ndarray, parts: int) -> np.ndarray:
        return np.floor((places - (west, north)) * (parts / side, -parts / side)).astype(np.int64)

    if zoom < outline_zoom(layout):
        places = within(layout.places[rows], BINS)
        inside = ((places >= 0) & (places < BINS)).all(axis=1)
        arrays = _bins(survey, rows[inside], places[inside] @ (1, BINS), threshold)
    else:
        rings, ring_counts = _spans(layout.first_ring, rows)
        corners, corner_counts = _spans(layout.first_corner, rings)
        points = within(layout.corners[corners], UNITS)
        # Steps from one corner to the next are short to write, and one that goes nowhere is left out.
        steps = np.diff(points, axis=0, prepend=[[0, 0]])
        starts, kept = corner_counts.cumsum() - corner_counts, np.abs(steps).sum(axis=1) > 0
        kept[starts] = True
        arrays = {
            "shades": shades(survey, rows),
            "people": survey.by_people[rows],
            "severity": survey.final_severity[rows] if survey.has_severe else np.full(len(rows), -1),
            "middles": within(layout.places[rows], UNITS)
            - points[starts[ring_counts.cumsum() - ring_counts]],
            "rings": ring_counts,
            "corners": np.add.reduceat(kept.astype(int), starts),
            "steps": steps[kept],
        }
    return {name: each.astype(int).ravel().tolist() for name, each in arrays.items()}


def _bins(survey: Survey, rows: np.ndarray, places: np.ndarray, threshold: int) -> dict[str, np.ndarray]:
    bins, index = np.unique(places, return_inverse=True)
    people, model = (np.bincount(index, each[rows]) for each in (survey.by_people, survey.by_model))
    assessed = np.maximum(people + model, 1)
    if survey.has_severe:
        counts = np.bincount(index, survey.final_severity[rows] >= threshold)
        shaded = share_shades(counts / assessed)
    elif survey.recipe.number:
        counts = people + model
        shaded = value_shades(survey, np.bincount(index, np.nan_to_num(survey.values[rows])) / assessed)
    else:
        counts, classes = people + model, range(len(survey.recipe.classes))
        shaded = np.argmax([np.bincount(index, survey.grades[rows] == each) for each in classes], axis=0)
    return {
        "bins": bins,
        "shades": np.where(people + model, shaded, NOT_ASSESSED),
        "people": people > model,
        "counts": counts,
        "gaps": np.bincount(index) > 2 * (people + model),
    }


def _spans(firsts: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """All the items of these rows, and how many each row has."""
    counts = firsts[rows + 1] - firsts[rows]
    return np.arange(counts.sum()) + np.repeat(firsts[rows] - counts.cumsum() + counts, counts), counts
