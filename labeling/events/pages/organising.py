"""The list of events, and an event's settings."""

from django.core.paginator import Paginator
from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from hub.pages.access import organisers_only
from hub.pages.forms import bind, errors_on
from labeling.events.forms import EventForm
from labeling.events.models import Event
from labeling.events.organising import save_event


@organisers_only
def events(request: HttpRequest) -> HttpResponse:
    found = Event.objects.annotate(joined=Count("participants")).order_by("-starts_at", "-pk")
    page = Paginator(found, 50).get_page(request.GET.get("page"))
    return render(request, "events/events.html", {"page": page})


@organisers_only
def edit(request: HttpRequest, event_id: int | None = None) -> HttpResponse:
    event = Event() if event_id is None else get_object_or_404(Event, pk=event_id)
    form = bind(EventForm, request, instance=event)
    if form.is_valid():
        with errors_on(form):
            return redirect(save_event(event, **form.cleaned_data))
    return render(request, "events/edit.html", {"form": form, "event_id": event_id})
