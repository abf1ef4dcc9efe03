from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, OrganiserWrites, refusal, user_of, validated
from hub.jobs.api import JobSerializer, accepted
from hub.projects.lifecycle import project_for
from stac_export.jobs import ask_to_publish
from stac_export.models import Release, Schedule
from stac_export.schedules import set_schedule
from stac_export.withdrawing import restore, withdraw


class ReleaseSerializer(serializers.ModelSerializer):
    id = serializers.CharField(source="name")
    public = serializers.BooleanField(source="is_public")
    page = serializers.CharField(source="get_absolute_url")
    collections: serializers.Field = serializers.SlugRelatedField("name", many=True, read_only=True)

    withdrawn = serializers.CharField(source="withdrawal.reason", allow_null=True, help_text="Why, if it is.")

    class Meta:
        model = Release
        fields = [
            "id",
            "version",
            "public",
            "withdrawn",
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
    predictions = serializers.BooleanField(default=False, help_text="Add the model's own outlines.")


class ScheduleSerializer(PublishSerializer):
    every = serializers.ChoiceField(Schedule.Period.values, allow_null=True, help_text="Null for never.")
    due_at = serializers.DateTimeField(read_only=True, allow_null=True)


class ReleaseWithdrawalSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=500, default="", allow_blank=True)


class Releases(APIView):
    permission_classes = [OrganiserWrites]

    @extend_schema(responses=ReleaseSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The project's releases that you may read, newest first."""
        releases = Release.objects.listed_for(request.user).filter(project=project_for(request, slug))
        return Response(ReleaseSerializer(releases.prefetch_related("collections"), many=True).data)

    @extend_schema(
        request=PublishSerializer, responses={202: JobSerializer, 409: refusal("No work is accepted yet.")}
    )
    def post(self, request: Request, slug: str) -> Response:
        """Publish a release. Organisers only."""
        project = project_for(request, slug)
        return accepted(ask_to_publish(project, user_of(request), **validated(PublishSerializer, request)))


class Scheduling(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(responses=ScheduleSerializer)
    def get(self, request: Request, slug: str) -> Response:
        found = Schedule.objects.filter(project=project_for(request, slug)).first()
        return Response(ScheduleSerializer(found or {"every": None}).data)

    @extend_schema(request=ScheduleSerializer, responses=ScheduleSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Have a release made at an interval, whenever there is something new."""
        set_schedule(
            project_for(request, slug), by=user_of(request), **validated(ScheduleSerializer, request)
        )
        return self.get(request, slug)


class Withdrawing(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request=ReleaseWithdrawalSerializer, responses={204: None})
    def put(self, request: Request, name: str) -> Response:
        """Stop serving a release."""
        release = get_object_or_404(Release.objects.published(), name=name)
        withdraw(release, by=user_of(request), **validated(ReleaseWithdrawalSerializer, request))
        return Response(status=204)

    @extend_schema(responses={204: None, 409: refusal("Its project is sensitive.")})
    def delete(self, request: Request, name: str) -> Response:
        """Serve it again."""
        restore(get_object_or_404(Release.objects.published(), name=name), user_of(request))
        return Response(status=204)
