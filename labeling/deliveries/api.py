from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, validated
from hub.geo.serializers import PolygonField
from hub.imagery.api import SourceSerializer
from hub.imagery.models import Imagery, stack_of
from hub.jobs.api import JobSerializer, accepted
from hub.projects.lifecycle import project_for
from labeling.deliveries.asking import ask, drop_request
from labeling.deliveries.jobs import queue_delivery
from labeling.deliveries.models import ImageryRequest
from labeling.tasks.areas import received_area


class ImageryRequestSerializer(serializers.ModelSerializer):
    area = PolygonField(required=False, help_text="Default: the ground that lacks usable imagery.")
    deliveries = serializers.SlugRelatedField[Imagery](slug_field="key", many=True, read_only=True)

    class Meta:
        model = ImageryRequest
        fields = ["id", "area", "area_km2", "date", "provider", "note", "deliveries", "created_at"]
        read_only_fields = ["area_km2"]


class DeliverySerializer(SourceSerializer):
    area = PolygonField(required=False, help_text="Ground to add to the project. Default: the request's.")
    request = serializers.IntegerField(required=False, min_value=1, max_value=2**31)


class ShownImagerySerializer(serializers.ModelSerializer):
    class Meta:
        model = Imagery
        fields = ["key", "licence", "credit", "date", "date_is_assumed", "metres_per_pixel", "bands"]


class Requests(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(responses=ImageryRequestSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        asked = project_for(request, slug).imagery_requests.prefetch_related("deliveries")
        return Response(ImageryRequestSerializer(asked, many=True).data)

    @extend_schema(request=ImageryRequestSerializer, responses={201: ImageryRequestSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Note that imagery of an area has been asked for."""
        project, given = project_for(request, slug), validated(ImageryRequestSerializer, request)
        area = received_area(project, given.pop("area", None), None, [])
        return Response(ImageryRequestSerializer(ask(project, area=area, **given)).data, status=201)


class RequestDetail(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str, number: int) -> Response:
        drop_request(get_object_or_404(project_for(request, slug).imagery_requests, pk=number))
        return Response(status=204)


class Deliveries(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(responses=ShownImagerySerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The imagery that people map on, newest first."""
        return Response(ShownImagerySerializer(stack_of(project_for(request, slug)), many=True).data)

    @extend_schema(request=DeliverySerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Add imagery. It makes tasks on new ground, and reopens those marked as bad imagery."""
        return accepted(queue_delivery(project_for(request, slug), **validated(DeliverySerializer, request)))
