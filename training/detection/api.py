from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, validated
from hub.jobs.api import JobSerializer, accepted
from hub.projects.lifecycle import project_for
from training.detection.jobs import ask_to_detect


class DetectSerializer(serializers.Serializer):
    source = serializers.SlugField(help_text="The slug of a project whose model outlines objects.")  # type: ignore[assignment]


class Detect(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request=DetectSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add the footprints that another project's champion finds in this one's earliest imagery."""
        return accepted(ask_to_detect(project_for(request, slug), **validated(DetectSerializer, request)))
