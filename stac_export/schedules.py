"""Releases that are made with no one asking. Beat calls `ask_for_due_releases` every few seconds."""

from datetime import timedelta

from django.db import transaction
from django.utils import timezone

from hub.accounts.audit.recording import Actor, record
from hub.accounts.models import Act, Agent
from hub.jobs.queue import enqueue
from hub.projects.lifecycle import require_learner, require_tasks
from hub.projects.models import Project
from stac_export.jobs import publish
from stac_export.models import Schedule

PERIODS = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}


@transaction.atomic
def set_schedule(
    project: Project,
    every: str | None,
    public: bool = False,
    predictions: bool = False,
    by: Actor = Agent.COMMAND,
) -> None:
    """The first is due one period from now. With no period, there are no more."""
    require_tasks(project)
    if not every:
        if Schedule.objects.filter(project=project).delete()[0]:
            record(by, Act.SCHEDULE_ENDED, project.slug)
        return
    if predictions:
        require_learner(project)
    order = {"every": every, "public": public, "predictions": predictions}
    Schedule.objects.update_or_create(
        project=project, defaults=order | {"due_at": timezone.now() + PERIODS[every]}
    )
    record(by, Act.SCHEDULE_SET, project.slug, every, "public" if public else "private")


def ask_for_due_releases() -> None:
    now = timezone.now()
    for order in Schedule.objects.filter(due_at__lte=now).select_related("project"):
        period = PERIODS[order.every]
        # A hub that was off for several periods makes one release, and keeps its hour.
        following = order.due_at + period * ((now - order.due_at) // period + 1)
        with transaction.atomic():
            if Schedule.objects.filter(pk=order.pk, due_at=order.due_at).update(due_at=following):
                enqueue(
                    publish, order.project, public=order.public, predictions=order.predictions, if_new=True
                )
