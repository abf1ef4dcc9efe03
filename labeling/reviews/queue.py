"""The order in which validators and experts are given work."""

from collections import Counter

from django.db.models import Exists, OuterRef, Q, QuerySet

from hub.projects.models import Project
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


def next_to_review(project: Project, waiting: QuerySet[Task]) -> Task | None:
    """A newcomer's first task, or else the riskiest. The random share goes by age, lest it be biased."""
    oldest = waiting.order_by("changed_at")
    if first := oldest.filter(latest__reason=Submission.Reason.NEWCOMER, state=Task.State.SUBMITTED).first():
        return first
    turn = Lease.objects.filter(task__project=project, purpose=Lease.Purpose.REVIEW, given_back=False).count()
    by_chance = oldest.filter(latest__is_random=True).first()
    if by_chance and turn % RANDOM_TURN == 0:
        return by_chance
    rest = waiting.filter(latest__is_random=False).values_list("pk", "latest__author", "latest__signs")
    rows = {
        row[0]: row
        for order in ("changed_at", "-latest__suspicion")
        for row in rest.order_by(order)[:WEIGHED]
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
    return waiting.get(pk=max(worth, key=worth.__getitem__))


def next_to_audit(waiting: QuerySet[Task]) -> Task | None:
    """Disputes and escalations hold someone up, so they come before the sample."""
    oldest = waiting.order_by("changed_at")
    return oldest.filter(Q(is_disputed()) | Q(state=Task.State.SUBMITTED)).first() or oldest.first()


def is_disputed() -> Exists:
    return Exists(Ruling.objects.filter(submission=OuterRef("latest"), act=Ruling.Act.DISPUTE))


def is_auditable() -> Q:
    reviews = Review.objects.filter(submission=OuterRef("latest"))
    return Q(Exists(reviews)) & ~Q(Exists(reviews.filter(audited__isnull=False)))
