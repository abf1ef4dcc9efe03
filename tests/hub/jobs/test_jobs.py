import errno
import subprocess
import threading
import time
from datetime import timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from hub.errors import Conflict, HubError, Unavailable
from hub.jobs import queue, runner
from hub.jobs.kinds import job_kind
from hub.jobs.models import Job
from hub.progress import silent

OUTAGES = {
    "store": Unavailable("The store is down."),
    "database": OperationalError("gone away"),
    "disk": OSError(errno.ENOSPC, "No space"),
}


@job_kind("Do as told")
def obedient(project, progress, fail="", until_cancelled=False, lands=False):
    while until_cancelled:
        progress(0.4, "Going round")
        time.sleep(0.01)
    if lands:
        runner.land()
    if fail:
        raise {"hub": HubError("The file is odd."), "bug": KeyError("oops"), **OUTAGES}[fail]
    return "Did it."


def reloaded(job):
    return Job.objects.get(pk=job.pk)


def kill_its_worker(job):
    """Leave the row as a worker that died halfway does."""
    assert runner._start(job.pk)
    Job.objects.filter(pk=job.pk).update(due_at=timezone.now() - timedelta(seconds=1))
    queue.recover()


def test_a_job_runs_once_however_often_it_is_asked_for_or_announced(project):
    job = queue.enqueue(obedient, project)
    assert queue.enqueue(obedient, project) == job
    runner.run_queued(job.pk)
    runner.run_queued(job.pk)
    job = reloaded(job)
    assert (job.state, job.progress, job.message, job.attempt) == ("done", 1, "Did it.", 1)
    assert "Did it." in job.log


@pytest.mark.parametrize(("fail", "message"), [("hub", "The file is odd."), ("bug", "KeyError: 'oops'")])
def test_a_failure_is_shown_and_can_be_retried(project, organiser, api, fail, message):
    job = queue.enqueue(obedient, project, fail=fail)
    runner.run_queued(job.pk)
    assert (reloaded(job).state, reloaded(job).message) == ("failed", message)
    Job.objects.update(arguments={})
    assert api(organiser).post(f"/api/jobs/{job.pk}/retry/").json()["state"] == "queued"
    runner.run_queued(job.pk)
    assert reloaded(job).state == "done"
    with pytest.raises(Conflict):
        queue.retry(job)


def test_a_job_whose_worker_died_runs_again(project):
    job = queue.enqueue(obedient, project)
    kill_its_worker(job)
    runner.run_queued(job.pk)
    assert (reloaded(job).state, reloaded(job).attempt) == ("done", 2)


def test_a_job_that_keeps_killing_its_worker_fails_visibly(project):
    job = queue.enqueue(obedient, project)
    for _ in range(queue.MOST_DEATHS):
        kill_its_worker(job)
    assert reloaded(job).state == "failed"


def test_a_runner_that_lost_its_lease_cannot_finish_the_job(project):
    job = queue.enqueue(obedient, project)
    kill_its_worker(job)
    sleeper = runner.Attempt(reloaded(job), silent)
    runner._start(job.pk)
    sleeper.run()
    assert reloaded(job).state == "running"


def test_a_waiting_job_is_cancelled_at_once(project):
    job = queue.enqueue(obedient, project)
    queue.cancel(job)
    runner.run_queued(job.pk)
    assert (reloaded(job).state, reloaded(job).attempt) == ("cancelled", 0)


def test_a_running_job_reports_keeps_its_lease_and_stops_when_cancelled(
    transactional_db, project, monkeypatch
):
    monkeypatch.setattr(runner, "HEARTBEAT_SECONDS", 0.02)
    job = queue.enqueue(obedient, project, until_cancelled=True)
    worker = threading.Thread(target=lambda: (runner.run_queued(job.pk), connection.close()), daemon=True)
    worker.start()
    while reloaded(job).progress != 0.4 and worker.is_alive():
        time.sleep(0.01)
    assert reloaded(job).due_at > job.due_at
    assert "Going round" in reloaded(job).log
    assert runner._start(queue.enqueue(obedient, project).pk) is None
    queue.cancel(job)
    worker.join(30)
    assert reloaded(job).state == "cancelled"


@pytest.mark.parametrize("service", OUTAGES)
def test_a_job_waits_out_a_service_that_is_down_but_not_for_ever(project, service):
    job, states = queue.enqueue(obedient, project, fail=service), []
    for _ in range(queue.MOST_DEATHS):
        runner.run_queued(job.pk)
        states.append(reloaded(job).state)
    assert states == ["queued", "queued", "failed"]
    assert service in reloaded(job).message


def test_a_job_whose_results_are_stored_is_never_run_again(project):
    cut_off, killed = (queue.enqueue(obedient, project, lands=True, fail=each) for each in ("database", ""))
    runner.run_queued(cut_off.pk)
    Job.objects.filter(pk=killed.pk).update(has_landed=True)
    kill_its_worker(killed)
    assert list(project.jobs.values_list("state", "attempt")) == [("done", 1)] * 2


def test_a_runner_that_was_given_up_for_dead_cannot_store_its_results(project):
    job = queue.enqueue(obedient, project, lands=True)
    slow = runner.Attempt(runner._start(job.pk), silent)
    Job.objects.update(due_at=timezone.now() - timedelta(seconds=1))
    queue.recover()
    with pytest.raises(runner.Cancelled):
        slow.run()
    assert (reloaded(job).state, reloaded(job).has_landed) == ("queued", False)


def test_a_new_worker_takes_over_at_once_only_from_the_dead_of_its_own_machine(project):
    ended = subprocess.Popen(["true"])
    ended.wait()
    job, here = runner._start(queue.enqueue(obedient, project).pk), queue.this_runner().rpartition(" ")[0]
    states = []
    for name in (queue.this_runner(), f"elsewhere {ended.pid}", f"{here} {ended.pid}"):
        Job.objects.update(runner=name)
        queue.end_dead_leases()
        queue.recover()
        states.append(reloaded(job).state)
    assert states == ["running", "running", "queued"]


def test_a_command_runs_its_job_without_a_worker(project):
    assert runner.run_now(obedient, project, silent) == "Did it."
    assert project.jobs.get().state == "done"
