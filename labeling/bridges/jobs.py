"""Talking to Label Studio, in the background."""

from collections.abc import Sequence

from hub.jobs.kinds import job_kind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.progress import Progress
from hub.projects.models import Project
from labeling.bridges.studio.connecting import studio_of
from labeling.bridges.studio.fetching import fetch
from labeling.bridges.studio.sending import send


def queue_exchange(
    project: Project, count: int = 0, tasks: Sequence[int] = (), take_back: bool = False
) -> Job:
    studio_of(project)
    return enqueue(label_studio, project, count=count, tasks=list(tasks), take_back=take_back)


# Sending and fetching are one kind of job, so that they never run at once. Sending starts with a fetch,
# which also frees the tasks that a killed job held and never delivered.
@job_kind("Exchange with Label Studio")
def label_studio(
    project: Project, progress: Progress, count: int = 0, tasks: Sequence[int] = (), take_back: bool = False
) -> str:
    studio = studio_of(project)
    report = fetch(studio, progress, take_back)
    if count or tasks:
        report = [*send(studio, progress, count, tasks), *report]
    return " ".join(report)
