"""Importing labels and weighing votes, in the background."""

import shapely
from django.core.files.uploadedfile import UploadedFile

from hub.files import discard_upload, keep_uploads, stored_path
from hub.jobs.kinds import job_kind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.progress import Progress
from hub.projects.lifecycle import require_tasks
from hub.projects.models import Project
from hub.recipes.spellings import Spellings
from labeling.consensus.reliability import relearn
from labeling.tasks.areas import received_area
from labeling.tasks.importing import import_labels
from labeling.tasks.seeding import require_seedable, seed_labels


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


def queue_seeding(
    project: Project,
    chosen: dict[str, str],
    area: shapely.Geometry | None = None,
    area_file: UploadedFile | None = None,
) -> Job:
    require_seedable(project)
    Spellings(project.recipe, chosen)
    within = received_area(project, area, area_file, [])
    return enqueue(seed, project, chosen=chosen, within=None if within is None else within.wkb_hex)


@job_kind("Take grades from tags")
def seed(project: Project, progress: Progress, chosen: dict[str, str], within: str | None) -> str:
    progress(0, "Storing labels")
    return " ".join(seed_labels(project, chosen, shapely.from_wkb(within) if within else None))


@job_kind("Weigh the graders")
def weigh_graders(project: Project, progress: Progress) -> str:
    return f"Tasks whose consensus changed: {relearn(project, progress):,}."
