from typing import Any
from uuid import UUID

import shapely
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, refusal, validated
from hub.geo.plane import MAX_LATITUDE
from hub.geo.serializers import PolygonField
from labeling.api.leases import own_lease
from labeling.api.serializers import SuggestionSerializer
from labeling.tasks.answers import MOST_LABELS
from training.access import outlining_project_for
from training.tracing.answering import Question, trace_anywhere, trace_in_task

MOST_CLICKS = 8


class ClickSerializer(serializers.Serializer):
    at = serializers.ListField(
        child=serializers.FloatField(), min_length=2, max_length=2, help_text="Longitude and latitude."
    )
    inside = serializers.BooleanField(default=True, help_text="False takes the part there away.")

    def validate_at(self, at: list[float]) -> shapely.Point:
        if not (abs(at[0]) <= 180 and abs(at[1]) <= MAX_LATITUDE):
            raise serializers.ValidationError(_("Give longitude and latitude, in that order."))
        return shapely.Point(at)


class ClicksSerializer(serializers.Serializer):
    clicks = serializers.ListField(
        child=ClickSerializer(),
        max_length=MOST_CLICKS,
        error_messages={
            "max_length": gettext_lazy("An outline takes {max_length} clicks at most. Drag its corners.")
        },
    )
    avoid = serializers.ListField(
        child=PolygonField(), max_length=MOST_LABELS, default=list, help_text="Shapes to keep clear of."
    )
    class_name = serializers.CharField(default="", max_length=40, help_text="Default: the recipe's first.")


class TracedSerializer(serializers.Serializer):
    outlines = SuggestionSerializer(many=True, help_text="Best first.")


RESPONSES: dict[int, Any] = {
    200: TracedSerializer,
    409: refusal("getting_ready: ask again in a moment. Or tracing_unavailable, with the cause."),
}


def _question(request: Request) -> Question:
    data = validated(ClicksSerializer, request)
    clicks = [(click["at"], click["inside"]) for click in data["clicks"]]
    return Question(clicks, data["avoid"], data["class_name"])


class TraceInTask(APIView):
    @extend_schema(request=ClicksSerializer, responses=RESPONSES)
    def post(self, request: Request, lease_id: UUID) -> Response:
        """Outline the object under the clicks. With no clicks, get the task ready. Never on a blind task."""
        outlines = trace_in_task(own_lease(request, lease_id), _question(request))
        return Response(TracedSerializer({"outlines": outlines}).data)


class TraceAnywhere(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request=ClicksSerializer, responses=RESPONSES)
    def post(self, request: Request, slug: str) -> Response:
        """Try tracing at any point of the imagery. No outline is stored. Organisers only."""
        outlines = trace_anywhere(outlining_project_for(request, slug), _question(request))
        return Response(TracedSerializer({"outlines": outlines}).data)
