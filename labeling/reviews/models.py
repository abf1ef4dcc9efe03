from django.db import models
from django.db.models import Q

from hub.accounts.models import User
from labeling.history import AppendOnly
from labeling.tasks.models import Lease, Submission


class Verdict(models.TextChoices):
    ACCEPT = "accept", "Accepted"
    FIX = "fix", "Fixed"
    RETURN = "return", "Returned"
    CONFIRM = "confirm", "Confirmed"
    OVERTURN = "overturn", "Overturned"


ON_SUBMISSION = (Verdict.ACCEPT, Verdict.FIX, Verdict.RETURN)
ON_REVIEW = (Verdict.CONFIRM, Verdict.OVERTURN)
# What confirming and overturning each verdict come to, as the mapper would put it.
AUDITED: dict[str, tuple[str, str]] = {
    Verdict.ACCEPT: ("Acceptance confirmed", "Returned after all"),
    Verdict.FIX: ("Fix confirmed", "Accepted without the fix"),
    Verdict.RETURN: ("Return upheld", "Accepted after all"),
}


class Review(AppendOnly):
    """A validator's verdict on a submission, or an expert's on that review."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="reviews")
    audited = models.OneToOneField("self", models.CASCADE, null=True, related_name="audit")
    reviewer = models.ForeignKey(User, models.SET_NULL, null=True, related_name="reviews")
    lease = models.OneToOneField(Lease, models.SET_NULL, null=True)
    verdict = models.CharField(max_length=10, choices=Verdict)
    comment = models.TextField(blank=True)
    correction = models.OneToOneField(Submission, models.RESTRICT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["submission"], condition=Q(audited__isnull=True), name="one_review_per_submission"
            ),
            models.CheckConstraint(
                condition=Q(audited__isnull=True, verdict__in=ON_SUBMISSION)
                | Q(audited__isnull=False, verdict__in=ON_REVIEW),
                name="verdict_fits_its_subject",
            ),
            models.CheckConstraint(
                condition=~Q(verdict="fix") | Q(correction__isnull=False), name="fix_has_a_correction"
            ),
        ]

    def __str__(self) -> str:
        who = self.reviewer or "a former member"
        if self.audited is None:
            return f"{self.get_verdict_display()} by {who}"
        if self.correction_id:
            return f"Corrected and accepted by {who}"
        confirmed, overturned = AUDITED[self.audited.verdict]
        return f"{confirmed if self.verdict == Verdict.CONFIRM else overturned} by {who}"
