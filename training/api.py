from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganiserWrites, validated
from hub.jobs.api import JobSerializer, accepted
from hub.jobs.queue import enqueue
from hub.projects.lifecycle import project_for
from training import jobs
from training.models import Model


class ModelSerializer(serializers.ModelSerializer):
    class Meta:
        model = Model
        fields = [
            *("id", "version", "is_champion", "won", "deep", "basis", "metrics", "cutoff"),
            *("label_count", "seconds", "created_at"),
        ]


class TrainSerializer(serializers.Serializer):
    deep = serializers.BooleanField(default=False, help_text="Tune the encoder too.")


class Models(APIView):
    permission_classes = [OrganiserWrites]

    @extend_schema(responses=ModelSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Every model of the project, oldest first: the learning curve."""
        models = project_for(request, slug).trained.defer("submission_ids")
        return Response(ModelSerializer(models, many=True).data)

    @extend_schema(request=TrainSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Train now, without waiting for more work. Organisers only."""
        return accepted(
            enqueue(jobs.train, project_for(request, slug), **validated(TrainSerializer, request))
        )
