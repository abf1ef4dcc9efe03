from django.http import Http404, HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, user_of, validated
from hub.imagery import tiles
from hub.imagery.importing import describe_imagery
from hub.imagery.jobs import queue_imagery
from hub.imagery.models import Imagery
from hub.jobs.api import JobSerializer, accepted
from hub.projects.lifecycle import project_for
from hub.projects.models import Project
from hub.uploads.serializers import UploadField


class ImageryFactsSerializer(serializers.Serializer):
    licence = serializers.CharField(required=False, allow_blank=True, max_length=100, help_text="SPDX.")
    credit = serializers.CharField(required=False, allow_blank=True, max_length=300)
    date = serializers.DateField(required=False)
    role = serializers.ChoiceField(Imagery.Role.choices, required=False, help_text="Default: current.")


class ImageryUploadSerializer(ImageryFactsSerializer):
    files = serializers.ListField(child=UploadField(), min_length=1)


class ProjectImagery(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request={"multipart/form-data": ImageryUploadSerializer}, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Give a new project its imagery or, once it has tasks, earlier imagery of the same ground."""
        return accepted(
            queue_imagery(project_for(request, slug), **validated(ImageryUploadSerializer, request))
        )

    @extend_schema(request=ImageryFactsSerializer, responses={204: None})
    def patch(self, request: Request, slug: str) -> Response:
        """Correct the imagery's licence, credit or date."""
        describe_imagery(project_for(request, slug), **validated(ImageryFactsSerializer, request))
        return Response(status=204)


class Tile(APIView):
    @extend_schema(responses={(200, "image/webp"): bytes})
    def get(self, request: Request, slug: str, key: str, z: int, x: int, y: int) -> HttpResponse:
        """A 256 px Web Mercator tile. The project's `imagery.tiles` is the template of this address."""
        visible = Project.objects.visible_to(user_of(request)).filter(slug=slug, layers__key=key)
        if not tiles.is_tile(z, x, y) or not visible.exists():
            raise Http404
        headers = {"Cache-Control": "private, max-age=604800, immutable"}
        return HttpResponse(tiles.tile(key, z, x, y), "image/webp", headers=headers)
