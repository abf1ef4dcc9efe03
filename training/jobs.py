import datetime

from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.jobs.kinds import MODEL, job_kind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue, schedule_at
from hub.progress import Progress
from hub.projects.lifecycle import require_tasks
from hub.projects.models import Project
from training import borrowing
from training.models import champion_of
from training.ordering import order_tasks
from training.rounds import train_round
from training.suggesting import suggest_ahead


def ask_for_training(project: Project, deep: bool = False, at: datetime.time | None = None) -> Job:
    require_tasks(project)
    if at and not deep:
        raise HubError(_("Only deep training can be scheduled. Ordinary training starts by itself."))
    return schedule_at(tune, project, at) if at else enqueue(tune if deep else train, project)


def ask_to_borrow(project: Project, source: str) -> Job:
    borrowing.find_lender(project, source)
    return enqueue(borrow, project, source=source)


@job_kind("Train a model", MODEL)
def train(project: Project, progress: Progress) -> str:
    return train_round(project, progress)


@job_kind("Train deeply", MODEL)
def tune(project: Project, progress: Progress) -> str:
    return train_round(project, progress, deep=True)


@job_kind("Start from another model", MODEL)
def borrow(project: Project, progress: Progress, source: str) -> str:
    return borrowing.borrow(project, source, progress)


@job_kind("Suggest outlines", MODEL)
def suggest(project: Project, progress: Progress) -> str:
    others_wait = Job.objects.filter(queue=MODEL, state=Job.State.QUEUED).exists
    return f"Tasks given suggestions: {suggest_ahead(project, progress, others_wait):,}."


@job_kind("Choose the next tasks", MODEL)
def order(project: Project, progress: Progress) -> str:
    return f"Tasks put in the order that teaches most: {order_tasks(project, progress):,}."


@job_kind("Examine the model", MODEL)
def examine(project: Project, progress: Progress) -> str:
    from training.reports.inspection import inspect

    champion = champion_of(project)
    assert champion
    project.trained.filter(pk=champion.pk).update(report=inspect(champion, progress))
    return f"The report on {str(champion).lower()} is ready."
