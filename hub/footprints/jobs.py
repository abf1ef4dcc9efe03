"""Importing uploaded footprints in the background."""

from django.core.files.uploadedfile import UploadedFile

from hub.files import discard_upload, keep_uploads, stored_path
from hub.footprints.importing import import_footprints
from hub.jobs.kinds import job_kind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.progress import Progress
from hub.projects.lifecycle import require_area
from hub.projects.models import Project


def queue_footprints(project: Project, file: UploadedFile) -> Job:
    require_area(project)
    with keep_uploads([file], project.folder) as (upload,):
        return enqueue(footprints, project, upload=upload)


@job_kind("Import footprints")
def footprints(project: Project, progress: Progress, upload: str) -> str:
    report = import_footprints(project, stored_path(upload), progress)
    discard_upload(upload)
    return " ".join(report)
