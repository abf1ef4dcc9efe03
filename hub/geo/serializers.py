"""Geometry in the API."""

import json
from typing import Any

import shapely
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from hub.errors import HubError
from hub.geo.geojson import geometry_json, parse_geometry, parse_polygon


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
        return geometry_json(value)

    def to_internal_value(self, data: Any) -> shapely.Geometry:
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
