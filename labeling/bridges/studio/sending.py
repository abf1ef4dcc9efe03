"""Sending tasks to Label Studio."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef, QuerySet
from django.urls import reverse

from hub.errors import Conflict
from hub.geo.plane import grown
from hub.imagery.layer import layer_of
from hub.imagery.tiles import map_config
from hub.progress import Progress
from hub.wording import counted
from labeling.bridges import links
from labeling.bridges.handouts import new_handout, pieces_of
from labeling.bridges.models import Handout, Studio
from labeling.bridges.studio.client import StudioRefused, talking_to
from labeling.bridges.studio.connecting import require_suitable
from labeling.bridges.studio.frames import Frame
from labeling.bridges.studio.holds import hold, holds_of
from labeling.bridges.studio.interface import IMAGE
from labeling.bridges.studio.pictures import PICTURE
from labeling.bridges.studio.predictions import HANDOUT, prediction_of, version_of
from labeling.reviews.outcome import outcome_of
from labeling.tasks import leases
from labeling.tasks.claims import in_serving_order
from labeling.tasks.models import Task

BATCH = 20
USUAL_TASKS, MOST_TASKS = 20, 5000
# The picture reaches this share of a task's width beyond it, so that a roof on the border can be drawn whole.
MARGIN = 0.2


def send(studio: Studio, progress: Progress, count: int, tasks: Sequence[int] = ()) -> list[str]:
    """Send the named tasks or, with none named, the next `count` that a mapper would be given."""
    project = studio.project
    require_suitable(project)
    if project.withdrawals.filter(person=studio.account_id, undone_at=None).exists():
        raise Conflict("Label Studio's work is withdrawn from this project. Undo that before sending more.")
    wanted, sent = len(set(tasks)) or count, 0
    while sent < wanted:
        progress(sent / wanted, f"Sending tasks: {sent:,}")
        batch = _hand_out(studio, min(BATCH, wanted - sent), tasks)
        if not batch:
            break
        _deliver(studio, batch)
        sent += len(batch)
    report = [f"Sent {counted(sent, 'task')} to {studio}."]
    if sent < wanted:
        report.append("The rest are mapped, being mapped, sent already, or not in this project.")
    return report


def _free(studio: Studio) -> QuerySet[Task]:
    in_hand = Exists(leases.live().filter(task=OuterRef("pk")))
    return in_serving_order(studio.project.tasks.filter(~in_hand, state__in=Task.TO_MAP))


@transaction.atomic
def _hand_out(studio: Studio, count: int, tasks: Sequence[int]) -> list[Handout]:
    project = studio.project
    project.lock()
    free, batch = _free(studio), []
    margin = max(MARGIN * project.recipe.task_metres, project.recipe.reach_metres)
    for task in (free.filter(pk__in=tasks) if tasks else free)[:count]:
        handout = new_handout(hold(studio, task))
        shown = [grown(task.geometry.envelope, margin), *(each.geometry for each in pieces_of(handout))]
        handout.studio, handout.frame = studio, asdict(Frame.around(shown, layer_of(project).resolution))
        batch.append(handout)
    return Handout.objects.bulk_create(batch)


def _deliver(studio: Studio, batch: list[Handout]) -> None:
    """If no answer comes, the tasks may have arrived. They stay held until the next fetch finds out."""
    version, credit = version_of(studio), (map_config(studio.project) or {})["credit"]
    rows = [_row(studio, each, version, credit) for each in batch]
    try:
        with talking_to(studio) as client:
            client.projects.import_tasks(id=studio.remote_id, request=rows)
    except StudioRefused:
        holds_of(studio).filter(handout__in=batch).update(ended=True)
        raise


def _row(studio: Studio, handout: Handout, version: str, credit: str) -> dict[str, Any]:
    task, prediction = handout.task, prediction_of(handout, version)
    review = outcome_of(task.latest).last_word if task.latest else None
    note = [f"Task {task.pk}", f"Returned: {review.comment}" if review and review.comment else "", credit]
    data = {
        IMAGE: studio.hub_url + reverse("studio-picture", args=[links.token_for(handout, PICTURE)]),
        "note": " · ".join(filter(None, note)),
        HANDOUT: str(handout.pk),
    }
    return {"data": data, "predictions": [prediction] if prediction["result"] else []}
