"""Lines for the pixel learner: a ridge along each one to learn, and a network from the ridges found."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import shapely
from scipy import ndimage

from hub.geo.lines import line_parts
from hub.geo.matching import as_array
from hub.progress import Progress
from training.learners import maps
from training.learners.centrelines import centrelines
from training.learners.field import Extent, Field
from training.learners.ground import (
    Area,
    Examples,
    Outline,
    Pixels,
    metre_on,
    polygonal,
    square,
    squares_over,
)
from training.learners.outlining import CHUNK, OUTWARD, clusters

HEADLINE = "f1"
CUTOFF = 0.25
CELL_METRES = 1.25
# A line this near another is the same one.
TOLERANCE_METRES = 4
# All in cells.
RIDGE_WIDTH = 1.8  # its standard deviation
CONTEXT = 40
STRAIGHT_WITHIN = 1.5
LIKE_AN_OUTLINE = 12  # this much line teaches about as much as one outline


def cell_size(pixels: Pixels, examples: Examples) -> float:
    return max(CELL_METRES * metre_on(examples.known), pixels.resolution)


def amount(examples: Examples, cell: float) -> float:
    return shapely.length(examples.shapes).sum() / cell / LIKE_AN_OUTLINE


def draw(line: shapely.Geometry, xs: np.ndarray, ys: np.ndarray, cell: float) -> np.ndarray:
    reach = 4 * RIDGE_WIDTH * cell
    near = shapely.clip_by_rect(line, xs.min() - reach, ys.min() - reach, xs.max() + reach, ys.max() + reach)
    distance = np.nan_to_num(shapely.distance(near, shapely.points(xs, ys)), nan=reach)
    return np.exp(-0.5 * (distance / cell / RIDGE_WIDTH) ** 2)


def find(field: Field, region: Area, cutoff: float, progress: Progress) -> Iterator[Outline]:
    """The network in `region`, as one line from each junction to the next.

    Lines are straightened only once they are cut to it, so those of neighbouring regions meet.
    """
    ground = shapely.transform(region, lambda points: points / field.cell)
    places = squares_over(ground, CHUNK)
    stretches: list[shapely.LineString] = []
    answers: list[np.ndarray] = []
    for done, place in enumerate(places):
        heartbeat = partial(progress, done / len(places), "Finding lines")
        for piece in clusters(polygonal(ground & square(*place, CHUNK)), 2 * CONTEXT):
            extent = Extent(*(np.rint(piece.bounds).astype(int) + CONTEXT * OUTWARD).tolist())
            drawn = field.read(extent, heartbeat)
            origin = np.add(extent[:2], 0.5)
            for line in centrelines(drawn[maps.MASK], cutoff):
                columns, rows = shapely.get_coordinates(line).T
                along = [ndimage.map_coordinates(each, (rows, columns), order=1).mean() for each in drawn]
                parts = line_parts(shapely.transform(line, origin.__add__) & piece)
                stretches += parts
                answers += [np.array(along)] * len(parts)
    tree, said = shapely.STRtree(stretches), np.array(answers)
    for line in line_parts(shapely.line_merge(shapely.MultiLineString(stretches))):
        members = tree.query(line, "covers")
        if members.size:
            means = np.average(said[members], axis=0, weights=shapely.length(tree.geometries[members]))
            shape = shapely.transform(line.simplify(STRAIGHT_WITHIN), lambda points: points * field.cell)
            yield Outline(shape, int(means[maps.PLAIN_CLASSES].argmax()), float(means[maps.MASK]))


def compare(found: Sequence[Outline], examples: Examples) -> tuple[shapely.Geometry, ...]:
    """On known ground: the model's lines, people's, what of the first is false, and of the second missed."""
    sides = as_array([each.shape for each in found]), as_array(examples.shapes)
    ours, theirs = (shapely.union_all(side) & examples.known for side in sides)
    reach = TOLERANCE_METRES * metre_on(examples.known)
    near_ours, near_theirs = (shapely.union_all(shapely.buffer(side, reach)) for side in sides)
    return ours, theirs, ours - near_theirs, theirs - near_ours


def score(found: Sequence[Outline], examples: Examples) -> dict[str, float]:
    """By length."""
    ours, theirs, false, missed = (each.length for each in compare(found, examples))
    precision, recall = (
        1 - wrong / whole if whole else 0.0 for wrong, whole in [(false, ours), (missed, theirs)]
    )
    return {
        "f1": 2 * precision * recall / (precision + recall or 1),
        "precision": precision,
        "recall": recall,
        "true": len(examples.shapes) if theirs else 0,
        "metres": theirs / metre_on(examples.known),
    }
