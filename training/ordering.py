"""Putting the tasks that teach most at the front of the queue."""

import numpy as np
from django.db.models import F, Sum

from hub.geo.plane import to_plane
from hub.progress import Progress
from hub.projects.models import Project
from labeling.tasks import leases
from labeling.tasks.claims import in_serving_order
from labeling.tasks.models import Split, Suggestion, Task
from labeling.tasks.priorities import reorder
from training.learners.ordering import teaching_order

# The queue starts in random order, so its head is a fair sample of a project of any size.
CONSIDERED = 120
# Ground where the model finds nothing still counts a little.
LEAST_DOUBT = 0.1


def order_tasks(project: Project, progress: Progress) -> int:
    """Reorder the next train tasks, and count them. Blind tasks keep their random places."""
    from training.workshop import Workshop

    train = project.tasks.filter(split=Split.TRAIN)
    free = train.filter(~leases.held(), state=Task.State.OPEN)
    tasks = list(in_serving_order(free)[:CONSIDERED])
    if not tasks:
        return 0
    started = list(train.exclude(pk__in=free).order_by(F("changed_at").desc(nulls_first=True))[:CONSIDERED])
    shop, looks = Workshop(project), []
    for done, task in enumerate(tasks + started):
        progress(done / len(tasks + started), "Glancing at the next tasks")
        looks.append(shop.appearance(to_plane(task.geometry)))
    open_looks, started_looks = np.split(np.array(looks), [len(tasks)])
    order = teaching_order(open_looks, started_looks, _doubts(tasks))
    reorder(project, [tasks[index].pk for index in order])
    return len(tasks)


def _doubts(tasks: list[Task]) -> np.ndarray:
    """How unsure each task's suggestions are in all. A task that has none yet counts as average."""
    current = Suggestion.objects.filter(task__in=tasks, model_id=F("task__suggested_by"), traced=False)
    sums = dict(current.values_list("task").annotate(doubt=Sum(F("confidence") * (1 - F("confidence")))))
    known = {task.pk: sums.get(task.pk, 0) for task in tasks if task.suggested_by}
    usual = np.mean(list(known.values())) if known else 0
    return LEAST_DOUBT + np.array([known.get(task.pk, usual) for task in tasks])
