"""All that is known for counting a project: its ground by block, its labels and a model's finds."""

import functools
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import shapely
from django.db.models import Max

from hub.geo.matching import as_array
from hub.geo.plane import to_plane
from hub.geo.polygons import EMPTY, reaches_into, without_slivers
from hub.projects.models import Project
from labeling.tasks.models import Split, Submission
from training.counts.models import Sweep
from training.counts.structures import STRUCTURE, holders, places_of, square_metres, structures
from training.models import Model


@dataclass(frozen=True)
class Placed:
    """The structures whose interior point is on the project's ground."""

    structures: np.ndarray
    block: np.ndarray
    is_finished: np.ndarray
    """Whether it stands on finished ground."""


@dataclass(frozen=True)
class Tasks:
    """One row for each task."""

    shapes: np.ndarray
    unfinished: np.ndarray
    """The part of its shape that is not finished."""
    block: np.ndarray
    in_test_area: np.ndarray

    def by_block(self, values: np.ndarray) -> np.ndarray:
        return np.bincount(self.block, values)

    def place(self, found: np.ndarray) -> Placed:
        points = places_of(found)
        task = holders(points, self.shapes)
        kept = task >= 0
        is_finished = ~shapely.intersects(self.unfinished[task[kept]], points[kept])
        return Placed(found[kept], self.block[task[kept]], is_finished)


@dataclass(frozen=True)
class Survey:
    tasks: Tasks
    labels: Placed
    finds: Placed
    # One row for each block, as `counting.Blocks` has them.
    centres: np.ndarray
    ground: np.ndarray
    drawn: np.ndarray
    sampled: np.ndarray


def survey_of(project: Project, sweep: Sweep | None) -> Survey:
    return _survey(project, project.salt, sweep, project.tasks.aggregate(last=Max("changed_at"))["last"])


@functools.lru_cache(maxsize=2)
def _survey(project: Project, salt: str, sweep: Sweep | None, changed_at: datetime | None) -> Survey:
    """`salt` and `changed_at` only tell one state of one project from any other, for the cache."""
    rows = project.tasks.order_by("pk").values_list(
        "geometry", "accepted__ground", "accepted__is_whole", "block", "split", "in_test_area"
    )
    shapes, finished, whole, numbers, splits, given = zip(*rows, strict=True)
    tasks = Tasks(
        shapes=as_array(shapes),
        unfinished=as_array([_unfinished(*each) for each in zip(shapes, finished, whole, strict=True)]),
        block=np.unique(numbers, return_inverse=True)[1],
        in_test_area=np.array(given),
    )
    not_drawn = (np.array(splits) == Split.TRAIN) | tasks.in_test_area
    if sweep:
        not_drawn |= np.isin(numbers, _learned_blocks(sweep.model))
        if seen := sweep.model.seen:
            not_drawn |= [reaches_into(shape, seen) for shape in shapes]
    drawn = tasks.by_block(not_drawn) == 0
    areas = square_metres(tasks.shapes)
    ground = tasks.by_block(areas)
    middles = shapely.get_coordinates(to_plane(shapely.centroid(tasks.shapes)))

    names, labels = project.recipe.class_names, list(project.labels.values_list("geometry", "class_name"))
    chunks = sweep.chunks.values_list("structures", flat=True) if sweep else []
    return Survey(
        tasks,
        labels=tasks.place(structures([shape for shape, _ in labels], [names.index(n) for _, n in labels])),
        finds=tasks.place(np.frombuffer(b"".join(chunks), STRUCTURE)),
        centres=np.column_stack([tasks.by_block(areas * axis) / ground for axis in middles.T]),
        ground=ground,
        drawn=drawn,
        sampled=drawn & (tasks.by_block(~shapely.is_empty(tasks.unfinished)) == 0),
    )


def _unfinished(shape: shapely.Geometry, ground: shapely.Geometry | None, is_whole: bool) -> shapely.Geometry:
    if ground is None:
        return shape
    return EMPTY if is_whole else without_slivers(shape - ground)


def _learned_blocks(model: Model) -> list[int]:
    """Blind blocks that it trained on, even if their labels have been corrected since."""
    if model.basis == Model.Basis.SPLIT:
        return []
    learned = set(model.submission_ids)
    work = Submission.objects.filter(task__project=model.project_id, task__split=Split.VALIDATION)
    return [block for key, block in work.values_list("pk", "task__block") if key in learned]
