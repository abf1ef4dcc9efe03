"""Keeping note of imagery that has been asked for."""

import datetime

import shapely
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils.translation import gettext as _

from hub.errors import Conflict, HubError
from hub.geo.plane import area_km2
from hub.geo.polygons import EMPTY, joined, without_slivers
from hub.imagery.models import stack_of
from hub.projects.lifecycle import require_ground
from hub.projects.models import Project
from hub.validation import save_valid
from labeling.deliveries.models import ImageryRequest
from labeling.tasks.models import Label, Lease, Placement, Submission, Task


def spoilt_tasks(project: Project) -> QuerySet[Task]:
    """Those marked as bad imagery, whether or not a validator has agreed yet.

    One with accepted labels is not among them, since those stay on the imagery that they were drawn on.
    """
    is_marked = Q(state=Task.State.UNUSABLE) | Q(
        state=Task.State.SUBMITTED, latest__kind=Submission.Kind.UNUSABLE
    )
    return project.tasks.filter(is_marked, accepted=None)


def spoilt_ground(project: Project) -> list[tuple[int, shapely.Geometry]]:
    """The id of each spoilt task, with each tile on which new imagery would reopen it.

    A batch has the tiles under its footprints. No tile counts where anything is graded or being graded.
    """
    spoilt = spoilt_tasks(project)
    held = Lease.objects.filter(task__project=project, ended=False).exclude(task__in=spoilt).values("task")
    grades = Label.objects.filter(footprint=OuterRef("pk")).exclude(submission__task__in=spoilt)
    in_use = Placement.objects.filter(
        Q(Exists(grades)) | Q(batch__in=held) | Q(tile__in=held), tile__project=project
    )
    members = Placement.objects.filter(batch__in=spoilt, tile__isnull=False)
    return [
        *spoilt.filter(is_batch=False).exclude(pk__in=in_use.values("tile")).values_list("pk", "geometry"),
        *members.exclude(tile__in=in_use.values("tile")).values_list("batch", "tile__geometry"),
    ]


def lacking(project: Project) -> shapely.Geometry:
    """The project's ground that has no imagery, or none that can be used."""
    if not project.has_tasks:
        return EMPTY
    bare = without_slivers(project.area - stack_of(project)[0].coverage)
    return joined([bare, *(tile for _task, tile in spoilt_ground(project))])


def ask(
    project: Project,
    date: datetime.date,
    area: shapely.Geometry | None = None,
    provider: str = "",
    note: str = "",
) -> ImageryRequest:
    """The area defaults to what the project lacks."""
    require_ground(project)
    area = lacking(project) if area is None else area
    if area.is_empty:
        raise HubError(
            _("Give the area to ask for. No part of the project lacks imagery or is marked as bad.")
        )
    fields = {"date": date, "provider": provider, "note": note}
    return save_valid(ImageryRequest(project=project, area=area, area_km2=area_km2(area), **fields))


def find_request(project: Project, number: int) -> ImageryRequest:
    request = project.imagery_requests.filter(pk=number).first()
    if request is None:
        raise HubError(_("%(project)s has no request %(number)s.") % {"project": project, "number": number})
    return request


def drop_request(request: ImageryRequest) -> None:
    if request.deliveries.exists():
        raise Conflict(_("Imagery has come for this request, so it stays on record."))
    request.delete()
