"""Giving open tasks the champion's suggestions, next to be served first."""

import itertools
from collections.abc import Callable
from functools import partial

from django.db.models import Q

from hub.geo.polygons import joined
from hub.progress import Progress, stage
from hub.projects.models import Project
from labeling.tasks import leases
from labeling.tasks.borders import owners, tasks_under
from labeling.tasks.claims import in_serving_order
from labeling.tasks.models import Split, Suggestion, Task
from labeling.tasks.suggestions import replace_suggestions
from training.models import Model, champion_of
from training.predicting import Predictor

# Tasks further back than this would get a newer model before anyone reached them.
LOOK_AHEAD = 200
BATCH = 4


def lacking(project: Project, champion: Model, look_ahead: int) -> list[int]:
    """Of the next tasks to be served, those without the champion's suggestions. Blind tasks never get any."""
    # Nobody's suggestions change while they are working through them.
    tasks = project.tasks.filter(~leases.held() | Q(suggested_by=None), split=Split.TRAIN)
    # The index has each state's tasks in order. Asked for both at once, the database would sort them all.
    heads = (
        in_serving_order(tasks.filter(state=state)).values_list("priority", "pk", "suggested_by")[:look_ahead]
        for state in Task.TO_MAP
    )
    rows = sorted(itertools.chain(*heads), key=lambda row: (-row[0], row[1]))
    return [key for _, key, model_id in rows[:look_ahead] if model_id != champion.pk]


def suggest_ahead(project: Project, progress: Progress, should_yield: Callable[[], bool]) -> int:
    """Work down the queue until it is covered or `should_yield` says so, and count the tasks done."""
    champion = champion_of(project)
    if champion is None:
        return 0
    progress(0, "Loading the model")
    propose, done = _proposer(champion), 0
    while waiting := lacking(project, champion, LOOK_AHEAD):
        # The very next task goes alone, because someone may be looking at it.
        batch = list(project.tasks.filter(pk__in=waiting[: BATCH if done else 1]))
        report = stage(progress, *(count / (done + len(waiting)) for count in (done, done + len(batch))))
        owned = propose(batch, report)
        for task in batch:
            replace_suggestions(
                task, champion.pk, [suggestion for suggestion, owner in owned if owner == task]
            )
        done += len(batch)
        if champion_of(project) != champion or (done > BATCH and should_yield()):
            break
    return done


def _proposer(model: Model) -> Callable[[list[Task], Progress], list[tuple[Suggestion, Task | None]]]:
    if model.project.recipe.learner == "pixel":
        return partial(_with_owners, Predictor(model))
    from training.grades.predicting import suggested_grades

    return partial(suggested_grades, model)


def _with_owners(
    predictor: Predictor, tasks: list[Task], progress: Progress
) -> list[tuple[Suggestion, Task | None]]:
    project = predictor.model.project
    if project.recipe.is_cut:
        return [
            (found, task)
            for index, task in enumerate(tasks)
            for found in predictor.find(
                task.geometry, stage(progress, index / len(tasks), (index + 1) / len(tasks))
            )
        ]
    every = list(predictor.find(joined([task.geometry for task in tasks]), progress))
    shapes = [suggestion.geometry for suggestion in every]
    return list(zip(every, owners(shapes, tasks_under(project.pk, shapes)), strict=True))
