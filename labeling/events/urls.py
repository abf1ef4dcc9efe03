from django.urls import path

from labeling.events import api
from labeling.events.pages import console, joining, organising, projector, report

urlpatterns = [
    path("join/", joining.join, name="join"),
    path("join/<str:code>/", joining.join, name="join"),
    path("events/", organising.events, name="events"),
    path("events/new/", organising.edit, name="new-event"),
    path("events/<int:event_id>/", console.console, name="event"),
    path("events/<int:event_id>/edit/", organising.edit, name="edit-event"),
    path("events/<int:event_id>/code/", console.renew_code, name="renew-code"),
    path("events/<int:event_id>/roles/", console.roles, name="event-roles"),
    path("events/<int:event_id>/announcements/", console.announce, name="announce"),
    path(
        "events/<int:event_id>/announcements/<int:announcement_id>/remove/",
        console.remove_announcement,
        name="remove-announcement",
    ),
    path("events/<int:event_id>/projector/", projector.projector, name="projector"),
    path("events/<int:event_id>/report/", report.report, name="event-report"),
    path("events/<int:event_id>/report.csv", report.spreadsheet, name="event-csv"),
    path("api/events/", api.Events.as_view()),
    path("api/events/<int:event_id>/", api.EventDetail.as_view()),
    path("api/events/<int:event_id>/code/", api.RenewCode.as_view()),
    path("api/events/<int:event_id>/announcements/", api.Announce.as_view()),
    path("api/events/<int:event_id>/standings/", api.EventStandings.as_view()),
]
