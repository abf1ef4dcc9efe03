"""What a mapper hears of reviews, and their way to answer back."""

from dataclasses import dataclass

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils.translation import gettext as _

from hub.accounts.models import User
from hub.errors import Conflict, NotAllowed
from hub.prepared import prepared
from hub.projects.models import Project
from labeling.reviews.models import Review, Ruling, Verdict
from labeling.reviews.outcome import outcome_of
from labeling.tasks import leases, states
from labeling.tasks.models import Submission

AGAINST = (Verdict.RETURN, Verdict.FIX)


@dataclass(frozen=True)
class Feedback:
    review: Review
    can_dispute: bool


def reviews_of(user: User, project: Project) -> QuerySet[Review]:
    """Of this person's work, newest first."""
    mine = Review.objects.filter(submission__author=user, submission__task__project=project)
    return (
        mine.exclude(reviewer=F("submission__author"))
        .select_related("reviewer", "audited", "submission__task")
        .order_by("-pk")
    )


def feedback_for(user: User, project: Project) -> list[Feedback]:
    return [
        Feedback(review, review.verdict in AGAINST and can_dispute(review.submission))
        for review in _latest_reviews(user, project)
    ]


@prepared
def _latest_reviews(user: User, project: Project) -> QuerySet[Review]:
    own = [field.name for field in Review._meta.concrete_fields]
    submission = ["submission__needs_review", "submission__task__latest"]
    return reviews_of(user, project).only(*own, *submission, "reviewer__username", "audited__verdict")[:3]


def can_dispute(submission: Submission) -> bool:
    """A return or a fix can be, once, until an expert has looked or the task has been mapped again."""
    if submission.task.latest_id != submission.pk:
        return False
    outcome = outcome_of(submission)
    is_against = outcome.review is not None and outcome.review.verdict in AGAINST
    return (
        is_against
        and outcome.audit is None
        and not submission.rulings.filter(act=Ruling.Act.DISPUTE).exists()
    )


@transaction.atomic
def dispute(project: Project, submission_id: int, mapper: User, comment: str) -> None:
    """Put a verdict to an expert. Doing so again changes nothing."""
    project.lock()
    submission = Submission.objects.filter(pk=submission_id, task__project=project, author=mapper).first()
    if submission is None:
        raise NotAllowed(_("Only the mapper can dispute a review of their work."))
    if submission.rulings.filter(act=Ruling.Act.DISPUTE).exists():
        return
    task = submission.task
    others = leases.live().filter(task=task, is_ahead=False).exclude(holder=mapper)
    if not can_dispute(submission) or others.exists():
        raise Conflict(_("That review can no longer be disputed: someone else has gone on with the task."))
    submission.rulings.create(act=Ruling.Act.DISPUTE, by=mapper, comment=comment)
    task.leases.filter(ended=False).update(ended=True)
    states.refresh(project, [task])
