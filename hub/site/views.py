from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.projects.lifecycle import project_for
from hub.site.monitoring.readiness import database_answers
from hub.site.status import status


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    if not database_answers():
        return HttpResponse("The database does not answer.\n", "text/plain", 503)
    return HttpResponse("ok\n", "text/plain")


@login_not_required
@csrf_exempt
def no_such_endpoint(request: HttpRequest, rest: str) -> HttpResponse:
    if rest.endswith("/"):
        detail = _("There is no such endpoint. /api/schema/ lists them.")
    else:
        detail = _("There is no such endpoint. Most end with a slash.")
    return JsonResponse({"detail": detail, "code": "not_found"}, status=404)


class StatusSerializer(serializers.Serializer):
    project = serializers.CharField()
    area_km2 = serializers.FloatField()
    tasks = serializers.IntegerField()
    tasks_by_state = serializers.DictField(child=serializers.IntegerField())
    tasks_by_split = serializers.DictField(child=serializers.IntegerField())
    footprints = serializers.IntegerField()
    labels = serializers.IntegerField()
    models = serializers.IntegerField()
    releases = serializers.IntegerField()
    champion = serializers.DictField(allow_null=True)


class Status(APIView):
    @extend_schema(responses=StatusSerializer)
    def get(self, request: Request, slug: str) -> Response:
        return Response(status(project_for(request, slug)))
