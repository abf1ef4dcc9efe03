"""What there is to grade: a project's footprints, or the cells of a grid."""

import math

import shapely
from django.db.models import Exists, OuterRef, Q, QuerySet

from hub import licences
from hub.footprints.models import Footprint
from hub.projects.models import Project
from hub.runs import in_runs
from labeling.tasks import grid, states
from labeling.tasks.answers import carried
from labeling.tasks.models import Label, Placement, Submission, Task
from labeling.tasks.placing import place
from labeling.tasks.recording import record
from labeling.tasks.surroundings import Surroundings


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
    place(project, project.footprints.all())
    note_what_is_left(project, project.tasks.all())
    reopen_unfinished(project, project.tasks.all())


def note_what_is_left(project: Project, tasks: QuerySet[Task]) -> None:
    """A tile is idle if it has no footprints, or if batches have taken all that an import left."""
    on_it = Placement.objects.filter(tile=OuterRef("pk"))
    keeps_all = Q(Exists(on_it)) & ~Q(Exists(on_it.filter(batch__isnull=False)))
    is_busy, tiles = (
        keeps_all | _lacks_grades(submission__kind=Submission.Kind.IMPORTED),
        tasks.filter(is_batch=False),
    )
    for has_work, changed in [(True, tiles.filter(is_busy)), (False, tiles.exclude(is_busy))]:
        for keys in in_runs(list(changed.exclude(has_work=has_work).values_list("pk", flat=True))):
            states.note_work(project, project.tasks.filter(pk__in=keys), has_work)


def reopen_unfinished(project: Project, tasks: QuerySet[Task]) -> None:
    """Accepted tiles may have gained footprints since they were graded, or while they were."""
    if project.recipe.shape != "grade":
        return
    for task in tasks.filter(_lacks_grades(), state=Task.State.ACCEPTED):
        around = Surroundings(task)
        if around.starting_footprints:
            labels = [carried(label) for label in around.starting_labels]
            doubts = {"gone": around.starting_gone, "unsure": around.starting_unsure}
            record(task, labels, kind=Submission.Kind.UNFINISHED, **doubts)
            states.refresh(project, [task])


def _lacks_grades(**which: str) -> Q:
    graded = Label.objects.filter(footprint=OuterRef("pk"), standing_in__isnull=False, **which)
    return Q(Exists(Placement.objects.filter(~Exists(graded), tile=OuterRef("pk"), batch=None)))
