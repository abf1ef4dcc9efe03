"""The page on the room's wall. Those who have joined may open it too."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import reverse

from hub.api import user_of
from hub.imagery.tiles import map_config
from labeling.events.invitation import invitation_to
from labeling.events.models import Event
from labeling.events.standings import recent_standings
from labeling.tables.overview import overview

# As many as fit on a wall.
PEOPLE, TEAMS, ANNOUNCEMENTS = 7, 3, 1


def projector(request: HttpRequest, event_id: int) -> HttpResponse:
    user = user_of(request)
    event = get_object_or_404(Event.objects.visible_to(user), pk=event_id)
    projects = event.listed_projects()
    standings = recent_standings(event, projects)
    named = [each for each in projects if each.slug == request.GET.get("project")]
    project = next(iter(named or projects), None)
    context: dict[str, Any] = {
        "event": event,
        # Renewing the code would be no use if everyone who had joined were shown the new one.
        "invitation": invitation_to(event, request) if user.is_organiser else None,
        "progress": standings.progress,
        "people": [each for each in standings.people[:PEOPLE] if each.points],
        "teams": [each for each in standings.teams[:TEAMS] if each.points],
        "announcements": event.announcements.all()[:ANNOUNCEMENTS],
        "projects": projects,
        "project": project,
    }
    if project and project.is_table:
        context["table"] = overview(project)
    elif project:
        context["map"] = {
            "imagery": map_config(project),
            "tasksUrl": reverse("api-tasks", args=[project.slug]),
            "labelsUrl": reverse("api-labels", args=[project.slug]),
            "taskUrl": reverse("task", args=[project.slug, 0]).removesuffix("0/") + "{id}/",
            "staysFitted": True,
        }
    return render(request, "events/projector.html", context)
