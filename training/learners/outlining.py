"""From the head's maps to whole outlines, a chunk of ground at a time."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import shapely
from scipy import ndimage
from shapely import Polygon, affinity

from hub.progress import Progress
from training.learners import maps
from training.learners.confidence import evidence
from training.learners.field import Extent, Field
from training.learners.ground import Area, polygonal, square, squares_over
from training.learners.instances import separate
from training.learners.squaring import Plan, circle, fit
from training.learners.walls import DEEPEST_OVERLAP, settle

# All in cells, of which a typical object is 12 across.
CHUNK = 448
CONTEXT = 24  # read around every object, for the neighbours that shape it
FARTHEST = 256  # from a chunk; an object that reaches beyond is cut there
SMALLEST = 12  # in area

OUTWARD = np.array([-1, -1, 1, 1])


class Candidate(NamedTuple):
    shape: Polygon
    class_index: int
    evidence: float


@dataclass
class Blob:
    cells: np.ndarray  # bool, over its bounding box
    answers: np.ndarray  # over the same box
    bounds: np.ndarray  # of that box, in cells from the frame's origin


def find_candidates(
    field: Field, region: Area, wanted: Callable[[float], bool], progress: Progress
) -> Iterator[Candidate]:
    """Every outline that touches `region` and whose evidence is `wanted`, once."""
    side = CHUNK * field.cell
    places = squares_over(region, side)
    crossing: list[Polygon] = []  # outlines already given that reach into other chunks
    for done, place in enumerate(places):
        heartbeat = partial(progress, done / len(places), "Finding outlines")
        chunk = square(*place, side)
        crossing = [shape for shape in crossing if shape.bounds[2] > chunk.bounds[0] - FARTHEST * field.cell]
        for piece in clusters(polygonal(region.intersection(chunk)), 4 * CONTEXT * field.cell):
            earlier = shapely.STRtree(crossing)
            shapely.prepare(piece)
            blobs = _whole_blobs(field, np.array(piece.bounds) / field.cell, heartbeat)
            for candidate in _outline(blobs, wanted, field.cell, heartbeat):
                shape = candidate.shape
                if not piece.intersects(shape):
                    continue
                others = earlier.geometries[earlier.query(shape)]
                if (shapely.area(shapely.intersection(others, shape)) > 1e-4 * field.cell**2).any():
                    continue
                if not piece.contains_properly(shape):
                    crossing.append(shape)
                yield candidate


def clusters(ground: shapely.MultiPolygon, gap: float) -> list[Area]:
    """Group the parts that lie close together, so that the ground between far ones is never read."""
    reaches = shapely.union_all(shapely.buffer(shapely.envelope(ground.geoms), gap / 2, join_style="mitre"))
    return [polygonal(ground.intersection(reach)) for reach in shapely.get_parts(reaches)]


def _whole_blobs(field: Field, bounds: np.ndarray, heartbeat: Callable[[], None]) -> list[Blob]:
    """The blobs around `bounds`, reading wider until those that reach into it are whole and in context."""
    core = np.rint(bounds).astype(int) + 2 * OUTWARD
    reach = np.full(4, CONTEXT + 16)
    while True:
        extent = Extent(*(core + reach * OUTWARD).tolist())
        answers = field.read(extent, heartbeat)
        numbers = separate(answers)
        blobs = []
        for number, box in enumerate(ndimage.find_objects(numbers), start=1):
            if box and (cells := numbers[box] == number).sum() >= SMALLEST:
                rows, columns = box
                corners = np.add((columns.start, rows.start, columns.stop, rows.stop), extent[:2] * 2)
                blobs.append(Blob(cells, answers[:, rows, columns], corners))
        boxes = np.array([core, *(blob.bounds for blob in blobs)])
        inside = (boxes[:, :2] < core[2:]).all(axis=1) & (boxes[:, 2:] > core[:2]).all(axis=1)
        needed = (((boxes[inside] - core) * OUTWARD).max(axis=0) + CONTEXT).clip(max=FARTHEST)
        if (needed <= reach).all():
            return blobs
        reach = np.where(needed > reach, needed + CONTEXT // 2, reach)


def _outline(
    blobs: list[Blob], wanted: Callable[[float], bool], cell: float, heartbeat: Callable[[], None]
) -> Iterator[Candidate]:
    """The surest are drawn first and the rest fit around them, so the cut-off changes no shape."""
    if not blobs:
        return
    ranked = sorted(((evidence(blob.cells, blob.answers), blob) for blob in blobs), key=lambda pair: -pair[0])
    settled: list[Plan] = []
    boxes = np.empty((len(ranked), 4))
    origin = np.min([blob.bounds[:2] for blob in blobs], axis=0)  # keeps coordinates small
    for strength, blob in ranked:
        if not wanted(strength):
            return
        heartbeat()
        means = blob.answers[:, blob.cells].mean(axis=1)
        angle = float(np.arctan2(*means[maps.DIRECTION][::-1])) / 4
        plan = circle(blob.cells) if means[maps.ROUND] > 0.5 else fit(blob.cells, angle)
        plan = Plan(affinity.translate(plan.shape, *(blob.bounds[:2] - origin)), plan.angle)
        around = plan.shape.bounds + OUTWARD * (DEEPEST_OVERLAP + plan.shape.length / 20)
        known = boxes[: len(settled)]
        near = np.flatnonzero(
            (known[:, :2] < around[2:]).all(axis=1) & (known[:, 2:] > around[:2]).all(axis=1)
        )
        plan = settle(plan, [settled[index] for index in near])
        shape = shapely.transform(plan.shape, lambda points: (points + origin) * cell)
        if plan.shape.area >= max(SMALLEST, blob.cells.sum() / 2) and shape.is_valid:
            boxes[len(settled)] = plan.shape.bounds
            settled.append(plan)
            yield Candidate(shape, int(means[maps.CLASSES].argmax()), strength)
