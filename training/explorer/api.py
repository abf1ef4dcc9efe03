import tempfile
from pathlib import Path
from typing import Any

from django.http import HttpResponse
from django.utils.decorators import method_decorator
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.gzip import gzip_page
from drf_spectacular.utils import extend_schema
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from hub.api import OrganisersOnly, refusal, validated
from hub.errors import Conflict
from hub.projects.lifecycle import project_for
from hub.projects.models import Project
from training.explorer import serializers, wording
from training.explorer.districts import forget_districts, keep_districts
from training.explorer.exports import export, file_name
from training.explorer.scores import scores_of
from training.explorer.survey import survey_of
from training.explorer.terms import terms_of
from training.explorer.totals import project_totals


def _query(serializer: type[serializers.ZonesSerializer], request: Request) -> dict[str, Any]:
    parsed = serializer(data=request.query_params)
    parsed.is_valid(raise_exception=True)
    return parsed.validated_data


def _answer(project: Project, **zones: Any) -> Response:
    totals, terms = project_totals(project, **zones), terms_of(project)
    answer = {
        "quote": wording.quote(totals),
        "notes": [*wording.cautions(totals), *wording.zone_notes(totals.zones), *wording.explanation(totals)],
        "model": totals.survey.model and totals.survey.model.version,
        "grid": totals.zones.metres,
        "column": totals.zones.column,
        "license": terms.licence,
        "credit": terms.credit,
        "notice": terms.notice,
        "whole": totals.whole,
        "rows": totals.rows,
    }
    return Response(serializers.GradeTotalsSerializer(answer).data)


class GradeTotals(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(parameters=[serializers.ZonesSerializer], responses=serializers.GradeTotalsSerializer)
    def get(self, request: Request, slug: str) -> Response:
        """Grades summed by district or grid cell, with 95% intervals. Organisers only."""
        return _answer(project_for(request, slug), **_query(serializers.ZonesSerializer, request))


class Districts(APIView):
    permission_classes = [OrganisersOnly]
    parser_classes = [MultiPartParser]

    @extend_schema(
        request=serializers.DistrictsSerializer,
        responses={200: serializers.GradeTotalsSerializer, 400: refusal("The file cannot be used.")},
    )
    def post(self, request: Request, slug: str) -> Response:
        """Give the project its districts, in place of any that it had, and get their totals."""
        project = project_for(request, slug)
        keep_districts(project, validated(serializers.DistrictsSerializer, request)["file"])
        return _answer(project)

    @extend_schema(responses={204: None})
    def delete(self, request: Request, slug: str) -> Response:
        """Remove the project's districts."""
        forget_districts(project_for(request, slug))
        return Response(status=204)


class GradeScores(APIView):
    permission_classes = [OrganisersOnly]

    @extend_schema(responses={200: serializers.GradeScoresSerializer, 409: refusal("There is no model yet.")})
    def get(self, request: Request, slug: str) -> Response:
        """The champion's confusion matrix, and what each threshold finds. Organisers only."""
        scores = scores_of(survey_of(project_for(request, slug)))
        if scores is None:
            raise Conflict(_("There is no model yet."))
        return Response(serializers.GradeScoresSerializer(scores).data)


@method_decorator(gzip_page, "dispatch")
class Export(APIView):
    permission_classes = [OrganisersOnly]
    ending = ""

    @extend_schema(
        parameters=[serializers.ExportSerializer], responses={(200, "application/octet-stream"): bytes}
    )
    def get(self, request: Request, slug: str) -> HttpResponse:
        """The totals, every footprint with its grade, or in a GeoPackage both. Organisers only."""
        project, query = project_for(request, slug), _query(serializers.ExportSerializer, request)
        threshold, name = query.pop("threshold"), file_name(project, self.ending)
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, name)
            export(
                project, project_totals(project, **query), path, threshold, self.ending == "footprints.csv"
            )
            return HttpResponse(
                path.read_bytes(),
                "text/csv; charset=utf-8" if path.suffix == ".csv" else "application/geopackage+sqlite3",
                headers={"Content-Disposition": content_disposition_header(True, name)},
            )
