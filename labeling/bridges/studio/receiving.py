"""An annotation becomes a submission, once, and always waits for a validator."""

import json
from collections import Counter
from dataclasses import replace
from typing import Any

from django.db import transaction
from pydantic import AwareDatetime, BaseModel, Field

from hub.accounts.models import digest
from hub.errors import Conflict, HubError
from hub.geo.vectors import listed
from labeling.bridges.handouts import has_suggestions, pieces_of
from labeling.bridges.models import Handout, Receipt, Studio
from labeling.bridges.returns import Returned, answer_from
from labeling.bridges.studio.frames import Frame
from labeling.bridges.studio.holds import AWAY
from labeling.bridges.studio.regions import read_regions
from labeling.reviews.consequences import settle
from labeling.reviews.signs import signs_of, suspicion
from labeling.tasks import leases
from labeling.tasks.answers import MOST_LABELS, Answer, labels_from
from labeling.tasks.models import Lease, Submission, Task
from labeling.tasks.recording import record_answer
from labeling.tasks.shapes import checked
from labeling.tasks.submitting import record_late
from labeling.tasks.suggestions import offered
from labeling.tasks.surroundings import Surroundings

Kind = Submission.Kind
LONGEST_COMMENT = 500


class Annotation(BaseModel):
    id: int = Field(ge=0, lt=2**63)
    result: list[dict[str, Any]] | None = Field(None, max_length=MOST_LABELS)
    was_cancelled: bool = False
    updated_at: AwareDatetime
    lead_time: float | None = Field(None, allow_inf_nan=False)

    @property
    def digest(self) -> str:
        """The same after a save that changed nothing, whatever that did to the order or the last decimals."""
        values = (json.dumps(each.get("value")) for each in self.result or ())
        rounded = (json.loads(each, parse_float=lambda text: round(float(text), 6)) for each in values)
        return digest(repr(sorted(json.dumps(each, sort_keys=True) for each in rounded)))


@transaction.atomic
def receive(studio: Studio, handout: Handout, annotation: Annotation) -> Submission | None:
    """None if there is nothing new: the task was skipped, or this version or a later one is in already."""
    project = studio.project
    project.lock()
    last = handout.receipts.filter(annotation=annotation.id).order_by("pk").last()
    if annotation.was_cancelled or (last and annotation.updated_at < last.edited_at):
        return None
    if last and last.digest == annotation.digest:
        return None
    if project.withdrawals.filter(person=studio.account_id, undone_at=None).exists():
        raise Conflict("Label Studio's work is withdrawn from this project.")
    handout = studio.handouts.select_related("task__project", "lease").get(pk=handout.pk)
    answer, is_bad_imagery = _answer(handout, annotation)
    counts = _counts(handout, annotation)
    lease = _closed_lease(handout, answer)
    submission = _record(handout, lease, answer, is_bad_imagery) if counts else record_late(lease, answer)
    Receipt.objects.create(
        handout=handout,
        annotation=annotation.id,
        digest=annotation.digest,
        edited_at=annotation.updated_at,
        submission=submission,
    )
    return submission


def _answer(handout: Handout, annotation: Annotation) -> tuple[Answer, bool]:
    assert handout.frame
    frame = Frame(**handout.frame)
    reading, pieces = read_regions(annotation.result or [], frame), pieces_of(handout)
    shapes = [each for each in reading.shapes if _is_usable(each, handout.task, reading.notes)]
    unseen = [each.name for each in pieces if not frame.holds(each.geometry)]
    answer = answer_from(shapes, pieces, handout.gone, unseen)
    comment = " ".join([f"Label Studio annotation {annotation.id}.", *listed(reading.notes)])
    return replace(
        answer, comment=comment[:LONGEST_COMMENT], seconds=annotation.lead_time
    ), reading.is_bad_imagery


def _is_usable(shape: Returned, task: Task, notes: Counter[str]) -> bool:
    """One bad shape must not keep out all the others."""
    try:
        checked(shape.geometry, task)
    except HubError:
        notes["left out: outside the task, too small or too detailed"] += 1
        return False
    return True


def _counts(handout: Handout, annotation: Annotation) -> bool:
    """Whether it can be the task's answer. It never displaces another's work, nor a validator's fix."""
    task = handout.task
    if (
        leases.live()
        .filter(task=task, is_ahead=False)
        .exclude(pk=handout.lease_id)
        .exclude(trial=Lease.Trial.GOLD)
    ):
        return False
    if task.latest_id == handout.start_id:
        return task.state in Task.TO_MAP
    own = handout.receipts.filter(annotation=annotation.id, submission=task.latest_id)
    return own.exclude(submission__reviews__correction__isnull=False).exists()


def _closed_lease(handout: Handout, answer: Answer) -> Lease:
    """A lease takes one answer, so each further one gets a lease of its own, as old as the first."""
    lease = handout.lease
    if lease.answer:
        lease = handout.task.leases.create(
            holder=lease.holder, purpose=AWAY, ended=True, expires_at=lease.started_at
        )
        lease.started_at = handout.lease.started_at
    leases.close(lease, answer.content())
    return lease


def _record(handout: Handout, lease: Lease, answer: Answer, is_bad_imagery: bool) -> Submission:
    task, project = handout.task, handout.task.project
    around = Surroundings(task)
    labels = labels_from(answer, around)
    waits: dict[str, Any] = {"needs_review": True, "reason": Submission.Reason.OUTSIDE}
    pending = around.pending_footprints(labels, answer.gone)
    if is_bad_imagery:
        submission = record_answer(lease, answer, Kind.UNUSABLE, **waits)
    elif any(each in around.starting_footprints and each.placed_at <= lease.started_at for each in pending):
        # A neighbour has let go of a footprint since the task was sent. The next mapper goes on from here.
        submission = record_answer(lease, answer, Kind.UNFINISHED)
    else:
        signs = signs_of("outline", labels, len(answer.gone), answer.seconds, offered(around))
        waits |= {"signs": signs, "suspicion": suspicion(signs)}
        submission = record_answer(lease, answer, Kind.MAPPED, assisted=has_suggestions(handout), **waits)
    settle(project, [task])
    return submission
