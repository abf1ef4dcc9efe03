from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganiserWrites, refusal, validated
from hub.jobs.api import JobSerializer, accepted
from hub.projects.lifecycle import project_for
from stac_export.jobs import ask_to_publish
from stac_export.models import Release


class ReleaseSerializer(serializers.ModelSerializer):
    id = serializers.CharField(source="name")
    public = serializers.BooleanField(source="is_public")
    page = serializers.CharField(source="get_absolute_url")
    collections: serializers.Field = serializers.SlugRelatedField("name", many=True, read_only=True)

    class Meta:
        model = Release
        fields = [
            "id",
            "version",
            "public",
            "title",
            "page",
            "collections",
            "summary",
            "notes",
            "size",
            "created_at",
        ]


class PublishSerializer(serializers.Serializer):
    public = serializers.BooleanField(
        default=False, help_text="Anyone who can reach the hub may download it, with no key."
    )


class Releases(APIView):
    permission_classes = [OrganiserWrites]

    @extend_schema(responses=ReleaseSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The project's releases that you may read, newest first."""
        releases = Release.objects.visible_to(request.user).filter(project=project_for(request, slug))
        return Response(ReleaseSerializer(releases.prefetch_related("collections"), many=True).data)

    @extend_schema(
        request=PublishSerializer, responses={202: JobSerializer, 409: refusal("No work is accepted yet.")}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Publish a release. Organisers only."""
        return accepted(ask_to_publish(project_for(request, slug), **validated(PublishSerializer, request)))
