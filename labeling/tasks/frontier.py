"""Where the free tasks begin, in a queue whose head is held by a crowd.

Looking past thousands of held tasks takes longer than all the rest of a claim. So a web process does that
only every few seconds, and meanwhile goes on from the last task that it found. A task that is given back, or
put first, waits for no longer than that.
"""

import time
from collections.abc import Callable

from django.db.models import QuerySet

from hub.prepared import prepared
from hub.projects.models import Project
from labeling.tasks.models import Task

CROWD = 200
SECONDS = 2

# By project: the priority of the last task found, and until when that is where to start.
_marks: dict[int, tuple[float, float]] = {}


def first_free(project: Project, find: Callable[[float | None], Task | None]) -> Task | None:
    """`find` gives the first open task that suits, from a priority on or else from the start."""
    priority, until = _marks.pop(project.pk, (0, 0))
    task = find(priority) if time.monotonic() < until else None
    if task is None:
        task, until = find(None), time.monotonic() + SECONDS
        if task is None or not _far_ahead(project, task.priority, crowd=CROWD):
            return task
    _marks[project.pk] = task.priority, until
    return task


@prepared
def _far_ahead(project: Project, priority: float, *, crowd: int) -> QuerySet[Task, int]:
    before = project.tasks.filter(state=Task.State.OPEN, priority__gt=priority)
    return before.values_list("pk", flat=True)[crowd : crowd + 1]
