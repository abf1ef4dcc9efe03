"""Taking all of one person's work out of a project, and putting it back."""

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _

from hub.accounts.audit.recording import record
from hub.accounts.models import Act as AuditAct
from hub.accounts.models import Role, User
from hub.errors import Conflict
from hub.projects.models import Project
from labeling.consensus.rounds import close_rounds
from labeling.reviews.consequences import settle
from labeling.reviews.models import ON_SUBMISSION, Review, Ruling, Withdrawal
from labeling.tasks.grading import reopen_unfinished
from labeling.tasks.models import Submission, Task

Act, Kind = Ruling.Act, Submission.Kind


@transaction.atomic
def withdraw(project: Project, person: User, organiser: User) -> Withdrawal:
    """Their tasks are mapped again, and what they reviewed goes to an expert. They get no more tasks."""
    organiser.require(Role.ORGANISER)
    project.lock()
    if standing := project.withdrawals.filter(person=person, undone_at=None).first():
        return standing
    withdrawal = project.withdrawals.create(person=person, by=organiser)
    work = Submission.objects.filter(task__project=project)
    # A split is no opinion about the ground, and its quarters must stay.
    own = set(work.filter(author=person).exclude(kind=Kind.DIVIDED).values_list("pk", flat=True))
    unreviewed = work.filter(kind=Kind.CONSENSUS, reviews=None).values_list("pk", "votes")
    own |= {key for key, votes in unreviewed if own.intersection(votes)}
    reviews = Review.objects.filter(reviewer=person, submission__task__project=project)
    # There is nobody above an expert to look again.
    own |= set(reviews.filter(audited__isnull=False).values_list("submission", flat=True))
    reviewed = set(reviews.filter(verdict__in=ON_SUBMISSION).values_list("submission", flat=True))
    Ruling.objects.bulk_create(
        Ruling(submission_id=key, act=act, by=organiser, withdrawal=withdrawal)
        for act, keys in [(Act.WITHDRAW, own), (Act.VOID_REVIEW, reviewed - own)]
        for key in keys
    )
    person.leases.filter(task__project=project, ended=False).update(ended=True)
    _apply(withdrawal)
    record(organiser, AuditAct.WORK_WITHDRAWN, project.slug, person=person)
    return withdrawal


@transaction.atomic
def undo(withdrawal: Withdrawal, organiser: User) -> None:
    """Their work counts again, except where a task has been mapped since."""
    organiser.require(Role.ORGANISER)
    withdrawal.project.lock()
    if not Withdrawal.objects.filter(pk=withdrawal.pk, undone_at=None).update(undone_at=timezone.now()):
        raise Conflict(_("That withdrawal was undone already."))
    _apply(withdrawal)
    record(organiser, AuditAct.WORK_RESTORED, withdrawal.project.slug, person=withdrawal.person)


def _apply(withdrawal: Withdrawal) -> None:
    project = withdrawal.project
    tasks = list(Task.with_divided.filter(pk__in=withdrawal.rulings.values("submission__task")))
    settle(project, tasks)
    close_rounds(project, tasks)
    # A neighbour may have relied on their grade of a footprint that an offset moved.
    reopen_unfinished(project, project.tasks.all())


def withdrawn_submissions(project: Project) -> set[int]:
    """The ids of what is withdrawn just now, with the corrections that were built on it."""
    ruled = _holding(project).filter(act=Act.WITHDRAW).values("submission")
    corrections = Review.objects.filter(Q(submission__in=ruled), correction__isnull=False)
    return {*ruled.values_list("submission", flat=True), *corrections.values_list("correction", flat=True)}


def _holding(project: Project) -> QuerySet[Ruling]:
    return Ruling.objects.filter(withdrawal__project=project, withdrawal__undone_at=None)
