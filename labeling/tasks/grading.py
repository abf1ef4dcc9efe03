"""What there is to grade: a project's footprints, or the cells of a grid."""

import itertools
import math

import shapely

from hub import licences
from hub.footprints.models import Footprint
from hub.projects.models import Project
from labeling.tasks import grid, states
from labeling.tasks.answers import carried
from labeling.tasks.borders import owners
from labeling.tasks.models import Submission, Task
from labeling.tasks.recording import record
from labeling.tasks.surroundings import Surroundings

BATCH = 5000


def cells_of(
    project: Project, ground: shapely.Geometry, zoom: int, test_area: shapely.Geometry | None
) -> list[Footprint]:
    """Unsaved cells for tasks of this zoom, if the recipe grades cells."""
    if project.recipe.cells is None:
        return []
    zoom += int(math.log2(project.recipe.cells))
    return [
        Footprint(
            project=project,
            source_id=f"cell/{zoom}/{piece.x}/{piece.y}{'/test' * piece.in_test_area}",
            geometry=piece.shape,
            licence=licences.LABELS_DEFAULT,
        )
        for piece in grid.cut(ground, zoom, test_area)
    ]


def find_work(project: Project) -> None:
    """Open the tasks that have something to grade, and no others. Call it under the project's lock."""
    if project.recipe.shape != "grade":
        return
    rows = list(project.footprints.values_list("pk", "geometry"))
    found = owners([shape for _, shape in rows], list(project.tasks.only("geometry", "state", "project")))
    busy = {task.pk for task in found if task}
    known = set(project.tasks.filter(has_work=True).values_list("pk", flat=True))
    for changed, has_work in [(iter(busy - known), True), (iter(known - busy), False)]:
        while batch := list(itertools.islice(changed, BATCH)):
            states.note_work(project.tasks.filter(pk__in=batch), has_work)

    graded = set(project.labels.values_list("footprint", flat=True))
    lacking = {task for (key, _), task in zip(rows, found, strict=True) if task and key not in graded}
    for task in lacking:
        if task.state == Task.State.ACCEPTED:
            _reopen_if_unfinished(project.tasks.get(pk=task.pk))


def _reopen_if_unfinished(task: Task) -> None:
    around = Surroundings(task)
    if around.starting_footprints:
        labels = [carried(label) for label in around.starting_labels]
        record(task, labels, kind=Submission.Kind.UNFINISHED, unsure=around.starting_unsure)
        states.refresh(task.project, [task])
