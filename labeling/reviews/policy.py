"""Which work waits for a validator, and which reviews for an expert."""

import random
from collections.abc import Mapping
from typing import Any

from django.db.models import QuerySet

from hub.accounts.models import User
from hub.prepared import prepared
from hub.projects.models import Policy, Project
from labeling.reviews.late import has_late_work
from labeling.reviews.models import Review
from labeling.reviews.signs import risk
from labeling.reviews.trust import Trust, trust_of, trusts
from labeling.tasks.models import Submission, Task

Reason = Submission.Reason
# Of all work, whoever did it, so that the reviews of this share speak for the rest.
RANDOM_SHARE = 0.05
MOST_RISK = 0.5
# Of a trusted validator's reviews, and of any other's.
AUDITED_SHARES = (0.08, 0.2)


def decision(task: Task, author: User, signs: Mapping[str, float]) -> dict[str, Any]:
    """The fields of a new submission that say whether it waits, and why."""
    project = task.project
    if project.policy == Policy.SOLO:
        return {}
    trust = trust_of(project, author)
    if not trust.checks and not _mapped(project, author):
        reason = Reason.NEWCOMER
    elif has_late_work(task):
        reason = Reason.LATE_WORK
    elif project.policy != Policy.SAMPLE:
        reason = Reason.POLICY
    else:
        return with_chance(
            None if passes(trust, signs) else Reason.RISKY if trust.is_trusted else Reason.UNPROVEN
        )
    return with_chance(reason)


@prepared
def _mapped(project: Project, author: User) -> QuerySet[Submission, int]:
    theirs = Submission.objects.filter(author=author, kind=Submission.Kind.MAPPED, task__project=project)
    return theirs.values_list("pk", flat=True)[:1]


def with_chance(reason: str | None, may_be_drawn: bool = True) -> dict[str, Any]:
    """Being drawn holds nothing up: work with no other reason to wait is accepted, and reviewed later."""
    is_random = may_be_drawn and random.random() < RANDOM_SHARE
    return {
        "needs_review": bool(reason),
        "reason": reason or (Reason.RANDOM if is_random else ""),
        "is_random": is_random,
    }


def passes(trust: Trust, signs: Mapping[str, float]) -> bool:
    """Whether work may be accepted unseen."""
    return trust.is_trusted and risk(trust, signs) < MOST_RISK


def needs_audit(project: Project, validator: User) -> bool:
    if not _reviewed(project, validator):
        return True
    is_trusted = trusts(project, [validator.pk], as_validators=True)[validator.pk].is_trusted
    return random.random() < AUDITED_SHARES[not is_trusted]


@prepared
def _reviewed(project: Project, validator: User) -> QuerySet[Review, int]:
    theirs = Review.objects.filter(reviewer=validator, submission__task__project=project)
    return theirs.values_list("pk", flat=True)[:1]
