"""The organiser's page for Label Studio."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.debug import sensitive_post_parameters

from hub.pages.access import organisers_only, room_url
from hub.pages.forms import bind, errors_on
from hub.projects.lifecycle import project_for
from labeling.bridges.jobs import queue_exchange
from labeling.bridges.links import root_url
from labeling.bridges.models import Receipt, Studio
from labeling.bridges.studio.connecting import connect, disconnect, require_suitable
from labeling.bridges.studio.holds import holds_of
from labeling.bridges.studio.sending import MOST_TASKS, USUAL_TASKS


class ConnectForm(forms.Form):
    url = forms.CharField(label=_("Label Studio's address"), max_length=200)
    api_key = forms.CharField(
        label=_("Access token"),
        widget=forms.PasswordInput({"autocomplete": "off"}),
        help_text=_("From Account & Settings in Label Studio. The hub keeps it, and never shows it."),
    )
    hub_url = forms.CharField(
        label=_("This hub's address"),
        max_length=200,
        help_text=_("Label Studio and its annotators' browsers must be able to reach it."),
    )


class SendForm(forms.Form):
    count = forms.IntegerField(
        label=_("Tasks to send"), min_value=1, max_value=MOST_TASKS, initial=USUAL_TASKS
    )


@sensitive_post_parameters()
@organisers_only
def label_studio(request: HttpRequest, slug: str) -> HttpResponse:
    project = project_for(request, slug)
    studio = Studio.objects.filter(project=project).first()
    if studio is None:
        require_suitable(project)
    here = room_url(request) or root_url(request)
    known = {"url": studio.url, "hub_url": studio.hub_url} if studio else {"hub_url": here}
    connection = bind(ConnectForm, request, prefix="connection", initial=known)
    sending = bind(SendForm, request, prefix="sending")
    if connection.is_valid():
        with errors_on(connection):
            connect(project, **connection.cleaned_data)
            return redirect(request.path)
    if sending.is_valid():
        return redirect(queue_exchange(project, **sending.cleaned_data))
    if "fetch" in request.POST or "take_back" in request.POST:
        return redirect(queue_exchange(project, take_back="take_back" in request.POST))
    if "disconnect" in request.POST:
        disconnect(project)
        messages.success(request, _("Label Studio is disconnected, and its tasks are free again."))
        return redirect(request.path)
    context = {
        "project": project,
        "studio": studio,
        "connection": connection,
        "sending": sending,
        "away": studio and holds_of(studio).count(),
        "received": studio and Receipt.objects.filter(handout__studio=studio).count(),
    }
    return render(request, "bridges/studio.html", context)
