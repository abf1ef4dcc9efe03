"""Reading a search's parameters, from a query string or a JSON body."""

import json
import math
import re
from datetime import UTC, datetime
from typing import Any

import numpy as np
import shapely
from django.http import QueryDict
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema_field
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from stac_export.serving.selection import Selection, path_of
from stac_export.serving.sorting import COLUMNS, Key

DEFAULT_LIMIT = 100
MOST_ITEMS = 1000
MOST_IDS = 1000
MOST_FIELDS = 200
LONGEST_NAME = 300
MOST_CORNERS = 10_000
MOST_REPAIRED = 100  # corners; the time to undo a tangle grows with their square
RFC_3339 = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)", re.ASCII)
LISTS = ("bbox", "ids", "collections")


class BoxField(serializers.ListField):
    child = serializers.FloatField()

    def to_internal_value(self, data: Any) -> shapely.Geometry:
        numbers = super().to_internal_value(data)
        if len(numbers) not in (4, 6) or not all(map(math.isfinite, numbers)):
            raise ValidationError(_("Give west, south, east and north: four numbers, or six with heights."))
        (west, south), (east, north) = numbers[:2], numbers[len(numbers) // 2 :][:2]
        if south > north:
            raise ValidationError(_("Its south is north of its north."))
        if max(abs(south), abs(north)) > 90 or max(abs(west), abs(east)) > 360:
            raise ValidationError(_("Coordinates must be longitude and latitude, in that order."))
        spans = [(west, east)] if west <= east else [(west, max(west, 180)), (min(east, -180), east)]
        # A hull, because a box with no width or height is a line or a point.
        return shapely.union_all([shapely.box(w, south, e, north).convex_hull for w, e in spans])


@extend_schema_field(dict)
class GeometryField(serializers.Field):
    def to_internal_value(self, data: Any) -> shapely.Geometry:
        try:
            shape = shapely.force_2d(
                shapely.from_geojson(data if isinstance(data, str) else json.dumps(data))
            )
        except (shapely.errors.ShapelyError, ValueError):
            raise ValidationError(_("This is not a GeoJSON geometry.")) from None
        if shape.is_empty or not np.all(np.abs(shapely.get_coordinates(shape)) <= (360, 90)):
            raise ValidationError(_("It needs coordinates, as longitude and latitude in that order."))
        corners = shapely.get_num_coordinates(shape)
        if corners > MOST_CORNERS:
            raise ValidationError(
                _("It has more than %(count)s corners. Simplify it.") % {"count": MOST_CORNERS}
            )
        if corners > MOST_REPAIRED and not shape.is_valid:
            raise ValidationError(
                _("It is not a valid geometry: %(reason)s.") % {"reason": shapely.is_valid_reason(shape)}
            )
        return shapely.make_valid(shape)


@extend_schema_field(str)
class IntervalField(serializers.Field):
    def to_internal_value(self, data: Any) -> tuple[datetime | None, datetime | None]:
        ends = [self._moment(each) for each in str(data).split("/")]
        start, end = ends[0], ends[-1]
        if len(ends) > 2 or not (start or end):
            raise ValidationError(_("Give one time, or start/end with at most one of them open."))
        if start and end and start > end:
            raise ValidationError(_("It ends before it starts."))
        return start, end

    def _moment(self, text: str) -> datetime | None:
        if text in ("", ".."):
            return None
        problem = ValidationError(_("Write times as RFC 3339 does, such as 2024-05-01T00:00:00Z."))
        if not RFC_3339.fullmatch(text.upper()):
            raise problem
        try:
            return datetime.fromisoformat(text.upper()).astimezone(UTC)
        except (ValueError, OverflowError):
            raise problem from None


class SortKeySerializer(serializers.Serializer):
    field = serializers.CharField(max_length=LONGEST_NAME)
    direction = serializers.ChoiceField(["asc", "desc"], default="asc")

    def validate(self, given: dict[str, str]) -> Key:
        field = ".".join(path_of(given["field"]))
        if field not in COLUMNS:
            raise ValidationError(
                _("Items cannot be sorted by %(name)s. They can be by: %(known)s.")
                % {"name": given["field"], "known": ", ".join(COLUMNS)}
            )
        return Key(field, given["direction"] == "desc")


class NamesField(serializers.ListField):
    child = serializers.CharField(max_length=LONGEST_NAME)

    def to_internal_value(self, data: Any) -> list[str]:
        # Some clients send a lone name with no list around it.
        return super().to_internal_value([data] if isinstance(data, str) else data)


class SelectionSerializer(serializers.Serializer):
    include = NamesField(required=False, allow_null=True, max_length=MOST_FIELDS)
    exclude = NamesField(required=False, allow_null=True, max_length=MOST_FIELDS)

    def validate(self, given: dict[str, list[str] | None]) -> Selection:
        exclude = given.get("exclude") or []
        from_everything = exclude and "include" not in given
        return Selection.of(None if from_everything else given.get("include") or [], exclude)


class ItemsQuerySerializer(serializers.Serializer):
    bbox = BoxField(required=False, allow_null=True)
    datetime = IntervalField(required=False, allow_null=True)
    limit = serializers.IntegerField(
        min_value=1, default=DEFAULT_LIMIT, help_text=f"A page never has more than {MOST_ITEMS}."
    )
    sortby = serializers.ListField(
        child=SortKeySerializer(), required=False, allow_null=True, max_length=MOST_FIELDS
    )
    fields = SelectionSerializer(required=False)  # type: ignore[assignment]
    token = serializers.CharField(
        required=False, max_length=LONGEST_NAME, help_text="From the last page's `next` link."
    )

    def validate_limit(self, limit: int) -> int:
        return min(limit, MOST_ITEMS)


class SearchSerializer(ItemsQuerySerializer):
    intersects = GeometryField(required=False, allow_null=True)
    ids = NamesField(required=False, allow_null=True, max_length=MOST_IDS)
    collections = NamesField(required=False, allow_null=True)

    def validate(self, query: dict[str, Any]) -> dict[str, Any]:
        if query.get("bbox") and query.get("intersects"):
            raise ValidationError(_("Give bbox or intersects, not both."))
        return query


def query_parameters(serializer: type[ItemsQuerySerializer]) -> list[Any]:
    """For the API's description, as two of them are written otherwise than in a body."""
    return [
        serializer,
        OpenApiParameter(
            "sortby", description=f"Some of {', '.join(COLUMNS)}. A `-` before one reverses it."
        ),
        OpenApiParameter(
            "fields", description="The fields to send or, with a `-` before them, to leave out."
        ),
    ]


def from_query_string(serializer: type[ItemsQuerySerializer], parameters: QueryDict) -> dict[str, Any]:
    given: dict[str, Any] = {name: str(value) for name, value in parameters.items() if value}
    for name in given.keys() & LISTS:
        given[name] = given[name].split(",")
    if "sortby" in given:
        given["sortby"] = [
            {"field": name, "direction": "desc" if minus else "asc"}
            for name, minus in _signed(given["sortby"])
        ]
    if "fields" in parameters:
        names = _signed(given.get("fields", ""))
        given["fields"] = {
            "include": [name for name, minus in names if not minus],
            "exclude": [name for name, minus in names if minus],
        }
    parsed = serializer(data=given)
    parsed.is_valid(raise_exception=True)
    return parsed.validated_data


def _signed(text: str) -> list[tuple[str, bool]]:
    """Each name, and whether it has a minus. A plus that was not escaped arrives as a space."""
    names = [name for each in text.split(",") if (name := each.strip())]
    return [(name[1:] if name[0] in "+-" else name, name[0] == "-") for name in names]
