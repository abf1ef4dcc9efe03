from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, validated
from hub.footprints.jobs import queue_footprints
from hub.jobs.api import JobSerializer, accepted
from hub.projects.lifecycle import project_for


class FootprintsUploadSerializer(serializers.Serializer):
    file = serializers.FileField(help_text=".osm.pbf, .osm, or a vector file such as GeoJSON.")


class FootprintsUpload(APIView):
    permission_classes = [OrganisersOnly]
    parser_classes = [MultiPartParser]

    @extend_schema(request=FootprintsUploadSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Import footprints. Importing again updates them, and never duplicates."""
        upload = validated(FootprintsUploadSerializer, request)
        return accepted(queue_footprints(project_for(request, slug), **upload))
