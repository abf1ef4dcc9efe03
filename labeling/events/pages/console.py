"""The organiser's console, and its buttons."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from hub.accounts.models import Role
from hub.api import user_of
from hub.pages.access import organisers_only
from hub.pages.forms import bind, cleaned
from labeling.events import announcements, organising, work
from labeling.events.forms import AnnouncementForm, RoleForm
from labeling.events.invitation import invitation_to
from labeling.events.models import Event
from labeling.events.progress import Progress
from labeling.events.staffing import Crew, desks_of
from labeling.events.troubles import troubles_in


@organisers_only
def console(request: HttpRequest, event_id: int) -> HttpResponse:
    event = get_object_or_404(Event, pk=event_id)
    crew = Crew(event, event.listed_projects())
    context = {
        "event": event,
        "invitation": invitation_to(event, request),
        "joined": event.participants.count(),
        "progress": Progress(event, work.accepted_pieces(event, crew.projects)),
        "troubles": troubles_in(event, crew),
        "ready": crew.ready_to_validate(),
        "desks": desks_of(crew),
        "announcements": event.announcements.all()[: announcements.SHOWN],
    }
    return render(request, "events/console.html", context)


@organisers_only
def roles(request: HttpRequest, event_id: int) -> HttpResponse:
    event = get_object_or_404(Event, pk=event_id)
    form = bind(RoleForm, request, event=event)
    if form.is_valid():
        organising.give_roles(by=user_of(request), **form.cleaned_data)
        given = {"person": form.cleaned_data["person"], "role": Role(form.cleaned_data["role"]).label.lower()}
        messages.success(request, _("%(person)s is now: %(role)s.") % given)
        return redirect(event)
    return render(request, "events/roles.html", {"event": event, "form": form})


@require_POST
@organisers_only
def announce(request: HttpRequest, event_id: int) -> HttpResponse:
    event = get_object_or_404(Event, pk=event_id)
    announcements.announce(event, **cleaned(AnnouncementForm, request))
    return redirect(event)


@require_POST
@organisers_only
def remove_announcement(request: HttpRequest, event_id: int, announcement_id: int) -> HttpResponse:
    event = get_object_or_404(Event, pk=event_id)
    event.announcements.filter(pk=announcement_id).delete()
    return redirect(event)


@require_POST
@organisers_only
def renew_code(request: HttpRequest, event_id: int) -> HttpResponse:
    event = get_object_or_404(Event, pk=event_id)
    organising.renew_code(event)
    messages.success(request, _("The old code no longer works. Those who have joined stay."))
    return redirect(event)
