"""What a submission's reviews and rulings come to."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from django.db.models import QuerySet

from hub.prepared import prepared
from labeling.reviews.models import Review, Ruling, Verdict
from labeling.tasks.models import Level, Submission

Act = Ruling.Act
# To prefetch, when the outcomes of many submissions are wanted.
HISTORY = ("reviews", "rulings__withdrawal")


@dataclass(frozen=True)
class Outcome:
    accepted_id: int | None = None
    """The submission itself, a correction of it, or None while it is returned or awaits a verdict."""
    level: str = ""
    review: Review | None = None
    audit: Review | None = None
    is_pending: bool = False
    awaits_audit: bool = False
    is_reopened: bool = False
    """It is put aside unseen, and the task is mapped again by someone else."""
    is_withdrawn: bool = False

    @property
    def last_word(self) -> Review | None:
        """The review that holds."""
        return self.audit if self.audit and self.audit.verdict == Verdict.OVERTURN else self.review

    @property
    def counts(self) -> bool:
        return not (self.is_reopened or self.is_withdrawn)


def outcome_of(submission: Submission) -> Outcome:
    return _outcome(submission, submission.reviews.all(), submission.rulings.all())


def outcomes_of(submissions: Sequence[Submission]) -> list[Outcome]:
    keys, reviews, rulings = [each.pk for each in submissions], defaultdict(list), defaultdict(list)
    for review in _reviews(keys):
        reviews[review.submission_id].append(review)
    for ruling in _rulings(keys):
        rulings[ruling.submission_id].append(ruling)
    return [_outcome(each, reviews[each.pk], rulings[each.pk]) for each in submissions]


@prepared
def _reviews(submissions: list[int]) -> QuerySet[Review]:
    return Review.objects.filter(submission__in=submissions)


@prepared
def _rulings(submissions: list[int]) -> QuerySet[Ruling]:
    return Ruling.objects.filter(submission__in=submissions).select_related("withdrawal")


def _outcome(submission: Submission, reviews: Iterable[Review], rulings: Iterable[Ruling]) -> Outcome:
    acts = [ruling.act for ruling in rulings if ruling.holds]
    review, audit = (*reviews, None, None)[:2]
    if Act.WITHDRAW in acts or Act.REOPEN in acts:
        return Outcome(is_reopened=Act.REOPEN in acts, is_withdrawn=Act.WITHDRAW in acts)
    if review is None:
        last = next((act for act in reversed(acts) if act in (Act.RELEASE, Act.RECALL)), None)
        waits = submission.needs_review if last is None else last == Act.RECALL
        return Outcome(is_pending=True) if waits else Outcome(submission.pk, Level.UNREVIEWED)
    if audit is None and (review.verdict == Verdict.ESCALATE or Act.VOID_REVIEW in acts):
        return Outcome(review=review, is_pending=True, awaits_audit=True)
    # An expert answers an escalation as if the validator had accepted.
    passed = review.verdict in (Verdict.ACCEPT, Verdict.ESCALATE)
    if audit and audit.verdict == Verdict.OVERTURN:
        accepted = audit.correction_id or (None if passed else submission.pk)
    else:
        accepted = review.correction_id or (submission.pk if passed else None)
    level = "" if accepted is None else Level.CONFIRMED if audit else Level.VALIDATED
    awaits_audit = audit is None and (review.needs_audit or Act.DISPUTE in acts)
    return Outcome(accepted, level, review, audit, awaits_audit=awaits_audit)
