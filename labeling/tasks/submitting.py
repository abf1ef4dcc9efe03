"""Recording a mapper's answer."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction

from hub.errors import Conflict, HubError
from hub.imagery.models import Imagery
from labeling.reviews.policy import needs_review
from labeling.tasks import leases, states
from labeling.tasks.answers import Answer, labels_from
from labeling.tasks.models import Label, Lease, Submission, Task
from labeling.tasks.surroundings import Surroundings, unanswered


@transaction.atomic
def submit(lease: Lease, answer: Answer) -> Submission:
    """Store the answer once, however often it is sent. If the task has moved on, it is kept as late work."""
    if lease.purpose != Lease.Purpose.MAP:
        raise Conflict("This lease is for a review. Send a verdict instead.")
    lease, content = leases.locked(lease), answer.content()
    if leases.is_repeat(lease, content):
        return lease.submission
    task = lease.task
    if leases.is_current(lease):
        unsure = needs_review(task.project, lease.holder)
        submission = record_answer(
            lease, answer, Submission.Kind.MAPPED, needs_review=unsure, assisted=task.suggested_by is not None
        )
        states.refresh(task.project, [task])
    else:
        submission = record_answer(lease, answer, Submission.Kind.LATE)
    leases.close(lease, content)
    return submission


def record_answer(lease: Lease, answer: Answer, kind: Submission.Kind, **fields: Any) -> Submission:
    task = lease.task
    around = Surroundings(task)
    labels = labels_from(answer, around)
    gone = sorted(set(answer.gone) & {footprint.pk for footprint in around.own_footprints})
    # Only those that the editor was given need an answer. The ground under any other is left unknown.
    given = around.pending_footprints(around.starting_labels, around.starting_gone)
    pending = [each.pk for each in unanswered(given, labels, gone) if each.created_at < lease.started_at]
    if pending and kind != Submission.Kind.LATE:
        raise HubError(
            f"{len(pending)} of this task's footprints need an answer: keep, fix or mark each as gone.",
            footprints=pending,
        )
    rejected = task.suggestions.filter(pk__in=answer.rejected).values_list("pk", flat=True)
    fields |= {"author": lease.holder, "lease": lease, "seconds": answer.seconds}
    return record(
        task, labels, kind=kind, ground=task.geometry, gone=gone, rejected=sorted(rejected), **fields
    )


def record(task: Task, labels: Sequence[Label], **fields: Any) -> Submission:
    imagery = Imagery.objects.only("pk").get(project=task.project_id, role=Imagery.Role.CURRENT)
    submission = task.submissions.create(imagery=imagery, **fields)
    for label in labels:
        label.submission = submission
    Label.objects.bulk_create(labels, batch_size=1000)
    return submission
