"""The one place where a task's state changes. It is always worked out afresh from the task's history."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from typing import Any

import shapely
from django.db.models import F, Q, QuerySet
from django.utils import timezone

from hub.prepared import Change, insert, prepared, prepared_update
from hub.projects.models import Project
from labeling.reviews.evidence import evidence_in
from labeling.reviews.models import Evidence
from labeling.reviews.outcome import Outcome, outcomes_of
from labeling.tasks.borders import box_around, drawn_twice, graded_twice, labels_near
from labeling.tasks.models import Label, Level, Submission, Task

# Tasks are brought up to date a square of this many tiles at a time.
PATCH_SIDE = 8
Kind = Submission.Kind
# These decide nothing by themselves.
ASIDE = (Kind.CORRECTION, Kind.LATE, Kind.GOLD, Kind.DROPPED)
# These are no answer to the task.
SILENT = (Kind.DIVIDED, Kind.UNFINISHED)


@dataclass
class Derived:
    state: str = Task.State.OPEN
    level: str = ""
    latest_id: int | None = None
    accepted_id: int | None = None
    awaits_review: bool = False
    awaits_audit: bool = False
    votes: int = 0
    is_second_try: bool = False


def derive(task: Task, history: Iterable[tuple[Submission, Outcome]]) -> Derived:
    """A task's state from its submissions, oldest first."""
    result, is_begun = Derived(), False
    for submission, outcome in history:
        if submission.kind == Kind.REIMAGED:
            result, is_begun = Derived(latest_id=submission.pk), False
            continue
        result.is_second_try |= outcome.is_reopened
        if submission.kind in ASIDE or not outcome.counts:
            continue
        if submission.kind == Kind.VOTE:
            result.votes += 1
            continue
        # Combining the same votes again replaces the earlier consensus, even if the new one has to wait.
        if submission.kind == Kind.CONSENSUS and not result.votes and result.level == Level.UNREVIEWED:
            result.accepted_id, result.level = None, ""
        result.latest_id, result.awaits_audit, result.votes = submission.pk, outcome.awaits_audit, 0
        result.awaits_review = outcome.review is None and (outcome.is_pending or submission.is_random)
        result.state = _state_after(submission, outcome, result.state)
        is_begun = submission.author_id is not None
        # Bad imagery says nothing of what is on the ground, so it is never the accepted work.
        if outcome.accepted_id and submission.kind not in SILENT and result.state != Task.State.UNUSABLE:
            result.accepted_id, result.level = outcome.accepted_id, outcome.level
    if result.state == Task.State.OPEN and not task.has_work and not is_begun:
        result.state = Task.State.IDLE
    return result


def _state_after(submission: Submission, outcome: Outcome, before: str) -> str:
    if submission.kind == Kind.DIVIDED:
        return Task.State.DIVIDED
    if submission.kind == Kind.UNFINISHED:
        return Task.State.RETURNED if before == Task.State.RETURNED else Task.State.OPEN
    if outcome.accepted_id is None:
        return Task.State.SUBMITTED if outcome.is_pending else Task.State.RETURNED
    # A correction is always of the whole task.
    if submission.is_whole or outcome.accepted_id != submission.pk:
        return Task.State.ACCEPTED
    return Task.State.UNUSABLE if submission.kind == Kind.UNUSABLE else Task.State.OPEN


def refresh(project: Project, tasks: Sequence[Task]) -> set[int]:
    """Bring tasks up to date with their history. Call it in the transaction that holds the project's lock.

    Returns the ids of the mappers about whom the evidence has changed.
    """
    patches, told_on = defaultdict(list), set()
    for task in tasks:
        patches[_patch_of(task)].append(task)
    for patch in patches.values():
        history = defaultdict(list)
        keys = [task.pk for task in patch]
        submissions = _submissions(keys)
        for submission, outcome in zip(submissions, outcomes_of(submissions), strict=True):
            history[submission.task_id].append((submission, outcome))
        replaced: set[int | None] = set()
        evidence = []
        for task in patch:
            derived = derive(task, history[task.pk])
            if derived.accepted_id != task.accepted_id:
                replaced |= {derived.accepted_id, task.accepted_id}
            _store(task, derived)
            evidence += evidence_in(project.recipe, history[task.pk], derived.accepted_id)
        restand = _restand_grades if project.recipe.shape == "grade" else _restand
        if changed := [key for key in replaced if key]:
            restand(project, changed)
        told_on |= _replace(_evidence(keys), evidence)
    return told_on


