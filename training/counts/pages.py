import shapely
from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from hub.imagery.tiles import map_config
from hub.jobs.queue import jobs_of
from hub.pages.access import organisers_only
from hub.pages.forms import bind, errors_on
from labeling.pages.forms import AreaForm
from training.access import outlining_project_for
from training.counts import jobs
from training.counts.asking import ask, ask_with_uploads


class QuestionForm(AreaForm):
    points_file = forms.FileField(
        label=_("Points to check the count against"),
        required=False,
        help_text=_(
            "One for each structure: a table with coordinates, "
            "GeoJSON, KML, KMZ, GeoPackage, a zipped Shapefile or GeoParquet."
        ),
    )


def counts(request: HttpRequest, slug: str) -> HttpResponse:
    project, form = outlining_project_for(request, slug), bind(QuestionForm, request)
    answer = None if form.is_bound else ask(project)
    if form.is_valid():
        with errors_on(form):
            answer = ask_with_uploads(project, **form.cleaned_data)
    if answer and form.is_bound and form.cleaned_data["area_file"]:
        # The map then shows the ground that was counted, and the next question starts from it.
        form = QuestionForm({"area": shapely.to_geojson(answer.area)}, label_suffix="")
    context = {
        "project": project,
        "form": form,
        "answer": answer,
        "job": jobs_of(project, jobs.count).first(),
        "map": {"imagery": map_config(project), "input": "id_area"},
    }
    return render(request, "counts/counts.html", context)


@require_POST
@organisers_only
def refresh(request: HttpRequest, slug: str) -> HttpResponse:
    jobs.queue_count(outlining_project_for(request, slug))
    return redirect("counts", slug)
