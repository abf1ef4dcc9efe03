"""Geometry in the API."""

import contextlib
import json
import struct
from typing import Any

import shapely
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from hub.errors import HubError
from hub.geo.geojson import geometry_json, parse_geometry, parse_polygon
from hub.geo.plane import MAX_LATITUDE


def _plain_polygon(data: Any) -> shapely.Polygon | None:
    """The shape, quickly, if it is one closed ring on the map. Anything else is for the full parser."""
    with contextlib.suppress(TypeError, KeyError, ValueError):
        (ring,) = data["coordinates"]
        if data["type"] == "Polygon" and len(ring) >= 4 and ring[0] == ring[-1]:
            numbers = [each for x, y in ring if abs(x) <= 360 and abs(y) <= MAX_LATITUDE for each in (x, y)]
            if len(numbers) == 2 * len(ring) and bool not in map(type, numbers):
                return shapely.from_wkb(struct.pack(f"<BIII{len(numbers)}d", 1, 3, 1, len(ring), *numbers))
    return None


@extend_schema_field(
    {
        "type": "object",
        "description": "A GeoJSON geometry in WGS 84.",
        "required": ["type", "coordinates"],
        "properties": {
            "type": {"type": "string", "example": "Polygon"},
            "coordinates": {"type": "array", "items": {}},
        },
    }
)
class GeometryField(serializers.Field):
    parse = staticmethod(parse_geometry)

    def to_representation(self, value: shapely.Geometry) -> dict[str, Any]:
        if type(value) is shapely.Polygon and not shapely.get_num_interior_rings(value):
            # Most shapes are such, and this takes a quarter of the time.
            return {"type": "Polygon", "coordinates": [shapely.get_coordinates(value).tolist()]}
        return geometry_json(value)

    def to_internal_value(self, data: Any) -> shapely.Geometry:
        if (shape := _plain_polygon(data)) is not None:
            return shape
        try:
            return self.parse(data if isinstance(data, str) else json.dumps(data))
        except HubError as error:
            raise serializers.ValidationError(str(error)) from error


class PolygonField(GeometryField):
    parse = staticmethod(parse_polygon)


class BoxField(serializers.CharField):
    """west,south,east,north"""

    def to_internal_value(self, data: Any) -> Any:
        try:
            west, south, east, north = box = tuple(float(edge) for edge in str(data).split(","))
        except ValueError:
            raise serializers.ValidationError(_("Give four numbers: west,south,east,north.")) from None
        if not (-360 <= west <= east <= 360 and -90 <= south <= north <= 90):
            raise serializers.ValidationError(
                _("The edges must be in degrees, west of east and south of north.")
            )
        return box
