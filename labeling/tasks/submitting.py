"""The ways in which a mapper hands a task in."""

from django.db import models, transaction
from django.utils.translation import gettext as _

from hub.errors import Conflict
from hub.projects.models import Policy
from labeling.reviews.late import has_late_work
from labeling.reviews.policy import needs_review
from labeling.tasks import dividing, leases, states
from labeling.tasks.answers import Answer
from labeling.tasks.models import Lease, Submission, Task
from labeling.tasks.recording import record_answer

Kind = Submission.Kind


class Ending(models.TextChoices):
    DONE = "done"
    BAD_IMAGERY = "bad_imagery"
    SPLIT = "split"
    GIVE_BACK = "give_back"


@transaction.atomic
def submit(lease: Lease, answer: Answer, ending: Ending = Ending.DONE) -> Submission:
    """Store the answer once, however often it is sent. If the task has moved on, it is kept as late work."""
    if lease.purpose != Lease.Purpose.MAP:
        raise Conflict(_("This lease is for a review. Send a verdict instead."))
    lease, content = leases.locked(lease), f"{ending} {answer.content()}"
    if leases.is_repeat(lease, content):
        return lease.submission
    task = lease.task
    # Half of a second mapping must not take the place of a finished first one.
    is_aside = ending == Ending.GIVE_BACK and task.state not in Task.TO_MAP
    if is_aside or not leases.is_current(lease):
        submission = record_late(lease, answer)
    elif ending == Ending.SPLIT:
        submission = dividing.divide(lease, answer)
    else:
        submission = _record(lease, answer, ending)
        states.refresh(task.project, [task])
    if ending == Ending.GIVE_BACK:
        leases.give_back(lease)
    leases.close(lease, content)
    return submission


def record_late(lease: Lease, answer: Answer) -> Submission:
    submission = record_answer(lease, answer, Kind.LATE)
    if lease.task.state == Task.State.DIVIDED:
        dividing.hand_down(submission, Kind.LATE)
    return submission


def _record(lease: Lease, answer: Answer, ending: Ending) -> Submission:
    task, project = lease.task, lease.task.project
    if ending == Ending.GIVE_BACK:
        return record_answer(lease, answer, Kind.UNFINISHED)
    if ending == Ending.BAD_IMAGERY:
        # It takes ground out of the project, so it is never merely sampled.
        return record_answer(lease, answer, Kind.UNUSABLE, needs_review=project.policy != Policy.SOLO)
    unsure = needs_review(project, lease.holder) or (project.policy != Policy.SOLO and has_late_work(task))
    return record_answer(
        lease, answer, Kind.MAPPED, needs_review=unsure, assisted=task.suggested_by is not None
    )
