"""Holding a task, and letting go of it."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from hub.accounts.models import User, digest
from hub.errors import Conflict
from labeling.tasks.models import Lease, Task

# Long enough to ride out a bad network, short enough that a closed laptop soon frees its task.
DURATION = timedelta(minutes=10)
RENEW_SECONDS = 15


class LeaseLost(Conflict):
    code = "lease_lost"


class AlreadySubmitted(Conflict):
    code = "already_submitted"


def live() -> QuerySet[Lease]:
    return Lease.objects.filter(ended=False, expires_at__gt=timezone.now())


def held() -> Exists:
    """Whether someone is working on the task, for use in a query on tasks."""
    return Exists(live().filter(task=OuterRef("pk"), trial="", is_ahead=False))


def spoken_for() -> Exists:
    """Whether someone is working on the task, or has fetched it to do next."""
    return Exists(live().filter(task=OuterRef("pk"), trial=""))


def voters(counting_ahead: bool) -> Subquery:
    """How many people are at work on a vote, for use in a query on tasks."""
    voting = live().filter(task=OuterRef("pk"), trial=Lease.Trial.VOTE, is_ahead__in=[False, counting_ahead])
    return Subquery(voting.values(count=Func("pk", function="COUNT", output_field=IntegerField())))


def begin(task: Task, holder: User, purpose: str, ahead: bool = False, trial: str = "") -> Lease:
    now = timezone.now()
    if not trial:
        task.leases.filter(Q(expires_at__lte=now) | Q(is_ahead=True), ended=False, trial="").update(
            ended=True
        )
    return task.leases.create(
        holder=holder,
        purpose=purpose,
        is_ahead=ahead,
        trial=trial,
        seen=task.changed_at,
        expires_at=now + DURATION,
    )


def is_current(lease: Lease) -> bool:
    """Whether its answer would still count. A lapsed lease is good until someone else takes the task."""
    if lease.is_blind:
        return not lease.ended and (lease.trial == Lease.Trial.GOLD or lease.task.state in Task.TO_MAP)
    return not lease.ended and lease.seen == lease.task.changed_at


def renew(lease: Lease, ahead: bool = False) -> Lease:
    if lease.answer:
        raise AlreadySubmitted(_("This task was already submitted."))
    lease.expires_at, lease.is_ahead = timezone.now() + DURATION, ahead
    still_mine = Lease.objects.filter(pk=lease.pk, ended=False)
    if not is_current(lease) or not still_mine.update(expires_at=lease.expires_at, is_ahead=ahead):
        raise LeaseLost(_("This task has gone to someone else while you were away."))
    return lease


def give_back(lease: Lease) -> None:
    Lease.objects.filter(pk=lease.pk, ended=False).update(ended=True, given_back=True)
    waiting = Lease.objects.filter(holder=lease.holder_id, task__project=lease.task.project_id, ended=False)
    waiting.filter(purpose=lease.purpose, is_ahead=True).update(ended=True)


def locked(lease: Lease) -> Lease:
    """The lease as it is now, with its project locked until the transaction ends."""
    assert transaction.get_connection().in_atomic_block
    lease.task.project.lock()
    fresh = Lease.objects.select_related("task", "holder").get(pk=lease.pk)
    fresh.task.project = lease.task.project
    return fresh


def for_answer(lease: Lease, answer: str) -> Lease:
    """The lease itself or, if it has a different answer already, an ended one that stands for it."""
    if lease.answer in ("", digest(answer)):
        return lease
    twins = lease.task.leases.filter(holder=lease.holder, purpose=lease.purpose)
    return twins.filter(answer=digest(answer)).first() or lease.task.leases.create(
        holder=lease.holder, purpose=lease.purpose, ended=True, expires_at=lease.expires_at
    )


def is_repeat(lease: Lease, answer: str) -> bool:
    """Whether this very answer was already given. A lease takes only one."""
    if lease.answer and lease.answer != digest(answer):
        raise AlreadySubmitted(
            _("This task was already submitted, with different content. That first answer stands.")
        )
    return bool(lease.answer)


def close(lease: Lease, answer: str) -> None:
    Lease.objects.filter(pk=lease.pk).update(ended=True, answer=digest(answer))
