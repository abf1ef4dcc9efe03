"""The ways in which a mapper hands a task in."""

import contextlib
from collections.abc import Sequence
from typing import Any

from django.db import models, transaction
from django.utils.translation import gettext as _

from hub.errors import Conflict, HubError
from hub.jobs.queue import enqueue
from hub.projects.models import Policy
from labeling import jobs
from labeling.consensus import reliability
from labeling.consensus.rounds import close_rounds
from labeling.reviews.consequences import settle
from labeling.reviews.gold import record_gold
from labeling.reviews.policy import decision
from labeling.reviews.signs import signs_of, suspicion
from labeling.tasks import dividing, leases, states
from labeling.tasks.answers import Answer
from labeling.tasks.models import Label, Lease, Submission, Task
from labeling.tasks.recording import Reading, read, record_answer
from labeling.tasks.suggestions import offered
from labeling.tasks.surroundings import Surroundings

Kind = Submission.Kind
# An answer, with its signs of poor work.
Studied = tuple[Reading, dict[str, float]]


class Ending(models.TextChoices):
    DONE = "done"
    BAD_IMAGERY = "bad_imagery"
    SPLIT = "split"
    GIVE_BACK = "give_back"


def submit(lease: Lease, answer: Answer, ending: Ending = Ending.DONE, keep: bool = False) -> Submission:
    """Store the answer once, however often it is sent. If the task has moved on, it is kept as late work.

    So is a second answer, with `keep`: one person may have had the task open on two devices.
    """
    if lease.purpose != Lease.Purpose.MAP:
        raise Conflict(_("This lease is for a review. Send a verdict instead."))
    if ending == Ending.BAD_IMAGERY and lease.task.project.is_table:
        raise Conflict(_("A table has no imagery. Mark the rows that you cannot tell."))
    content, studied = f"{ending} {answer.content()}", _studied(lease, answer, ending)
    with transaction.atomic():
        fresh = leases.locked(lease)
        is_same = (fresh.task.changed_at, fresh.task.suggested_by) == (
            lease.task.changed_at,
            lease.task.suggested_by,
        )
        return _store(fresh, answer, content, ending, keep, studied if is_same else None)


def _studied(lease: Lease, answer: Answer, ending: Ending) -> Studied | None:
    """Half of the work of an ordinary submission, done before the lock that the whole room waits for.

    Grades are left, since their footprints may move between tasks. So is a refusal: this may be a repeat.
    """
    around = Surroundings(lease.task)
    if ending == Ending.DONE and not (lease.ended or lease.is_blind or around.is_of_grades):
        with contextlib.suppress(HubError):
            reading = read(answer, around)
            return reading, _signs(answer, reading.labels, around)
    return None


def _signs(answer: Answer, labels: Sequence[Label], around: Surroundings) -> dict[str, float]:
    recipe = around.task.project.recipe
    return signs_of(recipe.shape, labels, len(answer.gone), answer.seconds, offered(around), recipe.number)


def _store(
    lease: Lease, answer: Answer, content: str, ending: Ending, keep: bool, studied: Studied | None
) -> Submission:
    if keep and not lease.is_blind:
        lease = leases.for_answer(lease, content)
    if leases.is_repeat(lease, content):
        return lease.submission
    is_current = leases.is_current(lease)
    if ending == Ending.GIVE_BACK:
        leases.give_back(lease)
    leases.close(lease, content)
    # Work that was done blind is no start for anyone else, and no reason to call a validator.
    if lease.is_blind and ending == Ending.GIVE_BACK:
        return record_answer(lease, answer, Kind.DROPPED)
    if lease.trial == Lease.Trial.GOLD:
        submission = record_gold(lease, answer, ending == Ending.DONE)
        settle(lease.task.project, [], [lease.holder_id])
        return submission
    # Half of a second mapping must not take the place of a finished first one.
    if not is_current or (ending == Ending.GIVE_BACK and lease.task.state not in Task.TO_MAP):
        return record_late(lease, answer)
    if ending == Ending.SPLIT:
        return dividing.divide(lease, answer)
    if ending == Ending.DONE and lease.trial == Lease.Trial.VOTE:
        return _vote(lease, answer)
    submission = _record(lease, answer, ending, studied)
    settle(lease.task.project, [lease.task], [lease.holder_id] if submission.needs_review else [])
    return submission


def record_late(lease: Lease, answer: Answer) -> Submission:
    submission = record_answer(lease, answer, Kind.LATE)
    if lease.task.state == Task.State.DIVIDED:
        dividing.hand_down(submission, Kind.LATE)
    if not lease.task.is_batch:
        dividing.hand_to_batches(submission, Kind.LATE)
    return submission


def _vote(lease: Lease, answer: Answer) -> Submission:
    task, project = lease.task, lease.task.project
    submission = record_answer(lease, answer, Kind.VOTE)
    states.refresh(project, [task])
    if close_rounds(project, [task]) and reliability.is_stale(project):
        enqueue(jobs.weigh_graders, project)
    return submission


def _record(lease: Lease, answer: Answer, ending: Ending, studied: Studied | None) -> Submission:
    task, project = lease.task, lease.task.project
    if ending == Ending.GIVE_BACK:
        return record_answer(lease, answer, Kind.UNFINISHED)
    if ending == Ending.BAD_IMAGERY:
        # It takes ground out of the project, so it is never merely sampled.
        return record_answer(lease, answer, Kind.UNUSABLE, needs_review=project.policy != Policy.SOLO)

    def judged(labels: Sequence[Label], around: Surroundings) -> dict[str, Any]:
        signs = studied[1] if studied else _signs(answer, labels, around)
        return {"signs": signs, "suspicion": suspicion(signs), **decision(task, lease.holder, signs)}

    return record_answer(
        lease,
        answer,
        Kind.MAPPED,
        judged,
        studied[0] if studied else None,
        assisted=task.suggested_by is not None,
    )
