"""The one place where a task's state changes. It is always worked out afresh from the task's history."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import shapely
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from hub.projects.models import Project
from labeling.reviews.outcome import outcome_of
from labeling.tasks.borders import drawn_twice, labels_near
from labeling.tasks.models import Label, Submission, Task

# Tasks are brought up to date a square of this many tiles at a time.
PATCH_SIDE = 8


@dataclass
class Derived:
    state: str = Task.State.OPEN
    level: str = ""
    latest_id: int | None = None
    accepted_id: int | None = None
    awaits_audit: bool = False


def derive(task: Task, submissions: Iterable[Submission]) -> Derived:
    """A task's state from its submissions, oldest first."""
    result = Derived(Task.State.OPEN if task.has_work else Task.State.IDLE)
    for submission in submissions:
        if submission.kind in (Submission.Kind.CORRECTION, Submission.Kind.LATE):
            continue
        outcome = outcome_of(submission)
        result.latest_id = submission.pk
        result.awaits_audit = bool(outcome.review and not outcome.audit)
        if submission.kind == Submission.Kind.DIVIDED:
            result.state = Task.State.DIVIDED
        elif submission.kind == Submission.Kind.UNFINISHED:
            result.state = Task.State.RETURNED if result.state == Task.State.RETURNED else Task.State.OPEN
        elif submission.kind == Submission.Kind.UNUSABLE and outcome.accepted_id == submission.pk:
            # It says nothing of what is on the ground, so it is never the accepted work.
            result.state = Task.State.UNUSABLE
        elif outcome.accepted_id:
            result.accepted_id, result.level = outcome.accepted_id, outcome.level
            is_whole = submission.is_whole or outcome.accepted_id != submission.pk  # A correction always is.
            result.state = Task.State.ACCEPTED if is_whole else Task.State.OPEN
        else:
            result.state = Task.State.RETURNED if outcome.review else Task.State.SUBMITTED
    return result


def refresh(project: Project, tasks: Sequence[Task]) -> None:
    """Bring tasks up to date with their history. Call it in the transaction that holds the project's lock."""
    patches = defaultdict(list)
    for task in tasks:
        patches[task.x // PATCH_SIDE, task.y // PATCH_SIDE].append(task)
    for patch in patches.values():
        history = defaultdict(list)
        submissions = Submission.objects.filter(task__in=patch).defer("ground").order_by("pk")
        for submission in submissions.prefetch_related("reviews"):
            history[submission.task_id].append(submission)
        replaced: set[int | None] = set()
        for task in patch:
            derived = derive(task, history[task.pk])
            if derived.accepted_id != task.accepted_id:
                replaced |= {derived.accepted_id, task.accepted_id}
            _store(task, derived)
        _restand(project, Label.objects.filter(submission__in=replaced))


def _store(task: Task, derived: Derived) -> None:
    changes = {**asdict(derived), "changed_at": timezone.now()}
    for name, value in changes.items():
        setattr(task, name, value)
    task.save(update_fields=changes)


def note_work(tasks: QuerySet[Task], has_work: bool) -> None:
    """Say whether these tasks have anything to grade."""
    state = Task.State.OPEN if has_work else Task.State.IDLE
    tasks.filter(latest=None).exclude(state=state).update(state=state, changed_at=timezone.now())
    tasks.update(has_work=has_work)


def rebuild(project: Project) -> None:
    """Work out all derived state again from nothing."""
    project.labels.update(standing_in=None)
    tasks = Task.with_divided.filter(project=project)
    tasks.update(state=Task.State.OPEN, level="", latest=None, accepted=None, awaits_audit=False)
    refresh(project, list(tasks.filter(Q(submissions__isnull=False) | Q(has_work=False)).distinct()))


def _restand(project: Project, changed: QuerySet[Label]) -> None:
    """Decide again which labels stand, among these and those that they touch."""
    shapes = list(changed.values_list("geometry", flat=True))
    if not shapes:
        return
    changed.filter(standing_in__isnull=False).update(standing_in=None)
    affected = _accepted_near(project, shapes)
    if not affected:
        return
    # Whether a label at the edge of this set stands depends on labels just beyond it.
    losers = drawn_twice(_accepted_near(project, [label.geometry for label in affected]))
    for standing_in, lost in [(project.pk, False), (None, True)]:
        ids = [
            each.pk for each in affected if (each.pk in losers) == lost and each.standing_in != standing_in
        ]
        Label.objects.filter(pk__in=ids).update(standing_in=standing_in)


def _accepted_near(project: Project, shapes: list[shapely.Geometry]) -> list[Any]:
    near = labels_near(project.pk, shapely.box(*shapely.total_bounds(shapes)))
    accepted = near.filter(submission__task__accepted=F("submission"))
    columns = ("pk", "geometry", "standing_in", "submission", "submission__kind", "submission__task")
    return list(accepted.values_list(*columns, named=True))
