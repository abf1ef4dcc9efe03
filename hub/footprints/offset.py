"""Moving a project's footprints to fit its imagery. Pixels and labels never move."""

import math

from django.db import transaction
from django.utils.translation import gettext as _

from hub.errors import Conflict, HubError
from hub.footprints.models import Footprint
from hub.footprints.signals import footprints_moved
from hub.geo.plane import shifted
from hub.projects.lifecycle import change_project, require_ground
from hub.projects.models import Project

MOST_METRES = 100
BATCH = 2000


@transaction.atomic
def set_offset(project: Project, east: float, north: float) -> None:
    """From now on, footprints lie this many metres from where their source has them."""
    require_ground(project)
    if project.recipe.cells:
        raise Conflict(_("This project grades grid cells, which need no offset."))
    if not math.hypot(east, north) <= MOST_METRES:
        raise HubError(
            _("An offset may be %(most)s m at most. If it is more, the imagery is wrongly placed.")
            % {"most": MOST_METRES}
        )
    project.lock()
    project.refresh_from_db(fields=["offset_east", "offset_north"])
    step = east - project.offset_east, north - project.offset_north
    if not any(step):
        return
    last = 0
    while batch := list(project.footprints.filter(pk__gt=last).order_by("pk")[:BATCH]):
        last = batch[-1].pk
        for footprint, shape in zip(batch, shifted([each.geometry for each in batch], *step), strict=True):
            footprint.geometry = shape
        Footprint.objects.bulk_create(
            batch, update_conflicts=True, unique_fields=["id"], update_fields=["geometry", "placed_at"]
        )
    change_project(project, offset_east=east, offset_north=north)
    footprints_moved.send(Footprint, project=project)
