"""Running a job under a lease, in a worker or in a command."""

import contextlib
import logging
import re
import threading
import time
from contextvars import ContextVar
from typing import Any

from django.db import DatabaseError, IntegrityError, InterfaceError, connection, transaction
from django.db.models import F

from hub.errors import Conflict, HubError, Unavailable
from hub.jobs.kinds import JobKind, kind_named
from hub.jobs.models import Job
from hub.jobs.queue import LANDED, finish, lease_end, logged, new_job, put_off, recover, this_runner
from hub.jobs.signals import job_done
from hub.outages import outage_behind
from hub.progress import Progress, silent
from hub.projects.models import Project

HEARTBEAT_SECONDS = 1.0
logger = logging.getLogger(__name__)


class Cancelled(Conflict):
    """The job was cancelled, or its lease went to another runner."""


class Attempt:
    """One run of a job.

    A thread writes its progress and renews its lease, so the handler can be slow to report and
    can report from inside a transaction.
    """

    def __init__(self, job: Job, watch: Progress) -> None:
        self.job, self.watch = job, watch
        self.row = Job.objects.filter(pk=job.pk, attempt=job.attempt, state=Job.State.RUNNING)
        self.share, self.message = 0.0, "Starting"
        self.stage = ""
        self.cancelled, self.ended = threading.Event(), threading.Event()

    def report(self, share: float, message: str) -> None:
        if self.cancelled.is_set():
            raise Cancelled("Cancelled.")
        self.share, self.message = share, message
        self.watch(share, message)

    def run(self) -> str:
        heart = threading.Thread(target=self._keep_lease, daemon=True)
        heart.start()
        outer = _current.set(self)
        try:
            outcome = kind_named(self.job.kind).handler(self.job.project, self.report, **self.job.arguments)
        except (Cancelled, KeyboardInterrupt):
            finish(self.row, Job.State.CANCELLED, "Cancelled.")
            raise
        except Exception as error:
            self._fail(error)
            raise
        else:
            if finish(self.row, Job.State.DONE, outcome, progress=1):
                job_done.send(Job, job=self.job)
            return outcome
        finally:
            _current.reset(outer)
            self.ended.set()
            heart.join()

    def _fail(self, error: Exception) -> None:
        if connection.errors_occurred and not connection.in_atomic_block:
            connection.close()
        if finish(self.row.filter(has_landed=True), Job.State.DONE, LANDED, progress=1):
            return
        known = outage_behind(error) or error
        cause = str(known) if isinstance(known, HubError) else f"{type(error).__name__}: {error}"
        if self.job.queue and isinstance(known, Unavailable):
            put_off(self.row, self.job, cause)
        else:
            finish(self.row, Job.State.FAILED, cause)

    def _keep_lease(self) -> None:
        while not self.ended.wait(HEARTBEAT_SECONDS):
            # A busy or restarting database is tried again at the next beat.
            try:
                self._beat()
            except (DatabaseError, InterfaceError):
                connection.close()
        connection.close()

    def _beat(self) -> None:
        fields: dict[str, Any] = {"progress": self.share, "message": self.message, "due_at": lease_end()}
        # The log gets a line for each stage, not for each count within it.
        stage = re.sub(r"[\d,.]+", "", self.message)
        if stage != self.stage:
            self.stage, fields["log"] = stage, logged(self.message)
        if not self.row.filter(cancel_requested=False).update(**fields):
            self.row.update(due_at=lease_end())
            self.cancelled.set()


_current: ContextVar[Attempt | None] = ContextVar("attempt", default=None)


def land() -> None:
    """For a job that must not be done twice: call it in the transaction that makes its results visible."""
    attempt = _current.get()
    if attempt and not attempt.row.update(has_landed=True):
        raise Cancelled("Another worker has taken the job over.")


def _start(job_id: int) -> Job | None:
    """Take a waiting job, unless someone else has, or another of its kind is running for the project."""
    with contextlib.suppress(IntegrityError), transaction.atomic():
        waiting = Job.objects.filter(pk=job_id, state=Job.State.QUEUED)
        if waiting.update(
            state=Job.State.RUNNING,
            attempt=F("attempt") + 1,
            due_at=lease_end(),
            log=logged("Started."),
            runner=this_runner(),
        ):
            return Job.objects.get(pk=job_id)
    return None


def run_queued(job_id: int) -> None:
    try:
        if job := _start(job_id):
            Attempt(job, silent).run()
    except HubError:
        pass  # The job's row tells the organiser.
    except Exception as error:
        logger.error("Job %s failed: %s", job_id, error, exc_info=not outage_behind(error))


def run_now(kind: JobKind, project: Project, watch: Progress, **arguments: Any) -> str:
    """Run a job to its end in this process, and return what it says that it did."""
    waiting = Job.objects.filter(pk=new_job(kind, project, arguments, queue="").pk)
    while not (job := _start(waiting.get().pk)):
        if not waiting.filter(state=Job.State.QUEUED).update(due_at=lease_end()):
            raise Cancelled("Cancelled.")
        watch(0, "Waiting for another job of this kind to end")
        time.sleep(1)
        recover()
    return Attempt(job, watch).run()
