"""What an event came to, for paper and for a spreadsheet."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify

from hub.pages.access import organisers_only
from labeling.events.models import Event
from labeling.events.spreadsheet import as_csv
from labeling.events.standings import standings_of
from labeling.tasks.totals import totals


@organisers_only
def report(request: HttpRequest, event_id: int) -> HttpResponse:
    event = get_object_or_404(Event, pk=event_id)
    projects = event.listed_projects()
    standings = standings_of(event, projects)
    context = {
        "event": event,
        "standings": standings,
        "progress": standings.progress,
        "projects": [(each, standings.progress.in_project(each.pk), totals(each)) for each in projects],
    }
    return render(request, "events/report.html", context)


@organisers_only
def spreadsheet(request: HttpRequest, event_id: int) -> HttpResponse:
    event = get_object_or_404(Event, pk=event_id)
    disposition = content_disposition_header(True, f"{slugify(event.name) or 'event'}.csv")
    content = as_csv(standings_of(event, event.listed_projects()))
    return HttpResponse(content, "text/csv; charset=utf-8", headers={"Content-Disposition": disposition})
