"""What a submission's reviews come to."""

from dataclasses import dataclass

from labeling.reviews.models import Review, Verdict
from labeling.tasks.models import Level, Submission


@dataclass(frozen=True)
class Outcome:
    accepted_id: int | None = None
    """The submission itself, a correction of it, or None while it is returned or awaits review."""
    level: str = ""
    review: Review | None = None
    audit: Review | None = None

    @property
    def last_word(self) -> Review | None:
        """The review that holds."""
        return self.audit if self.audit and self.audit.verdict == Verdict.OVERTURN else self.review


def outcome_of(submission: Submission) -> Outcome:
    review, audit = (*submission.reviews.all(), None, None)[:2]
    if review is None:
        return Outcome() if submission.needs_review else Outcome(submission.pk, Level.UNREVIEWED)
    if audit and audit.verdict == Verdict.OVERTURN:
        accepted = audit.correction_id or (None if review.verdict == Verdict.ACCEPT else submission.pk)
    else:
        accepted = review.correction_id or (submission.pk if review.verdict == Verdict.ACCEPT else None)
    level = "" if accepted is None else Level.CONFIRMED if audit else Level.VALIDATED
    return Outcome(accepted, level, review, audit)
