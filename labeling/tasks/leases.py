"""Holding a task, and letting go of it."""

from datetime import datetime, timedelta

from django.db import transaction
from django.db.models import Exists, Func, IntegerField, OuterRef, Q, QuerySet, Subquery
from django.utils import timezone
from django.utils.translation import gettext as _

from hub.accounts.models import User, digest
from hub.errors import Conflict
from hub.prepared import Change, insert, now, prepared, prepared_update
from labeling.tasks.models import Lease, Task

# Long enough to ride out a bad network, short enough that a closed laptop soon frees its task.
DURATION = timedelta(minutes=10)
RENEW_SECONDS = 15
# A renewal that would add less than this is not worth a write, which everyone else would have to wait for.
LEAST_EXTENSION = timedelta(minutes=2)


class LeaseLost(Conflict):
    code = "lease_lost"


class AlreadySubmitted(Conflict):
    code = "already_submitted"


def live() -> QuerySet[Lease]:
    return Lease.objects.filter(ended=False, expires_at__gt=now())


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
    if not trial:
        _displace(task)
    terms = {
        "is_ahead": ahead,
        "trial": trial,
        "seen": task.changed_at,
        "expires_at": timezone.now() + DURATION,
    }
    lease = Lease(task=task, holder=holder, purpose=purpose, **terms)
    insert([lease])
    return lease


@prepared_update
def _displace(task: Task) -> Change:
    weak = Q(expires_at__lte=now()) | Q(is_ahead=True)
    return Lease.objects.filter(weak, task=task, ended=False, trial=""), {"ended": True}


def is_current(lease: Lease) -> bool:
    """Whether its answer would still count. A lapsed lease is good until someone else takes the task."""
    if lease.is_blind:
        return not lease.ended and (lease.trial == Lease.Trial.GOLD or lease.task.state in Task.TO_MAP)
    return not lease.ended and lease.seen == lease.task.changed_at


def renew(lease: Lease, ahead: bool = False) -> Lease:
    if lease.answer:
        raise AlreadySubmitted(_("This task was already submitted."))
    until = timezone.now() + DURATION
    is_mine = is_current(lease)
    if is_mine and (ahead != lease.is_ahead or until - lease.expires_at >= LEAST_EXTENSION):
        with transaction.atomic(savepoint=False):
            is_mine = bool(_extend(lease, until, ahead))
        lease.expires_at, lease.is_ahead = until, ahead
    if not is_mine:
        raise LeaseLost(_("This task has gone to someone else while you were away."))
    return lease


@prepared_update
def _extend(lease: Lease, until: datetime, ahead: bool) -> Change:
    return Lease.objects.filter(pk=lease.pk, ended=False), {"expires_at": until, "is_ahead": ahead}


def give_back(lease: Lease) -> None:
    Lease.objects.filter(pk=lease.pk, ended=False).update(ended=True, given_back=True)
    waiting = Lease.objects.filter(holder=lease.holder_id, task__project=lease.task.project_id, ended=False)
    waiting.filter(purpose=lease.purpose, is_ahead=True).update(ended=True)


def locked(lease: Lease) -> Lease:
    """The lease as it is now, with its project locked until the transaction ends."""
    assert transaction.get_connection().in_atomic_block
    lease.task.project.lock()
    fresh = _afresh.first(lease)
    if fresh is None:
        raise Lease.DoesNotExist
    fresh.task.project = lease.task.project
    return fresh


@prepared
def _afresh(lease: Lease) -> QuerySet[Lease]:
    return Lease.objects.select_related("task", "holder").filter(pk=lease.pk)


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
    _close(lease, digest(answer))


@prepared_update
def _close(lease: Lease, answer: str) -> Change:
    return Lease.objects.filter(pk=lease.pk), {"ended": True, "answer": answer}
