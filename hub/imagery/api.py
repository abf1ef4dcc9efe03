import shapely
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpResponse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.accounts.models import User
from hub.api import OrganisersOnly, user_of, validated
from hub.geo.polygons import repaired
from hub.geo.serializers import GeometryField, PolygonField
from hub.imagery import tiles
from hub.imagery.describing import choose_bands, describe_imagery
from hub.imagery.jobs import queue_imagery
from hub.imagery.models import Imagery
from hub.imagery.search import search
from hub.jobs.api import JobSerializer, accepted
from hub.prepared import prepared
from hub.projects.lifecycle import project_for
from hub.projects.models import admits, sees_all
from hub.uploads.serializers import UploadField

ROLES = [Imagery.Role.CURRENT.value, Imagery.Role.BEFORE.value]


class ImageryFactsSerializer(serializers.Serializer):
    licence = serializers.CharField(required=False, allow_blank=True, max_length=100, help_text="SPDX.")
    credit = serializers.CharField(required=False, allow_blank=True, max_length=300)
    date = serializers.DateField(required=False)
    bands = serializers.ListField(
        child=serializers.IntegerField(), required=False, max_length=3, help_text="One or three to show."
    )


class SourceSerializer(ImageryFactsSerializer):
    files = serializers.ListField(child=UploadField(), required=False)
    urls = serializers.ListField(
        child=serializers.CharField(max_length=4000),
        required=False,
        help_text="Of COGs, STAC items, or XYZ or TMS tiles.",
    )
    area = PolygonField(required=False, help_text="Of remote imagery, only this is copied.")
    crs = serializers.CharField(required=False, max_length=20, help_text="For a world file with no .prj.")

    def validate_area(self, area: shapely.Geometry) -> shapely.Geometry:
        return repaired(area)


class ImageryUploadSerializer(SourceSerializer):
    role = serializers.ChoiceField(ROLES, required=False, help_text="Default: current.")


class ImageryChangeSerializer(ImageryFactsSerializer):
    role = serializers.ChoiceField(ROLES, default=Imagery.Role.CURRENT)
    key = serializers.CharField(required=False, max_length=48, help_text="A delivery's, in place of a role.")


class ImagerySearchSerializer(serializers.Serializer):
    area = PolygonField()
    catalog = serializers.CharField(required=False, max_length=2000, help_text="Default: OpenAerialMap.")
    since = serializers.DateField(required=False)
    until = serializers.DateField(required=False)


class SceneSerializer(serializers.Serializer):
    title = serializers.CharField()
    url = serializers.CharField(help_text="Give it in `urls` to import the scene.")
    date = serializers.DateField(allow_null=True)
    licence = serializers.CharField()
    credit = serializers.CharField()
    metres = serializers.FloatField(allow_null=True, help_text="Across a pixel.")
    share = serializers.FloatField(help_text="How much of the area it covers.")
    footprint = GeometryField()


class ImagerySearch(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request=ImagerySearchSerializer, responses=SceneSerializer(many=True))
    def post(self, request: Request) -> Response:
        """Find imagery of an area in OpenAerialMap or another STAC API, newest first."""
        given = validated(ImagerySearchSerializer, request)
        return Response(SceneSerializer(search(repaired(given.pop("area")), **given), many=True).data)


class ProjectImagery(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request=ImageryUploadSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Give a new project its imagery or, once it has tasks, earlier imagery of the same ground."""
        return accepted(
            queue_imagery(project_for(request, slug), **validated(ImageryUploadSerializer, request))
        )

    @extend_schema(request=ImageryChangeSerializer, responses={204: None})
    def patch(self, request: Request, slug: str) -> Response:
        """Correct the imagery's licence, credit or date or, until work has begun, choose its bands."""
        project, given = project_for(request, slug), validated(ImageryChangeSerializer, request)
        with transaction.atomic():
            bands = given.pop("bands", None)
            describe_imagery(project, **given)
            if bands:
                choose_bands(project, bands, given["role"], given.get("key", ""))
        return Response(status=204)


@prepared
def visible_layers(slug: str, key: str, user: User, *, is_team: bool) -> QuerySet[Imagery, int]:
    found = Imagery.objects.filter(key=key, project__slug=slug).values_list("pk", flat=True)
    return found if is_team else found.filter(admits(user, "project__"))


def tile_response(key: str, zoom: int, x: int, y: int) -> HttpResponse:
    body = tiles.tile(key, zoom, x, y)
    headers = {"Cache-Control": "private, max-age=604800, immutable", "Content-Length": str(len(body))}
    return HttpResponse(body, tiles.media_type(body), headers=headers)


class Tile(APIView):
    @extend_schema(responses={(200, "image/jpeg"): bytes, (200, "image/webp"): bytes})
    def get(self, request: Request, slug: str, key: str, z: int, x: int, y: int) -> HttpResponse:
        """A 256 px Web Mercator tile. The project's `imagery.tiles` is the template of this address."""
        user = user_of(request)
        if not tiles.is_tile(z, x, y) or not visible_layers(slug, key, user, is_team=sees_all(user)):
            raise Http404
        return tile_response(key, z, x, y)
