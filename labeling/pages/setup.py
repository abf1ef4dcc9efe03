"""From a name and a raster to open tasks."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from hub.footprints.jobs import queue_footprints
from hub.imagery import jobs
from hub.imagery.tiles import map_config
from hub.jobs.queue import jobs_of
from hub.pages.access import organisers_only
from hub.pages.forms import bind, errors_on
from hub.projects.lifecycle import discard_project, project_for, setting_up
from hub.projects.models import Project
from labeling.pages import table_setup
from labeling.pages.forms import ImageryForm, NewProjectForm, PlanForm
from labeling.tables.uploads import kept_table
from labeling.tasks.areas import make_tasks_from


@organisers_only
def new_project(request: HttpRequest) -> HttpResponse:
    if "table" in request.GET:
        return table_setup.new_project(request)
    form, imagery = bind(NewProjectForm, request), bind(ImageryForm, request)
    if all([form.is_valid(), imagery.is_valid()]):
        with errors_on(imagery), setting_up(**form.cleaned_data) as project:
            jobs.queue_imagery(project, **imagery.cleaned_data)
            return redirect("set-up-project", project.slug)
    return render(request, "labeling/new_project.html", {"form": form, "imagery": imagery})


@organisers_only
def resume(request: HttpRequest, slug: str) -> HttpResponse:
    """Whichever step the project has reached."""
    project = project_for(request, slug)
    if project.has_tasks:
        return redirect(project)
    if kept_table(project):
        return table_setup.columns(request, project)
    return _area(request, project) if project.layers.exists() else _imagery(request, project)


def _imagery(request: HttpRequest, project: Project) -> HttpResponse:
    form = bind(ImageryForm, request)
    if form.is_valid():
        with errors_on(form):
            jobs.queue_imagery(project, **form.cleaned_data)
            return redirect("set-up-project", project.slug)
    context = {"project": project, "form": form, "job": jobs_of(project, jobs.imagery).first()}
    return render(request, "labeling/set_up_imagery.html", context)


def _area(request: HttpRequest, project: Project) -> HttpResponse:
    form = bind(PlanForm, request)
    if form.is_valid():
        with errors_on(form):
            footprints = form.cleaned_data.pop("footprints")
            messages.success(request, " ".join(make_tasks_from(project, **form.cleaned_data)))
            if footprints:
                queue_footprints(project, footprints)
            return redirect(project)
    context = {"project": project, "form": form, "map": {"imagery": map_config(project), "input": "id_area"}}
    return render(request, "labeling/set_up_area.html", context)


@require_POST
@organisers_only
def discard(request: HttpRequest, slug: str) -> HttpResponse:
    discard_project(project_for(request, slug))
    return redirect("home")
