"""Recording a validator's or an expert's verdict."""

from django.db import transaction

from hub.errors import Conflict, HubError
from labeling.reviews.models import ON_REVIEW, ON_SUBMISSION, Review, Verdict
from labeling.tasks import leases, states
from labeling.tasks.answers import Answer
from labeling.tasks.claims import ROLES
from labeling.tasks.models import Lease, Submission
from labeling.tasks.submitting import record_answer

VERDICTS = {Lease.Purpose.REVIEW: ON_SUBMISSION, Lease.Purpose.AUDIT: ON_REVIEW}


@transaction.atomic
def review(lease: Lease, verdict: Verdict, comment: str = "", correction: Answer | None = None) -> Review:
    """Store the verdict once, however often it is sent."""
    purpose = Lease.Purpose(lease.purpose)
    _check(purpose, verdict, comment, correction)
    lease = leases.locked(lease)
    lease.holder.require(ROLES[purpose])
    content = repr((str(verdict), comment, correction and correction.content()))
    if leases.is_repeat(lease, content):
        return lease.review
    if not leases.is_current(lease):
        raise leases.LeaseLost("Someone else took this task while you were away, so their verdict counts.")
    task = lease.task
    stored = Review.objects.create(
        submission_id=task.latest_id,  # type: ignore[misc]
        audited=Review.objects.get(submission=task.latest_id) if purpose == Lease.Purpose.AUDIT else None,
        reviewer=lease.holder,
        lease=lease,
        verdict=verdict,
        comment=comment,
        correction=record_answer(lease, correction, Submission.Kind.CORRECTION) if correction else None,
    )
    states.refresh(task.project, [task])
    leases.close(lease, content)
    return stored


def _check(purpose: Lease.Purpose, verdict: Verdict, comment: str, correction: Answer | None) -> None:
    if purpose not in VERDICTS:
        raise Conflict("This lease is for mapping. Send labels instead.")
    if verdict not in VERDICTS[purpose]:
        raise HubError(f"The verdict must be {' or '.join(VERDICTS[purpose])}.")
    if verdict in (Verdict.RETURN, Verdict.OVERTURN) and not comment.strip():
        raise HubError("Add a comment that says what is wrong, so that it can be put right.")
    if verdict == Verdict.FIX and correction is None:
        raise HubError("A fix needs the corrected labels.")
    if correction and verdict not in (Verdict.FIX, Verdict.OVERTURN):
        raise HubError(
            f"Labels cannot come with the verdict {verdict}: they would be lost. Send them as a fix."
        )
