"""Imagery for JOSM and Rapid: PNG, which JOSM reads without a plugin, and only of the ground in question."""

import io
import math

import numpy as np
import shapely
from django.http import Http404
from django.urls import reverse
from PIL import Image

from hub.geo.plane import tile_bounds, to_plane
from hub.imagery.layer import layer_of
from hub.imagery.tiles import SIDE, is_tile
from hub.projects.models import Project


def template_of(route: str, token: str) -> str:
    return reverse(route, args=[token, 0, 0, 0]).replace("/0/0/0.png", "/{zoom}/{x}/{y}.png")


def tile_within(project: Project, ground: shapely.Geometry, zoom: int, x: int, y: int) -> bytes:
    """Transparent outside the ground's bounds, so that a link to one task shows no more of the project."""
    if not is_tile(zoom, x, y):
        raise Http404
    west, _south, east, north = bounds = tile_bounds(zoom, x, y)
    left, bottom, right, top = to_plane(ground).bounds
    pixel = (east - west) / SIDE
    rows, columns = (
        slice(max(0, math.ceil(start / pixel)), max(0, math.floor(end / pixel)))
        for start, end in [(north - top, north - bottom), (left - west, right - west)]
    )
    picture = np.zeros((4, SIDE, SIDE), np.uint8)
    if picture[:, rows, columns].size:
        picture[:, rows, columns] = layer_of(project).render(bounds, SIDE, SIDE)[:, rows, columns]
    buffer = io.BytesIO()
    Image.fromarray(picture.transpose(1, 2, 0)).save(buffer, "PNG", compress_level=1)
    return buffer.getvalue()
