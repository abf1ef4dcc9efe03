from django.http import StreamingHttpResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import refusal, user_of, validated
from labeling.volunteers.exporting import export_text
from labeling.volunteers.leaving import delete_account


class Export(APIView):
    @extend_schema(responses=OpenApiTypes.OBJECT)
    def get(self, request: Request) -> StreamingHttpResponse:
        """All of your data: `account`, `records` by table, `feedback`, and `labels` as GeoJSON."""
        headers = {
            "Content-Disposition": 'attachment; filename="trainathon-data.json"',
            "Cache-Control": "private, no-store",
        }
        return StreamingHttpResponse(
            export_text(user_of(request)), content_type="application/json", headers=headers
        )


class DeletionSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="The account's name, to confirm.")


class Delete(APIView):
    @extend_schema(
        request=DeletionSerializer,
        responses={204: None, 400: refusal("The name is wrong, or this is the last organiser.")},
    )
    def post(self, request: Request) -> Response:
        """Delete your account for good. Your labels, submissions and reviews stay, with no author."""
        delete_account(user_of(request), **validated(DeletionSerializer, request))
        return Response(status=204)
