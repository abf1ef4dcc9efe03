"""Holding a task, and letting go of it."""

import hashlib
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils import timezone

from hub.accounts.models import User
from hub.errors import Conflict
from labeling.tasks.models import Lease, Task

# Long enough to ride out a bad network, short enough that a closed laptop soon frees its task.
DURATION = timedelta(minutes=10)
RENEW_SECONDS = 15


class LeaseLost(Conflict):
    code = "lease_lost"


class AlreadySubmitted(Conflict):
    code = "already_submitted"


def held() -> Exists:
    """Whether someone holds the task, for use in a query on tasks."""
    return Exists(Lease.objects.filter(task=OuterRef("pk"), ended=False, expires_at__gt=timezone.now()))


def begin(task: Task, holder: User, purpose: str) -> Lease:
    now = timezone.now()
    task.leases.filter(ended=False, expires_at__lte=now).update(ended=True)
    return task.leases.create(holder=holder, purpose=purpose, seen=task.changed_at, expires_at=now + DURATION)


def is_current(lease: Lease) -> bool:
    """Whether its answer would still count. A lapsed lease is good until someone else takes the task."""
    return not lease.ended and lease.seen == lease.task.changed_at


def renew(lease: Lease) -> Lease:
    if lease.answer:
        raise AlreadySubmitted("This task was already submitted.")
    lease.expires_at = timezone.now() + DURATION
    still_mine = Lease.objects.filter(pk=lease.pk, ended=False)
    if not is_current(lease) or not still_mine.update(expires_at=lease.expires_at):
        raise LeaseLost("This task has gone to someone else while you were away.")
    return lease


def give_back(lease: Lease) -> None:
    Lease.objects.filter(pk=lease.pk, ended=False).update(ended=True, given_back=True)


def locked(lease: Lease) -> Lease:
    """The lease as it is now, with its project locked until the transaction ends."""
    assert transaction.get_connection().in_atomic_block
    lease.task.project.lock()
    fresh = Lease.objects.select_related("task", "holder").get(pk=lease.pk)
    fresh.task.project = lease.task.project
    return fresh


def is_repeat(lease: Lease, answer: str) -> bool:
    """Whether this very answer was already given. A lease takes only one."""
    if lease.answer and lease.answer != _digest(answer):
        raise AlreadySubmitted(
            "This task was already submitted, with different content. That first answer stands."
        )
    return bool(lease.answer)


def close(lease: Lease, answer: str) -> None:
    Lease.objects.filter(pk=lease.pk).update(ended=True, answer=_digest(answer))


def _digest(answer: str) -> str:
    return hashlib.sha256(answer.encode()).hexdigest()
