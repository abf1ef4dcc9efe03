"""A mapper's page for one task in JOSM, and a project's page for OpenStreetMap."""

from typing import Any
from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_POST

from hub.api import user_of
from hub.pages.access import organisers_only
from hub.pages.forms import bind, errors_on
from hub.pages.middleware import POLICY
from hub.projects.lifecycle import project_for
from hub.recipes.wording import for_reader
from labeling.bridges.handouts import has_suggestions
from labeling.bridges.links import root_url
from labeling.bridges.models import Handout
from labeling.bridges.osm import josm, offers, remote
from labeling.bridges.osm.lacking import lacking, withheld
from labeling.bridges.osm.tagging import CLASS, main_key, osm_tags
from labeling.reviews.outcome import outcome_of
from labeling.tasks import leases
from labeling.tasks.models import Submission, Task


class EditedFileForm(forms.Form):
    file = forms.FileField(label=_("The saved .osm file"), widget=forms.FileInput({"accept": ".osm"}))


class OfferForm(forms.Form):
    permission = forms.CharField(
        label=_("Permission to trace the imagery"),
        max_length=offers.LONGEST_PERMISSION,
        required=False,
        help_text=_("Who allows tracing it for OpenStreetMap, and where that is written. Mappers see this."),
    )


def _with_remote_control(request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
    """Only these pages may call JOSM."""
    response = render(request, template, context)
    response["Content-Security-Policy"] = f"{POLICY}; connect-src 'self' {remote.JOSM_URL}"
    return response


@require_POST
def take(request: HttpRequest, slug: str) -> HttpResponse:
    return redirect("josm-task", slug, josm.take(project_for(request, slug), user_of(request)).pk)


def task(request: HttpRequest, slug: str, lease_id: UUID) -> HttpResponse:
    project, form = project_for(request, slug), bind(EditedFileForm, request, prefix="edited")
    handout = get_object_or_404(
        Handout, lease=lease_id, lease__holder=user_of(request), task__project=project
    )
    lease, recipe = handout.lease, project.recipe
    if "give_back" in request.POST:
        leases.give_back(lease)
        return redirect(project)
    if form.is_valid():
        with errors_on(form):
            submission, notes = josm.hand_in(lease, **form.cleaned_data)
            if submission.kind == Submission.Kind.LATE:
                notes.append(
                    str(_("The task had gone to someone else, so this counts only if a validator uses it."))
                )
            messages.success(request, " ".join([str(_("Your work is handed in. Thank you!")), *notes]))
            return redirect(request.path)
    latest = handout.task.latest if handout.task.state == Task.State.RETURNED else None
    key = main_key(recipe)
    context = {
        "project": project,
        "recipe": for_reader(recipe),
        "lease": lease,
        "form": form,
        "opening": josm.opening(handout, root_url(request)) if leases.is_current(lease) else None,
        "review": outcome_of(latest).last_word if latest else None,
        "has_suggestions": has_suggestions(handout),
        "tag": f"{key}={osm_tags(recipe, {}).get(key, recipe.class_names[0])}",
        "class_tags": [f"{CLASS}={name}" for name in recipe.class_names[1:]],
    }
    return _with_remote_control(request, "bridges/josm.html", context)


def openstreetmap(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    offer = offers.offer_of(project)
    context = {
        "project": project,
        "offer": offer,
        "feed": (feed := offers.feed_of(offer, root_url(request))),
        "commands": feed and [feed.map_with_ai],
        "lacking": len(lacking(project)),
        "withheld": withheld(project),
    }
    return _with_remote_control(request, "bridges/osm.html", context)


@organisers_only
def offer(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    offers.require_suitable(project)
    if "withdraw" in request.POST:
        offers.withdraw_offer(project, user_of(request))
        return redirect(request.path)
    standing = offers.standing_offer(project)
    form = bind(OfferForm, request, initial={"permission": standing and standing.permission})
    form.fields["permission"].required = offers.imagery_in(project).licence not in offers.TRACEABLE
    if form.is_valid():
        with errors_on(form):
            offers.make_offer(project, by=user_of(request), **form.cleaned_data)
            return redirect("osm", slug)
    context = {"project": project, "form": form, "offer": standing, "imagery": offers.imagery_in(project)}
    return render(request, "bridges/offer.html", context)
