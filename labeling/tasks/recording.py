"""Writing a submission with its labels."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from django.utils.translation import ngettext

from hub.errors import HubError
from hub.geo.polygons import EMPTY
from hub.imagery.models import imagery_under
from hub.prepared import insert
from labeling.tasks.answers import Answer, labels_from
from labeling.tasks.models import Label, Lease, Placement, Submission, Task
from labeling.tasks.surroundings import Surroundings, unanswered

Kind = Submission.Kind
# These claim that nothing in the task is missing.
COMPLETE = (Kind.MAPPED, Kind.CORRECTION, Kind.COMBINED, Kind.VOTE)
# Gives further fields for a submission, from its labels.
Judge = Callable[[Sequence[Label], Surroundings], dict[str, Any]]


@dataclass(frozen=True)
class Reading:
    """An answer as unsaved labels."""

    labels: list[Label]
    rejected: list[int]


def read(answer: Answer, around: Surroundings) -> Reading:
    return Reading(
        labels_from(answer, around), sorted(each.pk for each in around.suggestions_among(answer.rejected))
    )


def record_answer(
    lease: Lease,
    answer: Answer,
    kind: Kind,
    judge: Judge | None = None,
    reading: Reading | None = None,
    **fields: Any,
) -> Submission:
    """A `reading` from before the lock was taken is used, unless a footprint that it keeps has gone since."""
    task = lease.task
    around = Surroundings(task, lease.is_blind)
    present = {None, *(each.pk for each in around.footprints)}
    if reading is None or any(label.footprint_id not in present for label in reading.labels):
        reading = read(answer, around)
    labels = reading.labels
    if around.is_of_grades and not task.is_batch and kind != Kind.LATE:
        labels = _unbatched(labels)
    # A footprint that has moved since the lease began may have been the task's own then.
    moved = [each for each in around.footprints if each.placed_at > lease.started_at]
    open_to_doubt = {each.pk for each in around.own_footprints + moved} - {
        each.footprint_id for each in labels
    }
    gone = open_to_doubt & set(answer.gone)
    unsure = open_to_doubt & set(answer.unsure) if task.project.recipe.shape == "grade" else set()
    if kind in COMPLETE:
        # Only those that the editor was given need an answer. The ground under any other is left unknown.
        given = [each for each in around.starting_footprints if each not in moved]
        _require_none([each.pk for each in unanswered(given, labels, gone | unsure, around.is_of_grades)])
        fields["ground"] = task.geometry
    fields |= {"gone": sorted(gone), "unsure": sorted(unsure), "rejected": reading.rejected}
    fields |= {"author": lease.holder, "lease": lease, "seconds": answer.seconds, "comment": answer.comment}
    return record(task, labels, kind=kind, **fields, **(judge(labels, around) if judge else {}))


def record(task: Task, labels: Sequence[Label], **fields: Any) -> Submission:
    """With no `ground`, the submission finishes none. A batch is finished by its own, which is None."""
    if "ground" not in fields:
        fields |= {"ground": EMPTY, "is_whole": False}
    elif task.is_batch:
        fields["ground"] = EMPTY
    submission = Submission(task=task, imagery_id=imagery_under(task.project_id, task.geometry), **fields)
    insert([submission])
    for label in labels:
        label.submission = submission
    insert(labels)
    return submission


def _unbatched(labels: list[Label]) -> list[Label]:
    """Late work may bring a tile grades for what is now a batch's. That batch was given them too."""
    batched = Placement.objects.filter(pk__in=[each.footprint_id for each in labels], batch__isnull=False)
    taken = set(batched.values_list("pk", flat=True))
    return [each for each in labels if each.footprint_id not in taken]


def _require_none(pending: list[int]) -> None:
    if pending:
        message = ngettext(
            "%(count)s of this task's footprints needs an answer.",
            "%(count)s of this task's footprints need an answer.",
            len(pending),
        )
        raise HubError(message % {"count": len(pending)}, footprints=pending)
