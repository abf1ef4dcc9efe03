"""Importing uploaded footprints in the background."""

from django.core.files.uploadedfile import UploadedFile

from hub.footprints.importing import import_footprints, import_from_overpass, require_footprints, require_osm
from hub.footprints.overpass import pieces_of
from hub.jobs.kinds import job_kind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.progress import Progress
from hub.projects.models import Project
from hub.uploads.keeping import keep_uploads, opened


def queue_footprints(project: Project, file: UploadedFile, whole: bool = False) -> Job:
    require_footprints(project)
    with keep_uploads([file]) as (upload,):
        return enqueue(footprints, project, upload=upload, whole=whole)


def queue_overpass(project: Project) -> Job:
    """What can be known to fail is refused at once."""
    require_osm(project)
    pieces_of(project.area)
    return enqueue(overpass, project)


@job_kind("Import footprints")
def footprints(project: Project, progress: Progress, upload: str, whole: bool) -> str:
    with opened(upload) as (path,):
        return " ".join(import_footprints(project, path, progress, whole=whole))


@job_kind("Import footprints from OpenStreetMap")
def overpass(project: Project, progress: Progress) -> str:
    return " ".join(import_from_overpass(project, progress))
