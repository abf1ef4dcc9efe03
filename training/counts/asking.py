"""A question as a page, the API or the command receives it, and its answer in words."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

import shapely
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.geo.polygons import repaired
from hub.geo.vectors import read_area
from hub.projects.models import Project
from training.counts import wording
from training.counts.estimating import Count, count_in
from training.counts.points import read_points


@dataclass(frozen=True)
class Answer:
    count: Count
    quote: str
    reasons: list[str]
    advice: str | None
    comparison: str | None
    notes: list[str]
    area: shapely.Geometry | None


def ask(
    project: Project,
    area: shapely.Geometry | None = None,
    area_file: Path | None = None,
    points_file: Path | None = None,
) -> Answer:
    """A file's area takes the place of a drawn one. With neither, the whole project is counted."""
    notes: list[str] = []
    if area_file:
        area, notes = read_area(area_file)
    elif area is not None:
        area = repaired(area)
        if area.is_empty:
            raise HubError(_("The drawn area encloses nothing."))
    points, point_notes = read_points(points_file) if points_file else (None, [])
    count = count_in(project, area, points)
    return Answer(
        count,
        quote=wording.quote(count, project.recipe),
        reasons=wording.reasons(count),
        advice=wording.advice(count.outlook) if count.outlook else None,
        comparison=wording.comparison(count.check, count.total.structures) if count.check else None,
        notes=notes + point_notes,
        area=area,
    )


def ask_with_uploads(
    project: Project, area: shapely.Geometry | None = None, **uploads: UploadedFile | None
) -> Answer:
    """The files are not kept."""
    with tempfile.TemporaryDirectory() as folder:
        storage = FileSystemStorage(folder)
        paths = {
            field: Path(storage.path(storage.save(f"{field}/{upload.name}", upload)))
            for field, upload in uploads.items()
            if upload
        }
        return ask(project, area, **paths)
