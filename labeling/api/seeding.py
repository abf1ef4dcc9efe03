"""Grades from the tags that footprints came with."""

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, validated
from hub.geo.serializers import PolygonField
from hub.jobs.api import JobSerializer, accepted
from hub.projects.lifecycle import project_for
from labeling.jobs import queue_seeding
from labeling.tasks.seeding import spellings_in


class SpellingSerializer(serializers.Serializer):
    text = serializers.CharField()
    count = serializers.IntegerField()
    proposed = serializers.CharField(allow_null=True)
    reason = serializers.CharField(help_text="exact, near, earlier (an earlier seeding's choice) or none.")


class SeedSerializer(serializers.Serializer):
    map = serializers.DictField(
        child=serializers.CharField(allow_blank=True),
        default=dict,
        help_text="Spellings with their classes. A blank class skips the spelling.",
    )
    within = PolygonField(required=False)


class Seed(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(responses=SpellingSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Each spelling of the recipe's tag among the footprints, with a proposed class."""
        return Response(SpellingSerializer(spellings_in(project_for(request, slug)), many=True).data)

    @extend_schema(request=SeedSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Store tags as accepted grades. Only exact spellings and aliases apply, unless they are in `map`."""
        project, given = project_for(request, slug), validated(SeedSerializer, request)
        return accepted(queue_seeding(project, given["map"], given.get("within")))
