"""Importing imagery in the background."""

import contextlib
import datetime
from collections.abc import Iterator, Sequence
from typing import Any

import shapely
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext

from hub.errors import Conflict
from hub.imagery.describing import describe
from hub.imagery.importing import import_imagery, require_fit
from hub.imagery.models import Imagery, imagery_of
from hub.imagery.scenes import gathering, with_sidecars
from hub.imagery.sources import Source, read_item
from hub.jobs.kinds import job_kind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.progress import Progress
from hub.projects.lifecycle import require_ground, require_tasks
from hub.projects.models import Project
from hub.uploads.keeping import are_at_hand, keep_uploads, opened

Order = dict[str, Any]


def queue_imagery(project: Project, role: str = Imagery.Role.CURRENT, **given: Any) -> Job:
    """It takes what `ordered` does."""
    require_ground(project)
    if imagery_of(project, role):
        raise Conflict(gettext("%(project)s already has that imagery.") % {"project": project})
    if role != Imagery.Role.CURRENT:
        require_tasks(project)
        given["area"] = project.area
    with ordered(project, **given) as order:
        return enqueue(imagery, project, order=order, role=role)


@contextlib.contextmanager
def ordered(
    project: Project,
    files: Sequence[UploadedFile] = (),
    urls: Sequence[str] = (),
    area: shapely.Geometry | None = None,
    crs: str = "",
    licence: str = "",
    credit: str = "",
    date: datetime.date | None = None,
    bands: Sequence[int] = (),
    has_area: bool = False,
) -> Iterator[Order]:
    """What a job needs to import this. Whatever can be refused at once is.

    `has_area` says that the job will know where tiles are wanted, even if no area is given.
    """
    describe(Imagery(), licence, credit, date)
    with keep_uploads(files) as uploads:
        facts = {"licence": licence, "credit": credit, "date": date and date.isoformat(), "bands": [*bands]}
        order = {
            "uploads": uploads,
            "urls": [*urls],
            "area": area and area.wkb_hex,
            "crs": crs,
            "facts": facts,
        }
        # The job makes the same checks.
        if are_at_hand(files):
            with _source(order) as source:
                _check(source, project, has_area)
        yield order


def _check(source: Source, project: Project, has_area: bool) -> None:
    source.check(has_area)
    for path in source.item_files:
        read_item(path)
    with gathering(source.crs) as found:
        scenes = found.scenes_among(source.raster_files)
    if scenes:
        require_fit([scene[0] for scene in scenes], project.recipe, source.crs)


@contextlib.contextmanager
def carrying_out(order: Order) -> Iterator[tuple[Source, dict[str, Any]]]:
    """The source and its facts."""
    date = order["facts"]["date"]
    with _source(order) as source:
        yield source, order["facts"] | {"date": date and datetime.date.fromisoformat(date)}


@contextlib.contextmanager
def _source(order: Order) -> Iterator[Source]:
    area = shapely.from_wkb(order["area"]) if order["area"] else None
    with opened(*order["uploads"]) as uploads:
        yield Source(with_sidecars(uploads) if uploads else [], order["urls"], area, order["crs"])


@job_kind("Import imagery")
def imagery(project: Project, progress: Progress, order: Order, role: str) -> str:
    if imagery_of(project, role):
        return "The imagery is imported."
    with carrying_out(order) as (source, facts):
        return " ".join(import_imagery(project, source, progress, role, **facts))
