"""Recording a validator's or an expert's verdict."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from hub.errors import Conflict, HubError
from hub.projects.roles import require_role
from labeling.reviews import late
from labeling.reviews.consequences import settle
from labeling.reviews.models import ON_REVIEW, ON_SUBMISSION, Review, Verdict
from labeling.reviews.policy import needs_audit
from labeling.tasks import leases
from labeling.tasks.answers import Answer
from labeling.tasks.claims import ROLES
from labeling.tasks.models import Lease, Submission
from labeling.tasks.recording import record_answer
from labeling.tasks.submitting import record_late

VERDICTS = {Lease.Purpose.REVIEW: ON_SUBMISSION, Lease.Purpose.AUDIT: ON_REVIEW}


def review(
    lease: Lease,
    verdict: Verdict,
    comment: str = "",
    correction: Answer | None = None,
    pins: Sequence[dict[str, Any]] = (),
) -> Review:
    """Store the verdict once, however often it is sent. If it is too late, its edits are kept."""
    purpose = Lease.Purpose(lease.purpose)
    _check(purpose, verdict, comment or "".join(pin["text"] for pin in pins), correction)
    content = repr((str(verdict), comment, list(pins), correction and correction.content()))
    with transaction.atomic():
        lease = leases.locked(lease)
        require_role(lease.holder, lease.task.project, ROLES[purpose])
        if not leases.is_repeat(lease, content):
            is_current = leases.is_current(lease)
            leases.close(lease, content)
            if is_current:
                _record(lease, verdict, correction, comment=comment, pins=list(pins))
                settle(lease.task.project, [lease.task])
            elif correction:
                record_late(lease, correction)
    if stored := lease.reviews.first():
        return stored
    kept = _("Your edits are kept for the next validator.") if correction else ""
    lost = _("Someone else took this task while you were away, so their verdict counts.")
    raise leases.LeaseLost(f"{lost} {kept}".strip())


def is_only_late_work(lease: Lease) -> bool:
    """Whether the task's own submission has had its review, and only late work is left to look at."""
    reviews = Review.objects.filter(submission=lease.task.latest_id)
    return lease.purpose == Lease.Purpose.REVIEW and reviews.exists()


def _record(lease: Lease, verdict: Verdict, correction: Answer | None, **said: Any) -> None:
    by, latest = {"reviewer": lease.holder, "lease": lease, **said}, lease.task.latest
    assert latest
    if lease.purpose == Lease.Purpose.REVIEW:
        by["needs_audit"] = needs_audit(lease.task.project, lease.holder)
    if is_only_late_work(lease):
        if verdict in (Verdict.RETURN, Verdict.ESCALATE):
            raise HubError(_("This task has had its review. Keep it as it is, or fix it with the late work."))
        # Reviewed work is not corrected but replaced, by a submission that an expert can overturn.
        made = None
        if correction:
            made = record_answer(lease, correction, Submission.Kind.COMBINED, needs_review=True)
            made.reviews.create(verdict=Verdict.ACCEPT, **by)
    else:
        made = record_answer(lease, correction, Submission.Kind.CORRECTION) if correction else None
        audited = latest.reviews.get() if lease.purpose == Lease.Purpose.AUDIT else None
        latest.reviews.create(verdict=verdict, audited=audited, correction=made, **by)
    # A returned task comes back, and its late work with it.
    if verdict not in (Verdict.RETURN, Verdict.ESCALATE):
        late.settle(lease, made)


def _check(purpose: Lease.Purpose, verdict: Verdict, comment: str, correction: Answer | None) -> None:
    if purpose not in VERDICTS:
        raise Conflict(_("This lease is for mapping. Send labels instead."))
    if verdict not in VERDICTS[purpose]:
        raise HubError(
            _("The verdict must be one of: %(verdicts)s.") % {"verdicts": ", ".join(VERDICTS[purpose])}
        )
    if verdict in (Verdict.RETURN, Verdict.ESCALATE, Verdict.OVERTURN) and not comment.strip():
        raise HubError(_("Add a comment that says what is wrong, so that it can be put right."))
    if verdict == Verdict.FIX and correction is None:
        raise HubError(_("A fix needs the corrected labels."))
    if correction and verdict not in (Verdict.FIX, Verdict.OVERTURN):
        raise HubError(
            _("Labels cannot come with the verdict %(verdict)s: they would be lost. Send them as a fix.")
            % {"verdict": verdict}
        )
