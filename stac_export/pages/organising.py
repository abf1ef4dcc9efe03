"""What an organiser does with releases: publishing, scheduling and withdrawing."""

from django import forms
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from hub.api import user_of
from hub.pages.access import organisers_only
from hub.pages.forms import cleaned
from hub.projects.lifecycle import project_for
from stac_export import withdrawing
from stac_export.jobs import ask_to_publish
from stac_export.models import Release, Schedule
from stac_export.schedules import set_schedule


class PublishForm(forms.Form):
    public = forms.BooleanField(required=False)
    predictions = forms.BooleanField(required=False)
    every = forms.ChoiceField(choices=Schedule.Period.choices, required=False)


class WithdrawForm(forms.Form):
    reason = forms.CharField(max_length=500, required=False)


@require_POST
@organisers_only
def publish(request: HttpRequest, slug: str) -> HttpResponse:
    project, order = project_for(request, slug), cleaned(PublishForm, request)
    every = order.pop("every")
    ask_to_publish(project, user_of(request), **order)
    if every:
        set_schedule(project, every, by=user_of(request), **order)
    return redirect(f"{project.get_absolute_url()}#releases")


@require_POST
@organisers_only
def stop_schedule(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    set_schedule(project, None, by=user_of(request))
    return redirect(f"{project.get_absolute_url()}#releases")


@require_POST
@organisers_only
def withdraw(request: HttpRequest, name: str) -> HttpResponse:
    release = get_object_or_404(Release.objects.published(), name=name)
    if "restore" in request.POST:
        withdrawing.restore(release, user_of(request))
    else:
        withdrawing.withdraw(release, by=user_of(request), **cleaned(WithdrawForm, request))
    return redirect(release)
