"""A running project's settings and imports."""

from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from hub.api import user_of
from hub.footprints.jobs import queue_footprints, queue_overpass
from hub.imagery.describing import describe_imagery
from hub.imagery.jobs import queue_imagery
from hub.imagery.models import Imagery, imagery_of
from hub.imagery.tiles import map_config
from hub.pages.access import organisers_only, reach_notice
from hub.pages.forms import bind, errors_on
from hub.projects.examples import add_example
from hub.projects.lifecycle import change_project, project_for, require_area, require_tasks
from labeling.jobs import queue_labels
from labeling.pages import sources
from labeling.pages.forms import (
    AnswersForm,
    AreaForm,
    ExampleForm,
    FootprintsForm,
    LabelsForm,
    SettingsForm,
    facts_form,
)
from labeling.tasks.areas import prioritise
from labeling.tasks.models import Submission
from labeling.tasks.unmatched import has_unmatched


@organisers_only
def manage(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    require_tasks(project)
    before = imagery_of(project, Imagery.Role.BEFORE)
    earlier = before and facts_form(request, before)
    settings = bind(SettingsForm, request, prefix="settings", instance=project_for(request, slug))
    footprints = bind(FootprintsForm, request, prefix="footprints")
    labels = bind(AnswersForm if project.is_table else LabelsForm, request, prefix="labels")
    example = bind(ExampleForm, request, prefix="example")
    if example.is_valid():
        with errors_on(example):
            given = example.cleaned_data
            add_example(project, given["picture"], given["caption"], is_right=not given["is_wrong"])
            return redirect(f"{request.path}#examples")
    if settings.is_valid():
        change_project(project, user_of(request), **settings.cleaned_data)
        messages.success(request, _("The settings are saved."))
        return redirect(project)
    if earlier and earlier.is_valid():
        with errors_on(earlier):
            describe_imagery(project, role=Imagery.Role.BEFORE, **earlier.cleaned_data)
            messages.success(request, _("The imagery's details are saved."))
            return redirect(project)
    if footprints.is_valid():
        with errors_on(footprints):
            return redirect(queue_footprints(project, **footprints.cleaned_data))
    if labels.is_valid():
        with errors_on(labels):
            return redirect(queue_labels(project, **labels.cleaned_data))
    context = {
        "project": project,
        "settings": settings,
        "imagery": not project.is_table,
        "earlier": earlier,
        "has_work": Submission.objects.filter(task__project=project).exists(),
        "footprints": footprints,
        "labels": labels,
        "has_unmatched": has_unmatched(project),
        "example": example,
    }
    return render(request, "labeling/manage.html", context)


@organisers_only
def earlier_imagery(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    require_area(project)
    queue = partial(queue_imagery, project, Imagery.Role.BEFORE)
    job, context = sources.choose(request, sources.Aim(project, queue, project.area, asks_place=False))
    return redirect(job) if job else render(request, "labeling/earlier_imagery.html", context)


@require_POST
@organisers_only
def fetch_osm(request: HttpRequest, slug: str) -> HttpResponse:
    return redirect(queue_overpass(project_for(request, slug)))


@require_POST
@organisers_only
def open_up(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    change_project(project, user_of(request), is_open=True)
    address = request.build_absolute_uri(project.get_absolute_url())
    opened = _("Volunteers can now sign up and map at %(address)s") % {"address": address}
    messages.success(request, f"{opened} {reach_notice(request)}")
    return redirect(project)


@organisers_only
def priority(request: HttpRequest, slug: str) -> HttpResponse:
    project, form = project_for(request, slug), bind(AreaForm, request)
    require_area(project)
    if form.is_valid():
        with errors_on(form):
            messages.success(request, " ".join(prioritise(project, **form.cleaned_data)))
            return redirect(project)
    context = {
        "project": project,
        "form": form,
        "first": project.tasks.filter(priority__gte=1).count(),
        "map": {"imagery": map_config(project), "input": "id_area"},
    }
    return render(request, "labeling/priority.html", context)
