import datetime
from functools import partial

from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.jobs.kinds import EMBEDDING, LEARNING, PREDICTION, TRAINING, job_kind
from hub.jobs.models import Job
from hub.jobs.queue import are_waiting, enqueue, schedule_at
from hub.progress import Progress
from hub.projects.lifecycle import require_tasks
from hub.projects.models import Project
from training.models import champion_of
from training.schools import require_shallow, school_of
from training.suggesting import suggest_ahead


def ask_for_training(project: Project, deep: bool = False, at: datetime.time | None = None) -> Job:
    require_tasks(project)
    require_shallow(project, deep)
    if at and not deep:
        raise HubError(_("Only deep training can be scheduled. Ordinary training starts by itself."))
    return schedule_at(tune, project, at) if at else enqueue(tune if deep else train, project)


def ask_to_borrow(project: Project, source: str) -> Job:
    school_of(project).find_lender(project, source)
    return enqueue(borrow, project, source=source)


def ask_to_evaluate(project: Project, event: str) -> Job:
    from training.grades.elsewhere import find_event

    find_event(project, event)
    return enqueue(evaluate, project, event=event)


@job_kind("Train a model", TRAINING)
def train(project: Project, progress: Progress) -> str:
    return school_of(project).train(project, progress, False)


@job_kind("Train deeply", TRAINING)
def tune(project: Project, progress: Progress) -> str:
    return school_of(project).train(project, progress, True)


@job_kind("Start from another model", TRAINING)
def borrow(project: Project, progress: Progress, source: str) -> str:
    return school_of(project).borrow(project, source, progress)


@job_kind("Test the model on another event", PREDICTION)
def evaluate(project: Project, progress: Progress, event: str) -> str:
    from training.grades.elsewhere import try_on_event

    return try_on_event(project, event, progress)


@job_kind("Make suggestions", PREDICTION)
def suggest(project: Project, progress: Progress) -> str:
    others_wait = partial(are_waiting, LEARNING)
    return f"Tasks given suggestions: {suggest_ahead(project, progress, others_wait):,}."


@job_kind("Embed the next tasks", EMBEDDING)
def embed(project: Project, progress: Progress) -> str:
    from training.preparing import embed_ahead

    return f"Windows embedded: {embed_ahead(project, progress, partial(are_waiting, LEARNING)):,}."


@job_kind("Choose the next tasks", EMBEDDING)
def order(project: Project, progress: Progress) -> str:
    return f"Tasks put in the order that teaches most: {school_of(project).order(project, progress):,}."


@job_kind("Examine the model", PREDICTION)
def examine(project: Project, progress: Progress) -> str:
    from training.reports.inspection import inspect

    champion = champion_of(project)
    assert champion
    project.trained.filter(pk=champion.pk).update(report=inspect(champion, progress))
    return f"The report on {str(champion).lower()} is ready."
