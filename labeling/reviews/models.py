from typing import Any

from django.db import models
from django.db.models import Q
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from hub.accounts.models import User
from hub.geo.fields import ShapeField
from hub.history import AppendOnly
from hub.projects.models import Project
from labeling.tasks.models import Lease, Submission, Task


class Verdict(models.TextChoices):
    ACCEPT = "accept"
    FIX = "fix"
    RETURN = "return"
    ESCALATE = "escalate"
    CONFIRM = "confirm"
    OVERTURN = "overturn"
    USE = "use"
    SET_ASIDE = "set_aside"


ON_SUBMISSION = (Verdict.ACCEPT, Verdict.FIX, Verdict.RETURN, Verdict.ESCALATE)
ON_REVIEW = (Verdict.CONFIRM, Verdict.OVERTURN)
ON_LATE_WORK = (Verdict.USE, Verdict.SET_ASIDE)
# What each verdict comes to, as the mapper would put it. An expert's depends on the verdict that it is about.
SENTENCES: dict[tuple[str, str | None], Any] = {
    (Verdict.ACCEPT, None): _("Accepted by %(who)s"),
    (Verdict.FIX, None): _("Fixed by %(who)s"),
    (Verdict.RETURN, None): _("Returned by %(who)s"),
    (Verdict.ESCALATE, None): _("Passed to an expert by %(who)s"),
    (Verdict.CONFIRM, Verdict.ESCALATE): _("Accepted by %(who)s"),
    (Verdict.OVERTURN, Verdict.ESCALATE): _("Returned by %(who)s"),
    (Verdict.USE, None): _("Late work used by %(who)s"),
    (Verdict.SET_ASIDE, None): _("Late work set aside by %(who)s"),
    (Verdict.CONFIRM, Verdict.ACCEPT): _("Acceptance confirmed by %(who)s"),
    (Verdict.CONFIRM, Verdict.FIX): _("Fix confirmed by %(who)s"),
    (Verdict.CONFIRM, Verdict.RETURN): _("Return upheld by %(who)s"),
    (Verdict.OVERTURN, Verdict.ACCEPT): _("Returned after all by %(who)s"),
    (Verdict.OVERTURN, Verdict.FIX): _("Accepted without the fix by %(who)s"),
    (Verdict.OVERTURN, Verdict.RETURN): _("Accepted after all by %(who)s"),
}


class Review(AppendOnly):
    """A validator's verdict on a submission, or an expert's on that review."""

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="reviews")
    audited = models.OneToOneField("self", models.CASCADE, null=True, related_name="audit")
    reviewer = models.ForeignKey(User, models.SET_NULL, null=True, related_name="reviews")
    lease = models.ForeignKey(Lease, models.SET_NULL, null=True, related_name="reviews")
    verdict = models.CharField(max_length=10, choices=Verdict)
    comment = models.TextField(blank=True)
    pins = models.JSONField(default=list, help_text="Comments on shapes, each with its `at` and `text`.")
    needs_audit = models.BooleanField(default=False, help_text="It was drawn for an expert to check.")
    correction = models.OneToOneField(Submission, models.RESTRICT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["submission"], condition=Q(audited__isnull=True), name="one_review_per_submission"
            ),
            models.CheckConstraint(
                condition=Q(audited__isnull=True, verdict__in=ON_SUBMISSION + ON_LATE_WORK)
                | Q(audited__isnull=False, verdict__in=ON_REVIEW),
                name="verdict_fits_its_subject",
            ),
            models.CheckConstraint(
                condition=~Q(verdict="fix") | Q(correction__isnull=False), name="fix_has_a_correction"
            ),
        ]

    def __str__(self) -> str:
        who = {"who": self.reviewer or gettext("a former member")}
        if self.audited and self.correction_id:
            return gettext("Corrected and accepted by %(who)s") % who
        return SENTENCES[self.verdict, self.audited.verdict if self.audited else None] % who


class Withdrawal(models.Model):
    """An organiser has taken one person's work out of a project. Its rulings hold until it is undone."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="withdrawals")
    person = models.ForeignKey(User, models.SET_NULL, null=True, related_name="withdrawals")
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    undone_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Withdrawal {self.pk}"


class Ruling(AppendOnly):
    """Anything but a review that bears on whether a submission counts."""

    class Act(models.TextChoices):
        RELEASE = "release", _("Accepted unseen, as its mapper proved reliable")
        RECALL = "recall", _("Sent for review, as other work of its mapper failed a check")
        REOPEN = "reopen", _("Given to another mapper, as other work of its mapper failed checks")
        DISPUTE = "dispute", _("Disputed by its mapper")
        WITHDRAW = "withdraw", _("Withdrawn by an organiser")
        VOID_REVIEW = "void", _("Its review was withdrawn by an organiser")

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="rulings")
    act = models.CharField(max_length=10, choices=Act)
    by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="rulings")
    comment = models.CharField(max_length=1000, blank=True)
    withdrawal = models.ForeignKey(Withdrawal, models.CASCADE, null=True, related_name="rulings")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.get_act_display()

    @property
    def holds(self) -> bool:
        return self.withdrawal is None or self.withdrawal.undone_at is None


class Reliability(models.Model):
    """What a project's votes say of each grader. `dawid_skene.Crowd` explains the arrays."""

    project = models.OneToOneField(Project, models.CASCADE, related_name="+")
    people = models.JSONField()
    shares = models.JSONField()
    confusions = models.JSONField()
    rounds = models.PositiveIntegerField(help_text="How many tasks had a consensus at the time.")

    def __str__(self) -> str:
        return f"Reliability in {self.project}"


class Question(models.Model):
    """A mapper's question about a task, and a validator's answer."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="questions")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="questions")
    key = models.UUIDField(
        help_text="Chosen by the sender, so that a repeat can be told from a new question."
    )
    text = models.CharField(max_length=500)
    about = ShapeField(null=True, spatial_index=False, help_text="The shape that was selected.")
    created_at = models.DateTimeField(auto_now_add=True)
    answer = models.CharField(max_length=1000, blank=True)
    answered_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    answered_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["author", "key"], name="one_question_per_key")]

    def __str__(self) -> str:
        return self.text


class Evidence(models.Model):
    """What a check showed about one piece of a person's work. Only `states.refresh` writes it."""

    class Source(models.TextChoices):
        REVIEW = "review"
        AUDIT = "audit"
        GOLD = "gold"
        AGREEMENT = "agreement"

    person = models.ForeignKey(User, models.CASCADE, related_name="evidence")
    submission = models.ForeignKey(Submission, models.CASCADE, related_name="evidence")
    of_review = models.BooleanField(default=False, help_text="It is about their review of the submission.")
    shape = models.CharField(max_length=10)
    source = models.CharField(max_length=10, choices=Source)
    is_good = models.BooleanField()
    weight = models.FloatField()
    checked_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.source} of {self.submission}"
