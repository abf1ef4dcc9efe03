"""Questions from mappers, and their answers."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.accounts.models import Role
from hub.api import refusal, user_of, validated
from hub.projects.lifecycle import project_for
from labeling.api.leases import own_lease
from labeling.api.serializers import AnswerSerializer, AskSerializer, QuestionSerializer
from labeling.reviews import questions


class Ask(APIView):
    @extend_schema(request=AskSerializer, responses={201: QuestionSerializer})
    def post(self, request: Request, lease_id: UUID) -> Response:
        """Ask the validators about this task, and go on working."""
        asked = questions.ask(own_lease(request, lease_id), **validated(AskSerializer, request))
        return Response(QuestionSerializer(asked).data, 201)


class Unanswered(APIView):
    @extend_schema(responses=QuestionSerializer(many=True))
    def get(self, request: Request, slug: str) -> Response:
        """The questions that wait for a validator, oldest first."""
        waiting = questions.questions_in(project_for(request, slug)).filter(answered_at=None)
        return Response(QuestionSerializer(waiting, many=True).data)


class GiveAnswer(APIView):
    @extend_schema(request=AnswerSerializer, responses={200: QuestionSerializer, 409: refusal("Answered.")})
    def post(self, request: Request, slug: str, question_id: int) -> Response:
        question = get_object_or_404(
            questions.questions_in(project_for(request, slug, Role.VALIDATOR)), pk=question_id
        )
        questions.answer(question, user_of(request), **validated(AnswerSerializer, request))
        return Response(QuestionSerializer(question).data)
