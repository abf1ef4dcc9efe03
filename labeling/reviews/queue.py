"""The order in which validators and experts are given work."""

from collections import Counter
from collections.abc import Callable
from typing import Any

from django.db.models import Count, Exists, F, OuterRef, Q, QuerySet

from hub.accounts.models import User
from hub.prepared import prepared
from hub.projects.models import Project
from labeling.reviews.late import tasks_with_late_work
from labeling.reviews.models import Review, Ruling
from labeling.reviews.signs import risk
from labeling.reviews.trust import trusts
from labeling.tasks.models import Lease, Submission, Task

# So many of the oldest and of the most suspicious are weighed. A longer backlog changes little at the front.
WEIGHED = 300
# One review in this many is of the random share, while any of that is waiting.
RANDOM_TURN = 4
# A verdict on one of a person's tasks helps to settle their others, the more so the less is known of them.
PER_WAITING_TASK = 0.15

# The tasks of a project that someone could review, given those with late work. Its queries are prepared.
Waiting = Callable[[Project, User, list[int]], QuerySet[Task]]
NEWCOMERS = Q(latest__reason=Submission.Reason.NEWCOMER, state=Task.State.SUBMITTED)


def next_to_review(project: Project, user: User, waiting: Waiting) -> Task | None:
    """A newcomer's first task, or else the riskiest. The random share goes by age, lest it be biased."""
    whose = project, user, tasks_with_late_work(project)
    if first := _oldest.first(*whose, waiting=waiting, among=NEWCOMERS):
        return first
    by_chance = _oldest.first(*whose, waiting=waiting, among=Q(latest__is_random=True))
    if by_chance and (_turns.first(project) or 0) % RANDOM_TURN == 0:
        return by_chance
    rows = {
        row[0]: row
        for order in ("changed_at", "-latest__suspicion")
        for row in _front(*whose, waiting=waiting, order=order)
    }
    if not rows:
        return by_chance
    backlog = Counter(author for _, author, _ in rows.values())
    trust = trusts(project, backlog)
    worth = {
        key: risk(trust[author], signs)
        + PER_WAITING_TASK * min(backlog[author], 10) * (author is not None) / (1 + trust[author].checks)
        for key, author, signs in rows.values()
    }
    return _task.first(max(worth, key=worth.__getitem__))


@prepared
def _task(key: int) -> QuerySet[Task]:
    return Task.objects.filter(pk=key)


@prepared
def _oldest(project: Project, user: User, late: list[int], *, waiting: Waiting, among: Q) -> QuerySet[Task]:
    return waiting(project, user, late).filter(among).order_by("changed_at")[:1]


@prepared
def _front(
    project: Project, user: User, late: list[int], *, waiting: Waiting, order: str
) -> QuerySet[Task, Any]:
    rest = waiting(project, user, late).filter(latest__is_random=False).order_by(order)
    return rest.values_list("pk", "latest__author", "latest__signs")[:WEIGHED]


@prepared
def _turns(project: Project) -> QuerySet[Lease, int]:
    taken = Lease.objects.filter(purpose=Lease.Purpose.REVIEW, given_back=False)
    # The sum keeps SQLite from visiting every task of the project.
    taken = taken.alias(project=F("task__project") + 0).filter(project=project.pk)
    return taken.values("purpose").annotate(count=Count("pk")).values_list("count", flat=True)


def next_to_audit(waiting: QuerySet[Task]) -> Task | None:
    """Disputes and escalations hold someone up, so they come before the sample."""
    oldest = waiting.order_by("changed_at")
    return oldest.filter(Q(is_disputed()) | Q(state=Task.State.SUBMITTED)).first() or oldest.first()


def is_disputed() -> Exists:
    return Exists(Ruling.objects.filter(submission=OuterRef("latest"), act=Ruling.Act.DISPUTE))


def is_auditable() -> Q:
    reviews = Review.objects.filter(submission=OuterRef("latest"))
    return Q(Exists(reviews)) & ~Q(Exists(reviews.filter(audited__isnull=False)))
