from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, refusal, validated
from hub.jobs.api import JobSerializer, accepted
from hub.projects.lifecycle import project_for
from labeling.api.serializers import id_field
from labeling.bridges.jobs import queue_exchange
from labeling.bridges.models import Studio
from labeling.bridges.studio.connecting import connect, disconnect, studio_of
from labeling.bridges.studio.holds import holds_of
from labeling.bridges.studio.sending import MOST_TASKS, USUAL_TASKS


class ConnectSerializer(serializers.Serializer):
    url = serializers.CharField(help_text="Label Studio's address.")
    api_key = serializers.CharField(write_only=True, help_text="An access token of Label Studio's.")
    hub_url = serializers.CharField(help_text="Where Label Studio and its annotators reach this hub.")


class StudioSerializer(serializers.ModelSerializer):
    away = serializers.SerializerMethodField(help_text="Tasks that are waiting for an annotation.")

    class Meta:
        model = Studio
        fields = ["url", "remote_id", "hub_url", "is_backend", "away"]

    def get_away(self, studio: Studio) -> int:
        return holds_of(studio).count()


class SendSerializer(serializers.Serializer):
    count = serializers.IntegerField(min_value=1, max_value=MOST_TASKS, default=USUAL_TASKS)
    tasks = serializers.ListField(
        child=id_field(), max_length=MOST_TASKS, required=False, help_text="Default: the next `count`."
    )


class FetchSerializer(serializers.Serializer):
    take_back = serializers.BooleanField(default=False, help_text="Also free the tasks not begun there.")


class Connection(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(responses={200: StudioSerializer, 409: refusal("It is not connected.")})
    def get(self, request: Request, slug: str) -> Response:
        return Response(StudioSerializer(studio_of(project_for(request, slug))).data)

    @extend_schema(request=ConnectSerializer, responses=StudioSerializer)
    def put(self, request: Request, slug: str) -> Response:
        """Make the project's twin in Label Studio, with the hub as its ML backend."""
        studio = connect(project_for(request, slug), **validated(ConnectSerializer, request))
        return Response(StudioSerializer(studio).data)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Forget the twin and its token, and free the tasks that were sent."""
        disconnect(project_for(request, slug))
        return Response(status=204)


class Send(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request=SendSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Send tasks, with their footprints and suggestions. Nobody on the hub is given them meanwhile."""
        return accepted(queue_exchange(project_for(request, slug), **validated(SendSerializer, request)))


class Fetch(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request=FetchSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Bring new and edited annotations back for review."""
        return accepted(queue_exchange(project_for(request, slug), **validated(FetchSerializer, request)))
