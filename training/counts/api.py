from drf_spectacular.utils import extend_schema
from rest_framework.parsers import JSONParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, refusal, validated
from hub.jobs.api import JobSerializer, accepted
from training.access import outlining_project_for
from training.counts.asking import ask, ask_with_uploads
from training.counts.jobs import queue_count
from training.counts.serializers import CountSerializer, QuestionSerializer


class Counts(APIView):
    parser_classes = [JSONParser, MultiPartParser]

    @extend_schema(responses=CountSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Structures and roof area in the whole project, by class, with 95% intervals."""
        return Response(CountSerializer(ask(outlining_project_for(request, slug))).data)

    @extend_schema(
        request=QuestionSerializer,
        responses={200: CountSerializer, 400: refusal("The area or the points cannot be used.")},
    )
    def post(self, request: Request, slug: str) -> Response:
        """Count in a polygon, check a count against points, or both. Nothing is stored."""
        answer = ask_with_uploads(
            outlining_project_for(request, slug), **validated(QuestionSerializer, request)
        )
        return Response(CountSerializer(answer).data)


class Refresh(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(request=None, responses={202: JobSerializer, 409: refusal("There is no model yet.")})
    def post(self, request: Request, slug: str) -> Response:
        """Have the champion count the whole area. Organisers only."""
        return accepted(queue_count(outlining_project_for(request, slug)))
