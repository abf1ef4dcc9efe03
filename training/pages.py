"""The model page, and what an organiser does on it."""

from django import forms
from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST

from hub.api import user_of
from hub.imagery.layer import layer_of
from hub.imagery.tiles import map_config
from hub.jobs.queue import jobs_of
from hub.pages.access import organisers_only
from hub.pages.forms import cleaned
from hub.projects.lifecycle import require_tasks
from training import jobs
from training.access import learning_project_for
from training.champions import pin
from training.reports.overview import overview
from training.reports.pictures import picture
from training.schools import school_of

LISTED_MODELS = 15
MISTAKES = {
    "missed": gettext_lazy("Missed"),
    "false": gettext_lazy("Not there"),
    "merged": gettext_lazy("Neighbours merged"),
    "split": gettext_lazy("Cut into pieces"),
    "loose": gettext_lazy("Poor fit"),
}


class ChampionForm(forms.Form):
    version = forms.IntegerField(required=False, min_value=1, max_value=2**31 - 1)


class BorrowForm(forms.Form):
    source = forms.SlugField()


class EventForm(forms.Form):
    event = forms.SlugField()


class TuneForm(forms.Form):
    at = forms.TimeField(required=False)


def model(request: HttpRequest, slug: str) -> HttpResponse:
    project, user = learning_project_for(request, slug), user_of(request)
    require_tasks(project)
    facts = overview(project, user)
    report = facts["report"] or {}
    features = [
        {
            "type": "Feature",
            "geometry": each["geometry"],
            "properties": {"kind": "false" if each["kind"] == "false" else "label"},
        }
        for each in report.get("mistakes", ())
    ]
    context = {
        **facts,
        "project": project,
        "mistakes": [(MISTAKES[kind], count) for kind, count in report.get("mistake_counts", {}).items()],
        "captions": [MISTAKES[each["kind"]] for each in report.get("pictures", ())],
        "map": features
        and {"imagery": map_config(project), "features": {"type": "FeatureCollection", "features": features}},
        "models": project.trained.defer("submission_ids", "card", "report").order_by(
            "-is_champion", "-version"
        )[:LISTED_MODELS],
        "lenders": school_of(project).lenders(project) if user.is_organiser else [],
        "tuning": jobs_of(project, jobs.tune).first(),
    }
    if project.recipe.learner == "object":
        from training.grades.tables import tables_for

        context |= tables_for(project, user)
    return render(request, "training/model.html", context)


@organisers_only
def mistake(request: HttpRequest, slug: str, version: int, index: int) -> HttpResponse:
    project = learning_project_for(request, slug)
    scenes = (get_object_or_404(project.trained, version=version).report or {}).get("pictures", [])
    if index >= len(scenes):
        raise Http404
    headers = {"Cache-Control": "private, max-age=86400"}
    return HttpResponse(picture(layer_of(project), scenes[index]), "image/webp", headers=headers)


@require_POST
@organisers_only
def train_now(request: HttpRequest, slug: str) -> HttpResponse:
    project = learning_project_for(request, slug)
    jobs.ask_for_training(project)
    return redirect(project)


@require_POST
@organisers_only
def tune(request: HttpRequest, slug: str) -> HttpResponse:
    jobs.ask_for_training(learning_project_for(request, slug), deep=True, **cleaned(TuneForm, request))
    return redirect("model", slug)


@require_POST
@organisers_only
def borrow(request: HttpRequest, slug: str) -> HttpResponse:
    return redirect(jobs.ask_to_borrow(learning_project_for(request, slug), **cleaned(BorrowForm, request)))


@require_POST
@organisers_only
def evaluate(request: HttpRequest, slug: str) -> HttpResponse:
    return redirect(jobs.ask_to_evaluate(learning_project_for(request, slug), **cleaned(EventForm, request)))


@require_POST
@organisers_only
def choose_champion(request: HttpRequest, slug: str) -> HttpResponse:
    version = cleaned(ChampionForm, request)["version"]
    pin(learning_project_for(request, slug), version)
    done = (
        _("Model %(version)s is champion until you unpin it.") % {"version": version}
        if version
        else _("The next better model will take over.")
    )
    messages.success(request, done)
    return redirect("model", slug)
