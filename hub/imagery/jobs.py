"""Importing uploaded imagery in the background."""

import datetime

from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext

from hub.errors import Conflict
from hub.files import discard_upload, keep_uploads, stored_path
from hub.imagery.importing import import_imagery, require_alike
from hub.imagery.models import Imagery, imagery_of
from hub.jobs.kinds import job_kind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.licences import spdx
from hub.progress import Progress
from hub.projects.lifecycle import require_ground, require_tasks
from hub.projects.models import Project


def queue_imagery(
    project: Project,
    files: list[UploadedFile],
    licence: str = "",
    credit: str = "",
    date: datetime.date | None = None,
    role: str = Imagery.Role.CURRENT,
) -> Job:
    require_ground(project)
    if imagery_of(project, role):
        raise Conflict(gettext("%(project)s already has that imagery.") % {"project": project})
    if role != Imagery.Role.CURRENT:
        require_tasks(project)
    with keep_uploads(files, project.folder) as uploads:
        require_alike([stored_path(name) for name in uploads])
        facts = {"licence": spdx(licence), "credit": credit, "date": date and date.isoformat()}
        return enqueue(imagery, project, uploads=uploads, role=role, **facts)


@job_kind("Import imagery")
def imagery(
    project: Project,
    progress: Progress,
    uploads: list[str],
    role: str,
    licence: str,
    credit: str,
    date: str | None,
) -> str:
    paths = [stored_path(name) for name in uploads]
    day = datetime.date.fromisoformat(date) if date else None
    layer = imagery_of(project, role) or import_imagery(
        project, paths, progress, role=role, licence=licence, credit=credit, date=day
    )
    for name in uploads:
        discard_upload(name)
    return f"Imported imagery with pixels of {layer.metres_per_pixel:.2f} m."
