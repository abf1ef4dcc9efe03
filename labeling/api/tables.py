"""The table of a project that has no imagery."""

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, refusal, validated
from hub.jobs.api import JobSerializer, accepted
from hub.projects.lifecycle import project_for
from labeling.jobs import queue_table
from labeling.tables.exporting import answered_rows


class TableSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="CSV, TSV, Excel, Parquet, or a vector file of polygons.")
    group = serializers.CharField(help_text="Rows that share this column's value stay in one split.")
    id = serializers.CharField(source="key", default="", help_text="Default: `id`, or the rows' numbers.")
    answer = serializers.CharField(default="", help_text="Default: the recipe's column.")
    ignore = serializers.ListField(child=serializers.CharField(), default=list, help_text="Left out.")
    licence = serializers.CharField(default="", max_length=100, help_text="Default: CC-BY-4.0.")
    credit = serializers.CharField(default="", max_length=300)


class ProjectTable(APIView):
    permission_classes = [OrganisersOnly]
    parser_classes = [MultiPartParser]

    @extend_schema(responses={(200, "text/csv"): bytes, 409: refusal("It is not on a table.")})
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The rows that have an accepted answer."""
        name = content_disposition_header(True, f"{slug}-labels.csv") or ""
        sheet = answered_rows(project_for(request, slug))
        return HttpResponse(sheet.csv(), "text/csv; charset=utf-8", headers={"Content-Disposition": name})

    @extend_schema(request=TableSerializer, responses={202: JobSerializer, 409: refusal("It is set up.")})
    def post(self, request: Request, slug: str) -> Response:
        """Set a new project up on a table, in place of imagery and an area."""
        return accepted(queue_table(project_for(request, slug), **validated(TableSerializer, request)))
