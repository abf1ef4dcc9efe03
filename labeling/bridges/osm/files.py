"""What JOSM and Rapid fetch. They have no cookies, so each address is its own key."""

from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe
from rest_framework.exceptions import ValidationError

from hub.errors import HubError
from hub.geo.geojson import collection_text
from hub.geo.serializers import BoxField
from labeling.bridges.links import FOR_ANY_SITE
from labeling.bridges.osm import josm
from labeling.bridges.osm.lacking import lacking
from labeling.bridges.osm.offers import project_at
from labeling.bridges.osm.taskfile import task_file
from labeling.bridges.osm.tiles import tile_within
from labeling.bridges.osm.writing import CONTENT_TYPE, osm_xml

FRESH = {"Cache-Control": "private, no-store"}
TILE = {**FOR_ANY_SITE, "Cache-Control": "private, max-age=3600"}


def osm_download(body: bytes, name: str) -> HttpResponse:
    headers = {**FRESH, "Content-Disposition": content_disposition_header(True, name)}
    return HttpResponse(body, CONTENT_TYPE, headers=headers)


@login_not_required
@require_safe
def task(request: HttpRequest, token: str, task_id: int) -> HttpResponse:
    handout = josm.handout_at(token)
    if handout.task_id != task_id:
        raise Http404
    return osm_download(task_file(handout), f"task-{task_id}.osm")


@login_not_required
@require_safe
def task_tile(request: HttpRequest, token: str, z: int, x: int, y: int) -> HttpResponse:
    handout = josm.handout_at(token)
    tile = tile_within(handout.task.project, josm.ground_shown(handout), z, x, y)
    return HttpResponse(tile, "image/png", headers=TILE)


@login_not_required
@require_safe
def feed(request: HttpRequest, token: str) -> HttpResponse:
    """MapWithAI adds parameters of its own, which are passed over."""
    project = project_at(token)
    try:
        bbox = BoxField().run_validation(request.GET["bbox"]) if "bbox" in request.GET else None
    except ValidationError as error:
        raise HubError(" ".join(map(str, error.detail))) from None
    return HttpResponse(osm_xml(lacking(project, bbox)), CONTENT_TYPE, headers=FOR_ANY_SITE | FRESH)


@login_not_required
@require_safe
def overlay(request: HttpRequest, token: str) -> HttpResponse:
    features = ((None, shape, tags) for shape, tags in lacking(project_at(token)))
    return HttpResponse(collection_text(features), "application/geo+json", headers=FOR_ANY_SITE | FRESH)


@login_not_required
@require_safe
def feed_tile(request: HttpRequest, token: str, z: int, x: int, y: int) -> HttpResponse:
    project = project_at(token)
    return HttpResponse(tile_within(project, project.area, z, x, y), "image/png", headers=TILE)
