"""What the home page shows of events."""

from django import template
from django.utils import timezone

from hub.accounts.models import User
from labeling.events.models import Event

register = template.Library()


@register.simple_tag
def current_events(user: User) -> list[Event]:
    return list(Event.objects.visible_to(user).filter(ends_at__gt=timezone.now()).order_by("starts_at")[:3])


@register.simple_tag
def could_join(user: User) -> bool:
    return Event.objects.filter(ends_at__gt=timezone.now()).exclude(participants__user=user).exists()
