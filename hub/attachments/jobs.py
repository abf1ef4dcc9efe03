"""Attaching as a job."""

from pathlib import Path

from django.core.files.uploadedfile import UploadedFile

from hub.attachments.attaching import attach, described
from hub.jobs.kinds import job_kind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.jobs.runner import run_now
from hub.progress import Progress
from hub.projects.models import Project
from hub.uploads.keeping import keep_uploads, opened


def queue_attachment(project: Project, kind: str, file: UploadedFile, **options: str) -> Job:
    described(project, kind, file.name or "", **options)
    with keep_uploads([file]) as (upload,):
        return enqueue(attachment, project, what=kind, upload=upload, options=options)


def attach_now(project: Project, kind: str, path: Path, progress: Progress, **options: str) -> str:
    return run_now(attachment, project, progress, what=kind, path=str(path.absolute()), options=options)


@job_kind("Attach a file")
def attachment(
    project: Project, progress: Progress, what: str, options: dict[str, str], upload: str = "", path: str = ""
) -> str:
    with opened(upload) as uploads:
        return "\n".join(attach(project, what, uploads[0] if upload else Path(path), progress, **options))
