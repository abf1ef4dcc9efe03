"""A running project's settings and imports."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from hub.footprints.jobs import queue_footprints
from hub.pages.access import organisers_only
from hub.pages.forms import bind
from hub.projects.lifecycle import change_project, project_for
from labeling.jobs import queue_labels
from labeling.pages.forms import FootprintsForm, LabelsForm, SettingsForm


@organisers_only
def manage(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    settings = bind(SettingsForm, request, prefix="settings", instance=project_for(request, slug))
    footprints = bind(FootprintsForm, request, prefix="footprints")
    labels = bind(LabelsForm, request, prefix="labels")
    if settings.is_valid():
        change_project(project, **settings.cleaned_data)
        messages.success(request, "The settings are saved.")
        return redirect(project)
    if footprints.is_valid():
        return redirect(queue_footprints(project, **footprints.cleaned_data))
    if labels.is_valid():
        return redirect(queue_labels(project, **labels.cleaned_data))
    context = {"project": project, "settings": settings, "footprints": footprints, "labels": labels}
    return render(request, "labeling/manage.html", context)


@require_POST
@organisers_only
def open_up(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    change_project(project, is_open=True)
    messages.success(
        request,
        f"Volunteers can now sign up and map at {request.build_absolute_uri(project.get_absolute_url())}",
    )
    return redirect(project)
