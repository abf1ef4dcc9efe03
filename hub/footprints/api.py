from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, OrganiserWrites, validated
from hub.footprints.jobs import queue_footprints, queue_overpass
from hub.footprints.offset import set_offset
from hub.jobs.api import JobSerializer, accepted
from hub.projects.lifecycle import project_for
from hub.uploads.serializers import UploadField


class FootprintsUploadSerializer(serializers.Serializer):
    file = UploadField(help_text=".osm.pbf, .osm, or a vector file such as GeoJSON.")
    whole = serializers.BooleanField(
        default=False, help_text="It has all that OpenStreetMap has in the area, so remove what it lacks."
    )


class FootprintsUpload(APIView):
    permission_classes = [OrganisersOnly]
    parser_classes = [MultiPartParser]

    @extend_schema(request=FootprintsUploadSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Import footprints. Importing again updates them, and never duplicates."""
        upload = validated(FootprintsUploadSerializer, request)
        return accepted(queue_footprints(project_for(request, slug), **upload))


class FootprintsFromOsm(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request=None, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Ask Overpass for the project's area. Asking again updates, and removes what was deleted."""
        return accepted(queue_overpass(project_for(request, slug)))


class OffsetSerializer(serializers.Serializer):
    east = serializers.FloatField(help_text="Metres. West is negative.")
    north = serializers.FloatField(help_text="Metres. South is negative.")


class Offset(APIView):
    permission_classes = [OrganiserWrites]

    @extend_schema(responses=OffsetSerializer)
    def get(self, request: Request, slug: str) -> Response:
        project = project_for(request, slug)
        return Response({"east": project.offset_east, "north": project.offset_north})

    @extend_schema(request=OffsetSerializer, responses=OffsetSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Move every footprint this far from where its source has it, to fit the imagery."""
        offset = validated(OffsetSerializer, request)
        set_offset(project_for(request, slug), **offset)
        return Response(offset)
