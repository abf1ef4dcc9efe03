from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, OrganiserWrites, user_of, validated
from hub.jobs.api import JobSerializer, accepted
from training.access import learning_project_for
from training.champions import pin
from training.jobs import ask_for_training, ask_to_borrow, ask_to_evaluate
from training.models import Model, champion_of
from training.reports.overview import overview


class ModelSerializer(serializers.ModelSerializer):
    class Meta:
        model = Model
        fields = [
            *(
                "id",
                "version",
                "is_champion",
                "pinned",
                "won",
                "gain",
                "deep",
                "is_borrowed",
                "ancestry",
                "basis",
                "metric",
                "metrics",
                "cutoff",
            ),
            *("label_count", "seconds", "created_at"),
        ]


class TrainSerializer(serializers.Serializer):
    deep = serializers.BooleanField(default=False, help_text="Tune the encoder too.")
    at = serializers.TimeField(required=False, help_text="Wait until the hub's clock next shows this time.")


class ChampionSerializer(serializers.Serializer):
    version = serializers.IntegerField(
        min_value=1, max_value=2**31 - 1, allow_null=True, help_text="Null unpins."
    )


class BorrowSerializer(serializers.Serializer):
    source = serializers.SlugField(help_text="A base model's name, or another project's slug.")  # type: ignore[assignment]


class EventSerializer(serializers.Serializer):
    event = serializers.SlugField(help_text="Another project that has the same grades.")


class OverviewSerializer(serializers.Serializer):
    champion = serializers.IntegerField(allow_null=True, help_text="Its version.")
    report = serializers.DictField(allow_null=True, help_text="Null until the champion has been examined.")
    findings = serializers.ListField(child=serializers.DictField())
    suggestions = serializers.DictField()


class Models(APIView):
    permission_classes = [OrganiserWrites]

    @extend_schema(responses=ModelSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """Every model of the project, oldest first: the learning curve."""
        models = learning_project_for(request, slug).trained.defer("submission_ids", "report")
        return Response(ModelSerializer(models, many=True).data)

    @extend_schema(request=TrainSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Train now, without waiting for more work. Organisers only."""
        return accepted(
            ask_for_training(learning_project_for(request, slug), **validated(TrainSerializer, request))
        )


class Champion(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request=ChampionSerializer, responses={204: None})
    def put(self, request: Request, slug: str) -> Response:
        """Pin a version as champion, which also rolls back to it, or unpin."""
        pin(learning_project_for(request, slug), **validated(ChampionSerializer, request))
        return Response(status=204)


class Borrow(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request=BorrowSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Start from a model trained elsewhere. It has to win on this project's validation ground."""
        return accepted(
            ask_to_borrow(learning_project_for(request, slug), **validated(BorrowSerializer, request))
        )


class Trials(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(responses={200: dict})
    def get(self, request: Request, slug: str) -> Response:
        """The champion's scores on other events, by their projects' slugs."""
        champion = champion_of(learning_project_for(request, slug))
        return Response(champion.trials if champion else {})

    @extend_schema(request=EventSerializer, responses={202: JobSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Score a champion of grades on another event."""
        return accepted(
            ask_to_evaluate(learning_project_for(request, slug), **validated(EventSerializer, request))
        )


class Report(APIView):
    @extend_schema(responses=OverviewSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """How good the champion is, where it errs, what to do about it, and how its suggestions fared."""
        return Response(overview(learning_project_for(request, slug), user_of(request)))
