"""What an organiser tells the room."""

from django.db.models import QuerySet

from hub.accounts.models import User
from hub.prepared import now, prepared
from hub.projects.models import Project
from hub.validation import save_valid
from labeling.events.models import Announcement, Event

SHOWN = 3


def announce(event: Event, text: str) -> Announcement:
    return save_valid(Announcement(event=event, text=" ".join(text.split())))


@prepared
def for_mapper(user: User, project: Project) -> QuerySet[Announcement]:
    """The latest, newest first, of the running events on this project that this person has joined."""
    running = Announcement.objects.filter(event__starts_at__lte=now(), event__ends_at__gt=now())
    return running.filter(event__projects=project, event__participants__user=user)[:SHOWN]
