"""Dragging the footprints until they fit the imagery."""

import shapely
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from hub.footprints.offset import set_offset
from hub.geo.geojson import inline_collection
from hub.geo.plane import grown
from hub.imagery.tiles import map_config
from hub.pages.access import organisers_only
from hub.pages.forms import bind, errors_on
from hub.projects.lifecycle import project_for, require_area
from hub.projects.models import Project
from labeling.pages.forms import OffsetForm

PLACES = 7
MOST_SHOWN = 1000
REACH_METRES = 150


@organisers_only
def offset(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    require_area(project)
    stored = {"east": project.offset_east, "north": project.offset_north}
    form = bind(OffsetForm, request, initial=stored)
    if form.is_valid():
        with errors_on(form):
            set_offset(project, **form.cleaned_data)
            messages.success(request, _("The footprints are moved. Labels stay where they were drawn."))
            return redirect(project)
    asked = request.GET.get("place", "")
    place = int(asked[:9]) % PLACES if asked.isdecimal() else PLACES // 2
    shapes = _footprints_at(project, place)
    features = inline_collection(("footprint", shape) for shape in shapes)
    context = {
        "project": project,
        "form": form,
        "next_place": (place + 1) % PLACES,
        "map": shapes and {"imagery": map_config(project), "features": features, **stored},
    }
    return render(request, "labeling/offset.html", context)


def _footprints_at(project: Project, place: int) -> list[shapely.Geometry]:
    """One footprint, a share of the way through them all, and then those around it."""
    shapes = project.footprints.order_by("pk").values_list("geometry", flat=True)
    count = shapes.count()
    if not count:
        return []
    chosen = shapes[count * place // PLACES]
    window = grown(chosen.point_on_surface(), REACH_METRES)
    return [
        chosen,
        *(each for each in shapes.filter(geometry__bboverlaps=window)[:MOST_SHOWN] if each != chosen),
    ]
