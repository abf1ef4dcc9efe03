"""Importing tables and labels, and weighing votes, in the background."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import shapely
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.jobs.kinds import job_kind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.progress import Progress
from hub.projects.lifecycle import require_tasks
from hub.projects.models import Project
from hub.recipes.spellings import Spellings
from hub.uploads.keeping import keep_uploads, opened
from labeling.consensus.reliability import relearn
from labeling.tables.answering import import_answers
from labeling.tables.planning import make_table_tasks, require_table_fits
from labeling.tables.uploads import discard_table, keep_table, kept_table
from labeling.tasks.areas import received_area
from labeling.tasks.importing import import_labels
from labeling.tasks.seeding import require_seedable, seed_labels
from labeling.tasks.unmatched import has_unmatched


def import_file(
    project: Project,
    path: Path,
    complete_in: Path | None,
    progress: Progress,
    licence: str = "",
    chosen: Mapping[str, str] | None = None,
    column: str = "",
) -> list[str]:
    """Labels by where they lie or, for a project on a table, by id."""
    _require_fitting(project, complete_in is not None)
    if complete_in is None:
        return import_answers(project, path, progress, licence, chosen, column)
    return import_labels(project, path, complete_in, progress, licence, chosen, column)


def _require_fitting(project: Project, has_area: bool) -> None:
    require_tasks(project)
    if project.is_table and has_area:
        raise HubError(_("A table's answers are matched by id. Leave out the area where they are complete."))
    if not project.is_table and not has_area:
        raise HubError(_("Give the area where the labels are complete, with --complete-in or complete_in."))


def queue_labels(
    project: Project, file: UploadedFile, complete_in: UploadedFile | None = None, column: str = ""
) -> Job:
    _require_fitting(project, complete_in is not None)
    with keep_uploads([file, *filter(None, [complete_in])]) as (upload, *area):
        return enqueue(labels, project, upload=upload, area=next(iter(area), ""), column=column)


@job_kind("Import labels")
def labels(project: Project, progress: Progress, upload: str, area: str, column: str = "") -> str:
    with opened(upload, area) as (path, *complete_in):
        report = import_file(project, path, next(iter(complete_in), None), progress, column=column)
    if has_unmatched(project):
        report.append("A file of the shapes that did not match is on the project's Manage page.")
    return " ".join(report)


def queue_table(project: Project, file: UploadedFile | None = None, **choices: Any) -> Job:
    """Make tasks of this table, or of the one that was uploaded before. `choices` name its columns."""
    if file:
        keep_table(project, file)
    require_table_fits(project)
    return enqueue(table, project, **choices)


@job_kind("Import the table")
def table(project: Project, progress: Progress, **choices: Any) -> str:
    if project.is_table:
        discard_table(project)
        return "The rows are stored."
    path = kept_table(project)
    if path is None:
        raise HubError("The table is no longer here. Upload it again.")
    report = make_table_tasks(project, path, progress, **choices)
    discard_table(project)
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
