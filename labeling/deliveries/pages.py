"""The organiser's page of a project's imagery, with what has been asked for and what has come."""

from functools import partial

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from hub.geo.geojson import collection_text
from hub.geo.plane import area_km2
from hub.imagery.describing import describe_imagery
from hub.imagery.models import stack_of
from hub.pages.access import organisers_only
from hub.pages.forms import bind, errors_on
from hub.projects.lifecycle import project_for, require_ground
from labeling.deliveries.asking import ask, drop_request, lacking, spoilt_tasks
from labeling.deliveries.jobs import queue_delivery
from labeling.pages import sources
from labeling.pages.forms import PlaceForm, date_field, facts_form, picker_config
from labeling.tasks.areas import received_area


class RequestForm(PlaceForm):
    date = date_field(_("To be captured on"), required=True)
    provider = forms.CharField(label=_("Who was asked"), required=False, max_length=200)
    note = forms.CharField(label=_("Note"), required=False, max_length=500)


@organisers_only
def overview(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    require_ground(project)
    layers = [(layer, facts_form(request, layer)) for layer in stack_of(project).defer("coverage").reverse()]
    for layer, form in layers:
        if form.is_valid():
            with errors_on(form):
                describe_imagery(project, key=layer.key, **form.cleaned_data)
                messages.success(request, gettext("The imagery's details are saved."))
                return redirect("imagery", slug)
    missing = lacking(project)
    context = {
        "project": project,
        "layers": layers,
        "requests": project.imagery_requests.defer("area").prefetch_related("deliveries"),
        "spoilt": spoilt_tasks(project).count(),
        "lacking_km2": area_km2(missing) if missing else 0,
    }
    return render(request, "deliveries/overview.html", context)


@organisers_only
def add(request: HttpRequest, slug: str, number: int | None = None) -> HttpResponse:
    project = project_for(request, slug)
    require_ground(project)
    asked = None if number is None else get_object_or_404(project.imagery_requests, pk=number)
    usual = asked.area if asked else lacking(project) or None
    aim = sources.Aim(project, partial(queue_delivery, project, number), usual, asks_place=not asked)
    job, context = sources.choose(request, aim)
    return redirect(job) if job else render(request, "deliveries/add.html", context | {"asked": asked})


@organisers_only
def new_request(request: HttpRequest, slug: str) -> HttpResponse:
    project, form = project_for(request, slug), bind(RequestForm, request)
    require_ground(project)
    if form.is_valid():
        with errors_on(form):
            given, remarks = form.cleaned_data, [gettext("The request is noted.")]
            place = received_area(project, given["area"], given["area_file"], remarks)
            ask(project, given["date"], place, given["provider"], given["note"])
            messages.success(request, " ".join(remarks))
            return redirect("imagery", slug)
    context = {"project": project, "form": form, "picker": picker_config(project), "lacks": lacking(project)}
    return render(request, "deliveries/request.html", context)


@organisers_only
def area(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    """To send to whoever flies or tasks the satellite."""
    asked = get_object_or_404(project_for(request, slug).imagery_requests, pk=number)
    text = collection_text([(asked.pk, asked.area, {"date": asked.date.isoformat()})])
    headers = {"Content-Disposition": f'attachment; filename="{slug}-request-{number}.geojson"'}
    return HttpResponse(text, "application/geo+json", headers=headers)


@require_POST
@organisers_only
def remove(request: HttpRequest, slug: str, number: int) -> HttpResponse:
    drop_request(get_object_or_404(project_for(request, slug).imagery_requests, pk=number))
    return redirect("imagery", slug)
