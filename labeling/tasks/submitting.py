"""The ways in which a mapper hands a task in."""

from collections.abc import Sequence
from typing import Any

from django.db import models, transaction
from django.utils.translation import gettext as _

from hub.errors import Conflict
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
from labeling.tasks.recording import record_answer
from labeling.tasks.suggestions import offered
from labeling.tasks.surroundings import Surroundings

Kind = Submission.Kind


class Ending(models.TextChoices):
    DONE = "done"
    BAD_IMAGERY = "bad_imagery"
    SPLIT = "split"
    GIVE_BACK = "give_back"


@transaction.atomic
def submit(lease: Lease, answer: Answer, ending: Ending = Ending.DONE, keep: bool = False) -> Submission:
    """Store the answer once, however often it is sent. If the task has moved on, it is kept as late work.

    So is a second answer, with `keep`: one person may have had the task open on two devices.
    """
    if lease.purpose != Lease.Purpose.MAP:
        raise Conflict(_("This lease is for a review. Send a verdict instead."))
    if ending == Ending.BAD_IMAGERY and lease.task.project.is_table:
        raise Conflict(_("A table has no imagery. Mark the rows that you cannot tell."))
    lease, content = leases.locked(lease), f"{ending} {answer.content()}"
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
    submission = _record(lease, answer, ending)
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


def _record(lease: Lease, answer: Answer, ending: Ending) -> Submission:
    task, project = lease.task, lease.task.project
    if ending == Ending.GIVE_BACK:
        return record_answer(lease, answer, Kind.UNFINISHED)
    if ending == Ending.BAD_IMAGERY:
        # It takes ground out of the project, so it is never merely sampled.
        return record_answer(lease, answer, Kind.UNUSABLE, needs_review=project.policy != Policy.SOLO)

    def judged(labels: Sequence[Label], around: Surroundings) -> dict[str, Any]:
        recipe, gone = project.recipe, len(answer.gone)
        signs = signs_of(recipe.shape, labels, gone, answer.seconds, offered(around), recipe.number)
        return {"signs": signs, "suspicion": suspicion(signs), **decision(task, lease.holder, signs)}

    return record_answer(lease, answer, Kind.MAPPED, judged, assisted=task.suggested_by is not None)
