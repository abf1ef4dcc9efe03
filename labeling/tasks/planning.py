"""Giving a project its area and its tasks."""

import contextlib
import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import shapely
from django.db import transaction
from django.utils.translation import gettext as _

from hub.errors import Conflict, HubError
from hub.footprints.models import Footprint
from hub.geo.bulk import Packed, insert_shapes
from hub.geo.plane import area_km2
from hub.geo.polygons import only_polygons
from hub.geo.vectors import require_overlap
from hub.imagery.models import imagery_of
from hub.projects.models import Project
from labeling.tasks import grading, grid
from labeling.tasks.models import Task, TestArea
from labeling.tasks.priorities import interleaved
from labeling.tasks.splits import number_blocks

# Across a task. Areas are traced on imagery of any resolution, so on coarse imagery their tasks grow.
FEWEST_PIXELS = 100
# Each is packed into the spatial index by itself, so more batches make slower searches.
BATCH = 10_000


@dataclass(frozen=True)
class Plan:
    """The tasks that an area would make."""

    area: shapely.Geometry
    ground: shapely.Geometry
    """The part of the area that has imagery."""
    test_area: shapely.Geometry | None
    pieces: grid.Grid


def plan_tasks(
    project: Project, area: shapely.Geometry | None = None, test_area: shapely.Geometry | None = None
) -> Plan:
    """Cut the area up, skipping ground with no imagery. The area defaults to all that has some."""
    imagery = imagery_of(project)
    if imagery is None:
        raise Conflict(_("%(project)s has no imagery yet.") % {"project": project})
    if area is None:
        area = ground = imagery.coverage
    else:
        require_overlap([area], imagery.coverage, "The area", "the imagery")
        ground = only_polygons(area & imagery.coverage)
    if ground.is_empty:
        raise HubError(_("The area only touches the edge of the imagery."))
    if test_area is not None:
        require_overlap([test_area], ground, "The test area", "the area's imagery")

    recipe = project.recipe
    least = FEWEST_PIXELS * imagery.metres_per_pixel if recipe.shape == "area" else 0
    zoom = grid.zoom_for(ground, max(recipe.task_metres, least))
    if recipe.cells:
        grid.require_few_tiles(ground, zoom + int(math.log2(recipe.cells)))
    pieces = grid.lay_out(ground, zoom, test_area)
    if not pieces:
        raise HubError(_("The area's imagery is less than a metre across. Choose a larger area."))
    if pieces.in_test_area.all():
        raise HubError(_("The test area covers the whole area, which leaves nothing to train on."))
    return Plan(area, ground, test_area, pieces)


def make_tasks(
    project: Project, area: shapely.Geometry | None = None, test_area: shapely.Geometry | None = None
) -> int:
    plan = plan_tasks(project, area, test_area)
    pieces = plan.pieces
    blocks, splits_of_blocks = number_blocks(pieces.tiles, pieces.in_test_area, seed=project.slug)
    order = np.argsort(blocks, kind="stable")
    splits = [splits_of_blocks[block] for block in blocks[order]]
    priorities = interleaved(splits)
    with _first_tasks(project, plan.area, plan.ground, pieces.zoom, test_area):
        for start in range(0, len(order), BATCH):
            batch = slice(start, start + BATCH)
            chosen = order[batch]
            shapes = Packed.of(pieces.shapes(chosen))
            columns = {
                "x": pieces.tiles[chosen, 0].tolist(),
                "y": pieces.tiles[chosen, 1].tolist(),
                "block": blocks[chosen].tolist(),
                "split": [split.value for split in splits[batch]],
                "in_test_area": pieces.in_test_area[chosen].tolist(),
                "priority": priorities[batch],
            }
            insert_shapes(Task(project=project, zoom=pieces.zoom), shapes, **columns)
    return len(pieces)


def store_tasks(
    project: Project,
    tasks: list[Task],
    area: shapely.Geometry,
    ground: shapely.Geometry,
    test_area: shapely.Geometry | None,
) -> int:
    """Store unsaved tasks, which have their splits and together are `ground`."""
    for task, priority in zip(tasks, interleaved([task.split for task in tasks]), strict=True):
        task.priority = priority
    with _first_tasks(project, area, ground, tasks[0].zoom, test_area):
        Task.objects.bulk_create(tasks, batch_size=1000)
    return len(tasks)


@contextlib.contextmanager
def _first_tasks(
    project: Project,
    area: shapely.Geometry,
    ground: shapely.Geometry,
    zoom: int,
    test_area: shapely.Geometry | None,
) -> Iterator[None]:
    """The block stores the tasks. They appear together with the project's area and its cells."""
    cells = grading.cells_of(project, ground, zoom, test_area)
    with transaction.atomic():
        project.lock()
        if project.tasks.exists():
            raise Conflict(
                _("%(project)s already has its tasks, and their splits are permanent.") % {"project": project}
            )
        yield
        if test_area is not None:
            TestArea.objects.create(project=project, geometry=test_area)
        Footprint.objects.bulk_create(cells, batch_size=1000)
        grading.find_work(project)
        project.area, project.area_km2 = area, area_km2(area)
        project.save(update_fields=["area", "area_km2"])
