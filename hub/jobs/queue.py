"""Asking for jobs, cancelling and retrying them, and recovering those whose runner died."""

import os
import socket
from collections.abc import Sequence
from datetime import datetime, time, timedelta
from typing import Any

import psutil
from django.db import transaction
from django.db.models import QuerySet, TextField, Value
from django.db.models.functions import Concat, Right
from django.utils import timezone
from django.utils.translation import gettext as _

from hub.errors import Conflict
from hub.jobs.kinds import JobKind, kind_named
from hub.jobs.models import Job
from hub.jobs.signals import job_queued
from hub.projects.models import Project

LEASE = timedelta(seconds=20)
MOST_DEATHS = 3
LOG_CHARACTERS = 20_000
LANDED = "Done. It was cut off before it could say more."


def lease_end() -> datetime:
    return timezone.now() + LEASE


def logged(line: str) -> Right:
    """The job's log with a line added, for use in an update."""
    entry = Value(f"{timezone.localtime():%H:%M:%S} {line}\n")
    return Right(Concat("log", entry, output_field=TextField()), LOG_CHARACTERS)


def jobs_of(project: Project | None, kind: JobKind) -> QuerySet[Job]:
    return Job.objects.filter(project=project, kind=kind.name)


def are_waiting(queues: Sequence[str], besides: JobKind | None = None) -> bool:
    """Work that comes in chunks asks this between them, and makes way."""
    waiting = Job.objects.filter(queue__in=queues, state=Job.State.QUEUED)
    return waiting.exclude(kind=besides.name if besides else "").exists()


def new_job(kind: JobKind, project: Project | None, arguments: dict[str, Any], queue: str) -> Job:
    return Job.objects.create(
        project=project,
        kind=kind.name,
        title=kind.title,
        queue=queue,
        arguments=arguments,
        due_at=lease_end(),
    )


@transaction.atomic
def enqueue(kind: JobKind, project: Project | None, **arguments: Any) -> Job:
    """Ask a worker for a job, unless the very same one is already waiting or running."""
    if project:
        project.lock()
    for job in jobs_of(project, kind).filter(state__in=Job.ACTIVE, cancel_requested=False):
        if job.arguments == arguments and job.state != Job.State.SCHEDULED:
            return job
    job = new_job(kind, project, arguments, kind.queue)
    _announce(job)
    return job


@transaction.atomic
def schedule_at(kind: JobKind, project: Project, clock: time, **arguments: Any) -> Job:
    """Ask for a job when the hub's clock next shows this time, in place of any such job scheduled before."""
    now = timezone.localtime()
    start = datetime.combine(now.date() + timedelta(days=clock <= now.time()), clock, now.tzinfo)
    finish(jobs_of(project, kind).filter(state=Job.State.SCHEDULED), Job.State.CANCELLED, "Scheduled anew.")
    job = new_job(kind, project, arguments, kind.queue)
    job.state, job.due_at, job.message = Job.State.SCHEDULED, start, f"It starts on {start:%A at %H:%M %Z}."
    job.save()
    return job


def _announce(job: Job) -> None:
    # A message that fails to go is sent again by `recover`.
    transaction.on_commit(lambda: job_queued.send_robust(Job, job_id=job.pk, queue=job.queue))


def finish(jobs: QuerySet[Job], state: Job.State, message: str, **fields: Any) -> int:
    return jobs.update(
        state=state, message=message, log=logged(message), finished_at=timezone.now(), **fields
    )


def cancel(job: Job) -> None:
    """A waiting job ends at once, and a running one when it next reports progress."""
    row = Job.objects.filter(pk=job.pk)
    ended = finish(
        row.filter(state__in=[Job.State.SCHEDULED, Job.State.QUEUED]), Job.State.CANCELLED, "Cancelled."
    )
    if not ended and not row.filter(state=Job.State.RUNNING).update(cancel_requested=True):
        raise Conflict(_("This job has already ended."))
    job.refresh_from_db()


def retry(job: Job) -> None:
    ended = Job.objects.filter(pk=job.pk, state__in=[Job.State.FAILED, Job.State.CANCELLED])
    if not _requeue(ended, "Asked for again.", deaths=0, queue=kind_named(job.kind).queue):
        raise Conflict(_("Only a job that failed or was cancelled can be tried again."))
    job.refresh_from_db()
    _announce(job)


def _requeue(jobs: QuerySet[Job], reason: str, **fields: Any) -> int:
    waiting = {"state": Job.State.QUEUED, "progress": 0, "cancel_requested": False, "finished_at": None}
    return jobs.update(message=reason, log=logged(reason), due_at=lease_end(), **waiting, **fields)


def put_off(row: QuerySet[Job], job: Job, cause: str) -> None:
    """A service that the job needs is down. `recover` announces it again when a lease's time has passed."""
    if job.deaths + 1 >= MOST_DEATHS:
        finish(row, Job.State.FAILED, cause)
    elif not _requeue(
        row.filter(cancel_requested=False), f"It will run again. {cause}", deaths=job.deaths + 1
    ):
        finish(row, Job.State.CANCELLED, "Cancelled.")


def this_runner() -> str:
    return f"{socket.gethostname()} {os.getpid()}"


def end_dead_leases() -> None:
    """This machine can see that a runner of its own is gone, so those jobs need not wait out their leases."""
    running = Job.objects.filter(state=Job.State.RUNNING, runner__startswith=f"{socket.gethostname()} ")
    for runner in set(running.values_list("runner", flat=True)):
        if not psutil.pid_exists(int(runner.rpartition(" ")[2])):
            running.filter(runner=runner).update(due_at=timezone.now())


def recover() -> None:
    """Deal with every job that is due: its hour has come, its runner died, or its message was lost."""
    for job in Job.objects.filter(state__in=Job.ACTIVE, due_at__lt=timezone.now()):
        # Matches nothing if the runner has woken up since.
        row = Job.objects.filter(pk=job.pk, state=job.state, due_at=job.due_at)
        if job.has_landed:
            finish(row, Job.State.DONE, LANDED, progress=1)
        elif job.cancel_requested:
            finish(row, Job.State.CANCELLED, "Cancelled.")
        elif not job.queue:
            finish(row, Job.State.CANCELLED, "The command that ran it was killed.")
        elif job.state != Job.State.RUNNING:
            row.update(state=Job.State.QUEUED, due_at=lease_end())
            _announce(job)
        elif job.deaths + 1 >= MOST_DEATHS:
            finish(row, Job.State.FAILED, f"Its worker died {MOST_DEATHS} times, perhaps for lack of memory.")
        elif _requeue(row, "Its worker stopped, so it will run again.", deaths=job.deaths + 1):
            _announce(job)
