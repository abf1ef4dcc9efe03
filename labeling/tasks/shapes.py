"""What a stored label's geometry must be, whatever a client sends."""

import math

import shapely
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.geo.lines import cut_to, is_line, metres_long
from hub.geo.plane import WORLD
from hub.geo.polygons import repaired
from labeling.tasks.models import Task

MOST_CORNERS = 5000
SMALLEST_M2 = 0.05
SHORTEST_METRES = 0.1
DEGREE_METRES = WORLD / 360


def checked(shape: shapely.Geometry | None, task: Task) -> shapely.Geometry:
    """The geometry to store. A refusal's message goes on from "Shape 3 "."""
    if shape is None or shape.is_empty:
        raise HubError(_("has no geometry."))
    if shapely.get_num_coordinates(shape) > MOST_CORNERS:
        raise HubError(_("has more than %(most)s corners.") % {"most": f"{MOST_CORNERS:,}"})
    shape = _line(shape) if task.project.recipe.shape == "line" else _polygon(shape)
    if task.project.recipe.is_cut:
        shape = cut_to(shape, task.geometry)
    if not shape.intersects(task.geometry):
        raise HubError(_("lies outside this task. Delete it: whoever maps that task will draw it."))
    return shape


def _polygon(shape: shapely.Geometry) -> shapely.Geometry:
    if not isinstance(shape, shapely.Polygon | shapely.MultiPolygon):
        raise HubError(_("must be a polygon with at least three corners."))
    if not shape.is_valid:
        raise HubError(_("crosses itself or has no area. Move its corners, or delete it."))
    west, south, east, _north = shape.bounds
    if not isinstance(shape, shapely.Polygon) or not -180 <= west <= east <= min(180, west + 180):
        shape = repaired(shape)
    if shape.area * math.cos(math.radians(south)) * DEGREE_METRES**2 < SMALLEST_M2:
        raise HubError(_("is too small to be anything. Delete it."))
    return shape


def _line(shape: shapely.Geometry) -> shapely.Geometry:
    """A line may cross itself, as a ramp does."""
    if not is_line(shape):
        raise HubError(_("must be a line."))
    if not shape.is_valid or metres_long(shape) < SHORTEST_METRES:
        raise HubError(_("is too small to be anything. Delete it."))
    return shape
