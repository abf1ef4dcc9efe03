"""An area as a page or the API receives it: drawn, or as a file."""

import shapely
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hub.errors import HubError
from hub.geo.polygons import repaired
from hub.geo.vectors import read_area
from hub.projects.lifecycle import require_area
from hub.projects.models import Project
from hub.uploads.keeping import reading
from hub.wording import number
from labeling.tasks.planning import make_tasks
from labeling.tasks.priorities import put_first


def make_tasks_from(
    project: Project,
    area: shapely.Geometry | None = None,
    area_file: UploadedFile | None = None,
    test_area_file: UploadedFile | None = None,
) -> list[str]:
    """Make the project's tasks, and report on them."""
    remarks: list[str] = []
    area = received_area(project, area, area_file, remarks)
    test_area = received_area(project, None, test_area_file, remarks)
    count = make_tasks(project, area, test_area)
    made = ngettext(
        "Made %(count)s task over %(area)s km².", "Made %(count)s tasks over %(area)s km².", count
    )
    return [made % {"count": number(count), "area": number(project.area_km2, 3)}, *remarks]


def prioritise(
    project: Project, area: shapely.Geometry | None = None, area_file: UploadedFile | None = None
) -> list[str]:
    require_area(project)
    remarks: list[str] = []
    count = put_first(project, received_area(project, area, area_file, remarks))
    if not count:
        return [_("No area comes first now."), *remarks]
    first = ngettext("Priority now goes to %(count)s task.", "Priority now goes to %(count)s tasks.", count)
    return [first % {"count": number(count)}, *remarks]


def received_area(
    project: Project, area: shapely.Geometry | None, area_file: UploadedFile | None, remarks: list[str]
) -> shapely.Geometry | None:
    """Whichever was given, made valid. Any repair is added to `remarks`."""
    if area is not None and area_file:
        raise HubError(_("There is both a drawn area and a file. Give one of them."))
    if area is not None:
        area = repaired(area)
        if area.is_empty:
            raise HubError(_("The drawn area encloses nothing."))
    elif area_file:
        area = _read(project, area_file, remarks)
    return area


def _read(project: Project, file: UploadedFile, remarks: list[str]) -> shapely.Geometry:
    with reading(file) as path:
        shape, notes = read_area(path)
    remarks += notes
    return shape