@prepared
def _submissions(tasks: list[int]) -> QuerySet[Submission]:
    return Submission.objects.filter(task__in=tasks).defer("ground").order_by("pk")


@prepared
def _evidence(tasks: list[int]) -> QuerySet[Evidence]:
    return Evidence.objects.filter(submission__task__in=tasks)


def _patch_of(task: Task) -> tuple[int, ...]:
    if task.x is None or task.y is None:
        return (task.pk // PATCH_SIDE**2,)
    return task.x // PATCH_SIDE, task.y // PATCH_SIDE


def _replace(stored: list[Evidence], evidence: list[Evidence]) -> set[int]:
    old, new = (
        {(e.person_id, e.of_review, e.submission_id, e.source, e.is_good, e.checked_at) for e in pieces}
        for pieces in (stored, evidence)
    )
    if old != new:
        if stored:
            Evidence.objects.filter(pk__in=[each.pk for each in stored]).delete()
        insert(evidence)
    return {person for person, of_review, *_ in old ^ new if not of_review}


def _store(task: Task, derived: Derived) -> None:
    changes = {**vars(derived), "changed_at": timezone.now()}
    for name, value in changes.items():
        setattr(task, name, value)
    _update(task, *changes.values(), names=tuple(changes))


@prepared_update
def _update(task: Task, *values: Any, names: tuple[str, ...]) -> Change:
    return Task.with_divided.filter(pk=task.pk), dict(zip(names, values, strict=True))


def note_work(project: Project, tasks: QuerySet[Task], has_work: bool) -> None:
    """Say whether these tasks have anything to grade."""
    state = Task.State.OPEN if has_work else Task.State.IDLE
    tasks.filter(latest=None).exclude(state=state).update(state=state, changed_at=timezone.now())
    tasks.update(has_work=has_work)
    other = Task.State.IDLE if has_work else Task.State.OPEN
    refresh(project, list(tasks.filter(state=other, latest__author=None)))


def rebuild(project: Project) -> None:
    """Work out all derived state again from nothing."""
    project.labels.update(standing_in=None)
    tasks = Task.with_divided.filter(project=project)
    tasks.update(**asdict(Derived()))
    Evidence.objects.filter(submission__task__project=project).delete()
    refresh(project, list(tasks.filter(Q(submissions__isnull=False) | Q(has_work=False)).distinct()))


def _restand(project: Project, changed: list[int]) -> None:
    """Decide again which labels stand, among those of these submissions and those that they touch."""
    labels = _labels(changed)
    if not labels:
        return
    _stand([each.pk for each in labels if each.standing_in], None)
    window = box_around([each.geometry for each in labels])
    affected = _accepted_near(project, window)
    if not affected:
        return
    # Whether a label at the edge of this set stands depends on labels just beyond it.
    wider = box_around([each.geometry for each in affected])
    losers = drawn_twice(affected if window.covers(wider) else _accepted_near(project, wider))
    for standing_in, lost in [(project.pk, False), (None, True)]:
        ids = [
            each.pk for each in affected if (each.pk in losers) == lost and each.standing_in != standing_in
        ]
        _stand(ids, standing_in)


@prepared
def _labels(submissions: list[int]) -> QuerySet[Label, Any]:
    theirs = Label.objects.filter(submission__in=submissions)
    return theirs.values_list("pk", "geometry", "standing_in", named=True)


@prepared_update
def _stand(labels: list[int], project_id: int | None) -> Change:
    return Label.objects.filter(pk__in=labels), {"standing_in": project_id}


def _restand_grades(project: Project, changed: list[int]) -> None:
    """Of each footprint that these submissions grade, exactly one accepted grade stands."""
    theirs = Label.objects.filter(
        footprint__in=Label.objects.filter(submission__in=changed).values("footprint")
    )
    theirs.filter(standing_in__isnull=False).update(standing_in=None)
    accepted = theirs.filter(submission__task__accepted=F("submission"))
    accepted.exclude(pk__in=graded_twice(accepted)).update(standing_in=project)


@prepared
def _accepted_near(project: Project, window: shapely.Geometry) -> QuerySet[Label, Any]:
    accepted = labels_near(project.pk, window).filter(submission__task__accepted=F("submission"))
    columns = ("pk", "geometry", "standing_in", "submission", "submission__kind", "submission__task")
    return accepted.values_list(*columns, named=True)
