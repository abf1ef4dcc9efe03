"""Importing labels and weighing votes, in the background."""

from django.core.files.uploadedfile import UploadedFile

from hub.files import discard_upload, keep_uploads, stored_path
from hub.jobs.kinds import job_kind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.progress import Progress
from hub.projects.lifecycle import require_tasks
from hub.projects.models import Project
from labeling.consensus.reliability import relearn
from labeling.tasks.importing import import_labels


def queue_labels(project: Project, file: UploadedFile, complete_in: UploadedFile) -> Job:
    require_tasks(project)
    with keep_uploads([file, complete_in], project.folder) as (upload, area):
        return enqueue(labels, project, upload=upload, area=area)


@job_kind("Import labels")
def labels(project: Project, progress: Progress, upload: str, area: str) -> str:
    report = import_labels(project, stored_path(upload), stored_path(area), progress)
    discard_upload(upload)
    discard_upload(area)
    return " ".join(report)


@job_kind("Weigh the graders")
def weigh_graders(project: Project, progress: Progress) -> str:
    return f"Tasks whose consensus changed: {relearn(project, progress):,}."
