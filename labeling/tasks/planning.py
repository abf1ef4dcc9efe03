"""Giving a project its area and its tasks."""

import shapely
from django.db import transaction
from django.utils.translation import gettext as _

from hub.errors import Conflict, HubError
from hub.footprints.models import Footprint
from hub.geo.plane import area_km2
from hub.geo.polygons import joined, polygon_parts
from hub.geo.vectors import require_overlap
from hub.imagery.models import imagery_of
from hub.projects.models import Project
from labeling.tasks import grading, grid
from labeling.tasks.models import Task
from labeling.tasks.priorities import interleaved
from labeling.tasks.splits import draw_blocks

# Across a task. Areas are traced on imagery of any resolution, so on coarse imagery their tasks grow.
FEWEST_PIXELS = 100


def make_tasks(
    project: Project, area: shapely.Geometry | None = None, test_area: shapely.Geometry | None = None
) -> int:
    """Cut the area into tasks, skipping ground with no imagery. The area defaults to all that has some."""
    imagery = imagery_of(project)
    if imagery is None:
        raise Conflict(_("%(project)s has no imagery yet.") % {"project": project})
    if area is None:
        area = imagery.coverage
    require_overlap([area], imagery.coverage, "The area", "the imagery")
    ground = joined(polygon_parts(area & imagery.coverage))
    if ground.is_empty:
        raise HubError(_("The area only touches the edge of the imagery."))
    if test_area is not None:
        require_overlap([test_area], ground, "The test area", "the area's imagery")

    least = FEWEST_PIXELS * imagery.metres_per_pixel if project.recipe.shape == "area" else 0
    zoom = grid.zoom_for(ground, max(project.recipe.task_metres, least))
    pieces = grid.cut(ground, zoom, test_area)
    if not pieces:
        raise HubError(_("The area's imagery is less than a metre across. Choose a larger area."))
    if all(piece.in_test_area for piece in pieces):
        raise HubError(_("The test area covers the whole area, which leaves nothing to train on."))
    tasks = [
        Task(
            project=project,
            zoom=zoom,
            x=piece.x,
            y=piece.y,
            geometry=piece.shape,
            block=number,
            split=block.split,
            in_test_area=piece.in_test_area,
        )
        for number, block in enumerate(draw_blocks(pieces, seed=project.slug))
        for piece in block.pieces
    ]
    return store_tasks(project, tasks, area, ground, test_area)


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
    cells = grading.cells_of(project, ground, tasks[0].zoom, test_area)
    with transaction.atomic():
        project.lock()
        if project.tasks.exists():
            raise Conflict(
                _("%(project)s already has its tasks, and their splits are permanent.") % {"project": project}
            )
        Task.objects.bulk_create(tasks, batch_size=1000)
        Footprint.objects.bulk_create(cells, batch_size=1000)
        grading.find_work(project)
        project.area, project.area_km2 = area, area_km2(area)
        project.save(update_fields=["area", "area_km2"])
    return len(tasks)
