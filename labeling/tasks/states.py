"""The one place where a task's state changes. It is always worked out afresh from the task's history."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

import shapely
from django.db.models import F, QuerySet
from django.utils import timezone

from hub.projects.models import Project
from labeling.reviews.outcome import outcome_of
from labeling.tasks.borders import drawn_twice
from labeling.tasks.models import Label, Submission, Task


@dataclass
class Derived:
    state: str = Task.State.OPEN
    level: str = ""
    latest_id: int | None = None
    accepted_id: int | None = None
    awaits_audit: bool = False


def derive(submissions: Iterable[Submission]) -> Derived:
    """A task's state from its submissions, oldest first."""
    result = Derived()
    for submission in submissions:
        if submission.kind in (Submission.Kind.CORRECTION, Submission.Kind.LATE):
            continue
        outcome = outcome_of(submission)
        result.latest_id = submission.pk
        result.awaits_audit = bool(outcome.review and not outcome.audit)
        if outcome.accepted_id:
            result.accepted_id, result.level = outcome.accepted_id, outcome.level
            result.state = Task.State.ACCEPTED if submission.is_whole else Task.State.OPEN
        else:
            result.state = Task.State.RETURNED if outcome.review else Task.State.SUBMITTED
    return result


def refresh(project: Project, tasks: Sequence[Task]) -> None:
    """Bring tasks up to date with their history. Call it in the transaction that holds the project's lock."""
    replaced: set[int | None] = set()
    for task in tasks:
        derived = derive(task.submissions.defer("ground").order_by("pk").prefetch_related("reviews"))
        if derived.accepted_id != task.accepted_id:
            replaced |= {derived.accepted_id, task.accepted_id}
        for field in fields(derived):
            setattr(task, field.name, getattr(derived, field.name))
        task.changed_at = timezone.now()
        task.save(update_fields=[*(field.name for field in fields(derived)), "changed_at"])
    for submission_id in filter(None, replaced):
        _restand(project, Label.objects.filter(submission=submission_id))


def rebuild(project: Project) -> None:
    """Work out all derived state again from nothing."""
    project.labels.update(standing_in=None)
    project.tasks.update(state=Task.State.OPEN, level="", latest=None, accepted=None, awaits_audit=False)
    refresh(project, list(project.tasks.filter(submissions__isnull=False).distinct()))


def _restand(project: Project, changed: QuerySet[Label]) -> None:
    """Decide again which labels stand, among these and those that they touch."""
    shapes = list(changed.values_list("geometry", flat=True))
    if not shapes:
        return
    changed.update(standing_in=None)
    affected = _accepted_near(project, shapes)
    if not affected:
        return
    # Whether a label at the edge of this set stands depends on labels just beyond it.
    context = _accepted_near(project, [label.geometry for label in affected])
    losers = drawn_twice(context)
    for standing_in, lost in [(project.pk, False), (None, True)]:
        ids = [
            each.pk for each in affected if (each.pk in losers) == lost and each.standing_in_id != standing_in
        ]
        Label.objects.filter(pk__in=ids).update(standing_in=standing_in)


def _accepted_near(project: Project, shapes: list[shapely.Geometry]) -> list[Label]:
    near = Label.objects.filter(geometry__bboverlaps=shapely.box(*shapely.total_bounds(shapes)))
    accepted = near.filter(submission__task__project=project, submission__task__accepted=F("submission"))
    return list(
        accepted.only("geometry", "submission", "standing_in").annotate(
            task_shape=F("submission__task__geometry"), kind=F("submission__kind")
        )
    )
