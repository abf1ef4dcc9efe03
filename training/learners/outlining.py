"""From the head's maps to whole outlines, a chunk of ground at a time."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from math import ceil, floor

import numpy as np
import shapely
from scipy import ndimage
from shapely import Polygon

from training.learners import head
from training.learners.field import Extent, Field
from training.learners.ground import Area, Progress, square, squares_over
from training.learners.instances import separate
from training.learners.squaring import circle, squared
from training.learners.walls import give_way
from training.learners.windows import CELLS_PER_PATCH

CHUNK = 96  # patches
MARGIN = 10  # patches
SMALLEST = 10  # cells


@dataclass
class Candidate:
    shape: Polygon
    angle: float
    class_index: int
    quality: float


def find_candidates(field: Field, region: Area, progress: Progress) -> Iterator[Candidate]:
    side = CHUNK * field.patch_side
    places = squares_over(region, side)
    shapely.prepare(region)
    crossing: list[Polygon] = []
    for done, place in enumerate(places):
        piece = region.intersection(square(*place, side))
        if not piece.area:
            continue
        west, south, east, north = (edge / field.patch_side for edge in piece.bounds)
        extent = floor(west) - MARGIN, floor(south) - MARGIN, ceil(east) + MARGIN, ceil(north) + MARGIN
        maps = field.read(extent, partial(progress, done / len(places), "Finding outlines"))
        earlier = shapely.STRtree(crossing)
        for candidate in _in_maps(maps, extent, field.patch_side):
            shape = candidate.shape
            if not shape.intersects(piece):
                continue
            if any(shape.intersection(earlier.geometries[i]).area > 1e-4 for i in earlier.query(shape)):
                continue
            if not square(*place, side).contains(shape):
                crossing.append(shape)
            yield candidate


def _in_maps(maps: np.ndarray, extent: Extent, patch_side: float) -> Iterator[Candidate]:
    numbers = separate(maps)
    found = []
    for number, box in enumerate(ndimage.find_objects(numbers), start=1):
        blob = numbers[box] == number
        if blob.sum() < SMALLEST:
            continue
        values = maps[(slice(None), *box)][:, blob]
        means = values.mean(axis=1)
        angle = np.arctan2(*means[head.DIRECTION][::-1]) / 4
        shape = circle(blob) if means[head.ROUND] > 0.5 else squared(blob, angle)
        shape = shapely.affinity.translate(shape, box[1].start, box[0].start)
        quality = float(np.percentile(values[head.DEPTH], 90) * means[head.MASK])
        found.append(Candidate(shape, angle, int(means[head.CLASSES].argmax()), quality))
    found.sort(key=lambda candidate: -candidate.quality)
    index = shapely.STRtree([candidate.shape for candidate in found])
    for rank, candidate in enumerate(found):
        shape = candidate.shape
        for other in sorted(index.query(shape)):
            if other < rank:
                shape = give_way(shape, candidate.angle, index.geometries[other])
        if shape.area >= SMALLEST and shape.is_valid:
            shape = shapely.transform(shape, lambda xy: (xy / CELLS_PER_PATCH + extent[:2]) * patch_side)
            yield Candidate(shape, candidate.angle, candidate.class_index, candidate.quality)
