"""The explorer shows the model's grades on blind ground, so all of it is for organisers alone."""

from dataclasses import asdict
from typing import Any

import numpy as np
import shapely
from django import forms
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.http import urlencode
from django.utils.translation import gettext_lazy as _
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_GET, require_POST

from hub.errors import HubError
from hub.geo.geojson import collection_text
from hub.imagery.models import Imagery
from hub.imagery.tiles import is_tile, map_config
from hub.pages.access import organisers_only
from hub.pages.forms import bind, errors_on, queried
from hub.projects.lifecycle import project_for
from hub.projects.models import Project
from hub.recipes.wording import for_reader
from training.explorer import shades, tiles, wording
from training.explorer.districts import districts_of, forget_districts, keep_districts
from training.explorer.picking import footprint_at
from training.explorer.scores import scores_of
from training.explorer.sketch import framed, sketch_of
from training.explorer.survey import DEFAULT_THRESHOLD, Survey, survey_of
from training.explorer.terms import terms_of
from training.explorer.totals import Row, Totals, project_totals

MOST_SHOWN, MOST_PRINTED = 100, 1000
COMPACT = {"separators": (",", ":")}


class DistrictsForm(forms.Form):
    file = forms.FileField(
        label=_("Districts"),
        help_text=_(
            "Polygons with a column of names: "
            "GeoJSON, KML, KMZ, GeoPackage, a zipped Shapefile or GeoParquet."
        ),
    )


class ZonesQuery(forms.Form):
    grid = forms.IntegerField(required=False)
    column = forms.CharField(required=False, strip=False)


class ViewQuery(forms.Form):
    threshold = forms.IntegerField(required=False, min_value=0, max_value=100)
    source = forms.ChoiceField(required=False, choices={"people": "", "model": ""})

    def clean_threshold(self) -> int:
        given = self.cleaned_data["threshold"]
        return DEFAULT_THRESHOLD if given is None else given


class PlaceQuery(forms.Form):
    x = forms.FloatField()
    y = forms.FloatField()
    reach = forms.FloatField(min_value=0)


@gzip_page
@organisers_only
def explorer(request: HttpRequest, slug: str) -> HttpResponse:
    project, form, problem = project_for(request, slug), bind(DistrictsForm, request), ""
    if form.is_valid():
        with errors_on(form):
            keep_districts(project, form.cleaned_data["file"])
            return redirect(reverse("explorer", args=[slug]) + "#totals")
    try:
        totals = project_totals(project, **queried(ZonesQuery, request))
    except HubError as error:
        totals, problem = project_totals(project), str(error)
    survey, zones = totals.survey, totals.zones
    query = urlencode({"grid": zones.metres} if zones.metres else {"column": zones.column})
    context: dict[str, Any] = _context(project, totals, MOST_SHOWN) | {
        "form": form,
        "problem": problem,
        "districts": districts_of(project),
        "query": query,
        "threshold": queried(ViewQuery, request)["threshold"],
        "legend": shades.legend(survey),
        "bin_legend": shades.zone_legend(survey),
    }
    context["map"] = {**_map_config(project, survey, query), "credit": context["terms"].credit}
    return render(request, "explorer/explorer.html", context)


@gzip_page
@require_GET
@organisers_only
def printable(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    totals = project_totals(project, **queried(ZonesQuery, request))
    context = _context(project, totals, MOST_PRINTED) | {
        "sketch": sketch_of(totals),
        "now": timezone.localtime(),
        "layers": project.layers.order_by("role"),
    }
    return render(request, "explorer/print.html", context)


@require_POST
@organisers_only
def remove_districts(request: HttpRequest, slug: str) -> HttpResponse:
    forget_districts(project_for(request, slug))
    return redirect(reverse("explorer", args=[slug]) + "#totals")


@gzip_page
@require_GET
@organisers_only
def tile(request: HttpRequest, slug: str, z: int, x: int, y: int) -> HttpResponse:
    survey = survey_of(project_for(request, slug))
    if not is_tile(z, x, y):
        raise Http404
    content = tiles.tile(survey, z, x, y, **queried(ViewQuery, request))
    # The page puts the survey's version in the address.
    return JsonResponse(
        content, json_dumps_params=COMPACT, headers={"Cache-Control": "private, max-age=3600"}
    )


@gzip_page
@require_GET
@organisers_only
def zone_shapes(request: HttpRequest, slug: str) -> HttpResponse:
    """Those in the page's table, in its order and in the plane."""
    totals = project_totals(project_for(request, slug), **queried(ZonesQuery, request))
    rows = [row for row in totals.rows[:MOST_SHOWN] if row.shape]
    shapes = framed(totals, rows)[0]
    shapes = shapely.transform(shapely.simplify(shapes, shapely.length(shapes) / 10_000), np.round)
    features = [(None, shape, {"name": row.name}) for row, shape in zip(rows, shapes, strict=True)]
    return HttpResponse(collection_text(features), "application/json")


@require_GET
@organisers_only
def footprint(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    return JsonResponse({"found": footprint_at(project, survey_of(project), **queried(PlaceQuery, request))})


def _context(project: Project, totals: Totals, most: int) -> dict[str, Any]:
    survey, headings = totals.survey, wording.headings(totals.survey)
    scores, recipe = scores_of(survey), for_reader(survey.recipe)

    def line(row: Row) -> dict[str, Any]:
        return {
            "row": row,
            "title": wording.row_title(row),
            "share": "" if row.severe_share is None else wording.percent(row.severe_share),
            "figures": [wording.figure_texts(survey, row.figures[key]) for key in headings],
        }

    rows = [row for place, row in enumerate(totals.rows) if place < most or row.kind == "outside"]
    return {
        "project": project,
        "recipe": recipe,
        "survey": survey,
        "terms": terms_of(project),
        "zones": totals.zones,
        "zones_title": wording.zones_title(totals.zones),
        "severe": wording.severe_title(survey) if survey.has_severe else "",
        "quote": wording.quote(totals),
        "cautions": wording.cautions(totals),
        "zone_notes": wording.zone_notes(totals.zones),
        "explanation": wording.explanation(totals),
        "headings": headings.values(),
        "lines": [line(row) for row in [totals.whole, *rows]],
        "has_intervals": any(row.footing == "estimated" for row in [totals.whole, *rows]),
        "left_out": len(totals.rows) - len(rows),
        "scores": scores,
        "confusion": scores
        and scores.confusion
        and list(zip(recipe["classes"], scores.confusion, strict=True)),
        "mean_error": scores and scores.mean_error is not None and shades.amount(survey, scores.mean_error),
    }


def _map_config(project: Project, survey: Survey, query: str) -> dict[str, Any]:
    scores = scores_of(survey)
    first_tile = reverse("explorer-tile", args=[project.slug, 0, 0, 0])
    return {
        "imagery": map_config(project),
        "before": map_config(project, Imagery.Role.BEFORE),
        "extent": survey.layout.extent,
        "tiles": first_tile.replace("/0/0/0.", "/{z}/{x}/{y}.") + f"?v={survey.version}",
        "outlineZoom": tiles.outline_zoom(survey.layout),
        "zonesUrl": f"{reverse('explorer-zones', args=[project.slug])}?{query}",
        "footprintUrl": reverse("explorer-footprint", args=[project.slug]),
        "colours": [each.colour for each in shades.legend(survey)],
        "shareColours": shades.SHARE_RAMP if survey.has_severe else None,
        "curve": scores and scores.curve and asdict(scores.curve),
    }
