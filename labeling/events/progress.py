"""How far an event is towards its goal, and when it will get there."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.utils import timezone

from labeling.events.models import Event
from labeling.events.work import Piece

RECENT = timedelta(minutes=30)
# One task in the first minute is no pace to go by.
SHORTEST = timedelta(minutes=5)


@dataclass(frozen=True)
class Amount:
    tasks: int
    objects: int


class Progress:
    def __init__(self, event: Event, pieces: Iterable[Piece]) -> None:
        self.event = event
        # Several people's votes finish one task.
        self.pieces = list({piece.task: piece for piece in pieces}.values())
        self.accepted = _amount(self.pieces)
        self.checked = _amount([piece for piece in self.pieces if piece.is_validated])
        self.mapped, self.validated = self._in_unit(self.accepted), self._in_unit(self.checked)
        self.is_reached = self.mapped >= event.goal

    def _in_unit(self, amount: Amount) -> int:
        return amount.tasks if self.event.goal_unit == Event.Unit.TASKS else amount.objects

    def in_project(self, project_id: int) -> Amount:
        return _amount([piece for piece in self.pieces if piece.project == project_id])

    @property
    def per_hour(self) -> float:
        now = timezone.now()
        span = max(SHORTEST, min(RECENT, now - self.event.starts_at))
        recent = _amount([piece for piece in self.pieces if piece.accepted_at >= now - span])
        return self._in_unit(recent) / (span / timedelta(hours=1))

    @property
    def finish(self) -> datetime | None:
        """When the recent pace reaches the goal. None if there is no pace, or nothing left to reach."""
        pace = self.per_hour
        if self.is_reached or not pace or not self.event.is_running:
            return None
        return timezone.now() + timedelta(hours=(self.event.goal - self.mapped) / pace)

    @property
    def expected(self) -> int:
        """What the recent pace comes to by the event's end."""
        hours_left = max(0, (self.event.ends_at - timezone.now()) / timedelta(hours=1))
        return self.mapped + int(self.per_hour * hours_left)


def _amount(pieces: list[Piece]) -> Amount:
    return Amount(len(pieces), sum(piece.objects for piece in pieces))
