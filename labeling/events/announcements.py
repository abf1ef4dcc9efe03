"""What an organiser tells the room."""

from django.utils import timezone

from hub.accounts.models import User
from hub.projects.models import Project
from hub.validation import save_valid
from labeling.events.models import Announcement, Event

SHOWN = 3


def announce(event: Event, text: str) -> Announcement:
    return save_valid(Announcement(event=event, text=" ".join(text.split())))


def for_mapper(user: User, project: Project) -> list[Announcement]:
    """The latest, newest first, of the running events on this project that this person has joined."""
    now = timezone.now()
    running = Announcement.objects.filter(event__starts_at__lte=now, event__ends_at__gt=now)
    return list(running.filter(event__projects=project, event__participants__user=user)[:SHOWN])
