"""Quality and people's records, and the acts that bear on them."""

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.accounts.models import Role, User
from hub.api import OrganisersOnly, refusal, user_of, validated
from hub.projects.lifecycle import project_for
from labeling.reviews import withdrawal
from labeling.reviews.disputes import dispute
from labeling.reviews.gold import set_gold
from labeling.reviews.quality import quality, records


class ShareSerializer(serializers.Serializer):
    sampled = serializers.IntegerField()
    good = serializers.IntegerField()
    share = serializers.FloatField(allow_null=True)
    low = serializers.FloatField()
    high = serializers.FloatField()


class TrustSerializer(serializers.Serializer):
    checks = serializers.IntegerField()
    mean = serializers.FloatField()
    interval = serializers.ListField(child=serializers.FloatField(), help_text="With 90% belief.")
    is_trusted = serializers.BooleanField()
    is_distrusted = serializers.BooleanField()


class RecordSerializer(serializers.Serializer):
    id = serializers.IntegerField(source="person.pk")
    name = serializers.CharField(source="person.username")
    submissions = serializers.IntegerField()
    reviews = serializers.IntegerField()
    as_mapper = TrustSerializer()
    as_validator = TrustSerializer()
    withdrawal = serializers.IntegerField(source="withdrawal.pk", allow_null=True)


class QualitySerializer(serializers.Serializer):
    of_all_work = ShareSerializer()
    of_unreviewed_work = ShareSerializer()
    tasks_by_level = serializers.DictField(child=serializers.IntegerField())
    agreement = serializers.FloatField(allow_null=True)
    gold_tasks = serializers.IntegerField()
    awaiting_expert = serializers.IntegerField()
    people = RecordSerializer(many=True)


class DisputeSerializer(serializers.Serializer):
    comment = serializers.CharField(max_length=1000)


class GoldSerializer(serializers.Serializer):
    is_gold = serializers.BooleanField()


class WithdrawalSerializer(serializers.Serializer):
    id = serializers.IntegerField(read_only=True)
    person = serializers.PrimaryKeyRelatedField(queryset=User.objects.all())


class ProjectQuality(APIView):
    @extend_schema(responses=QualitySerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Estimates from the random share of reviews, and each person's trust. For experts."""
        project = project_for(request, slug, Role.EXPERT)
        return Response(QualitySerializer({**vars(quality(project)), "people": records(project)}).data)


class Dispute(APIView):
    @extend_schema(request=DisputeSerializer, responses={204: None, 409: refusal("It is too late.")})
    def post(self, request: Request, slug: str, submission_id: int) -> Response:
        """Put the review of one's own submission to an expert."""
        dispute(
            project_for(request, slug),
            submission_id,
            user_of(request),
            **validated(DisputeSerializer, request),
        )
        return Response(status=204)


class Gold(APIView):
    @extend_schema(request=GoldSerializer, responses={204: None, 409: refusal("It is not confirmed.")})
    def put(self, request: Request, slug: str, task_id: int) -> Response:
        """As an expert, have a confirmed task test mappers, or stop that."""
        task = get_object_or_404(project_for(request, slug, Role.EXPERT).tasks, pk=task_id)
        set_gold(task, user_of(request), **validated(GoldSerializer, request))
        return Response(status=204)


class Withdrawals(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request=WithdrawalSerializer, responses={201: WithdrawalSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Take all of one person's work out of the project."""
        project, person = project_for(request, slug), validated(WithdrawalSerializer, request)["person"]
        return Response(
            WithdrawalSerializer(withdrawal.withdraw(project, person, user_of(request))).data, 201
        )


class Undo(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request=None, responses={204: None})
    def post(self, request: Request, slug: str, withdrawal_id: int) -> Response:
        withdrawal.undo(
            get_object_or_404(project_for(request, slug).withdrawals, pk=withdrawal_id), user_of(request)
        )
        return Response(status=204)
