"""From a name to open tasks, in steps: the project, its imagery, its area."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from hub.errors import HubError
from hub.footprints.jobs import queue_footprints, queue_overpass
from hub.imagery import jobs
from hub.imagery.describing import choose_bands
from hub.imagery.importing import discard_imagery
from hub.imagery.models import Imagery, imagery_of
from hub.jobs.queue import jobs_of
from hub.pages.access import organisers_only
from hub.pages.forms import bind, errors_on
from hub.projects.lifecycle import discard_project, project_for, setting_up
from hub.projects.models import Project
from labeling.pages import drafts, sources, table_setup
from labeling.pages.area_summary import summary
from labeling.pages.forms import BandsForm, NewProjectForm, PlanForm, picker_config
from labeling.tables.uploads import kept_table
from labeling.tasks.areas import make_tasks_from, received_area
from labeling.tasks.preview import outline_json, preview


@organisers_only
def new_project(request: HttpRequest) -> HttpResponse:
    if "table" in request.GET:
        return table_setup.new_project(request)
    form = bind(NewProjectForm, request)
    if form.is_valid():
        with errors_on(form), setting_up(**form.cleaned_data) as project:
            return redirect("set-up-project", project.slug)
    return render(request, "labeling/new_project.html", {"form": form, "step": "project"})


@organisers_only
def resume(request: HttpRequest, slug: str) -> HttpResponse:
    """Whichever step the project has reached."""
    project = project_for(request, slug)
    if project.has_tasks:
        return redirect(project)
    if kept_table(project):
        return table_setup.columns(request, project)
    imagery = imagery_of(project)
    return _area(request, project, imagery) if imagery else _imagery(request, project)


def _imagery(request: HttpRequest, project: Project) -> HttpResponse:
    job = jobs_of(project, jobs.imagery).first()
    context: dict[str, Any] = {"project": project, "job": job, "step": "imagery"}
    if not (job and job.is_active):
        begun, choices = sources.choose(request, sources.Aim(project, partial(jobs.queue_imagery, project)))
        if begun:
            return redirect("set-up-project", project.slug)
        context |= choices
    return render(request, "labeling/set_up_imagery.html", context)


def _area(request: HttpRequest, project: Project, imagery: Imagery) -> HttpResponse:
    # A form of the step before may come from another tab, and must not make the tasks.
    if request.method == "POST" and not {"make", "show-bands"} & set(request.POST):
        return redirect("set-up-project", project.slug)
    form = bind(PlanForm, request, initial=drafts.recall(request, project))
    bands = bind(BandsForm, request, imagery=imagery) if len(imagery.bands) > 3 else None
    if bands and bands.is_valid() and bands.has_changed():
        with errors_on(bands):
            choose_bands(project, list(bands.cleaned_data.values()))
    if "make" in request.POST and form.is_valid() and (bands is None or bands.is_valid()):
        with errors_on(form):
            _finish(request, project, **form.cleaned_data)
            return redirect(project)
    context = {
        "project": project,
        "step": "area",
        "form": form,
        "bands": bands,
        "imagery": imagery,
        "job": jobs_of(project, jobs.imagery).first(),
        "picker": picker_config(project),
    }
    return render(request, "labeling/set_up_area.html", context)


def _finish(request: HttpRequest, project: Project, footprints: Any, from_osm: bool, **areas: Any) -> None:
    messages.success(request, " ".join(make_tasks_from(project, **areas)))
    try:
        if footprints:
            queue_footprints(project, footprints)
        if from_osm:
            queue_overpass(project)
    except HubError as error:  # The tasks are made, so there is no form to go back to.
        messages.error(request, str(error))


@require_POST
@organisers_only
def preview_area(request: HttpRequest, slug: str) -> HttpResponse:
    """What a form's area looks like and, at the step that makes tasks, what it would come to."""
    project, form = project_for(request, slug), bind(PlanForm, request)
    remarks: list[str] = []
    area = planned = None
    if form.is_valid():
        with errors_on(form):
            given = form.cleaned_data
            area = received_area(project, given["area"], given["area_file"], remarks)
            if imagery_of(project) and not project.has_tasks:
                test_area = received_area(project, None, given["test_area_file"], remarks)
                planned = preview(project, area, test_area)
    problems = [problem for each in form.errors.values() for problem in each]
    shapes = {
        "area": outline_json(area) if area and not problems else None,
        "plan": planned and planned.for_map(),
    }
    return JsonResponse(summary(project.recipe, area, planned, remarks, problems) | shapes)


@require_POST
@organisers_only
def other_imagery(request: HttpRequest, slug: str) -> HttpResponse:
    discard_imagery(project_for(request, slug))
    return redirect("set-up-project", slug)


@require_POST
@organisers_only
def discard(request: HttpRequest, slug: str) -> HttpResponse:
    discard_project(project_for(request, slug))
    return redirect("home")
