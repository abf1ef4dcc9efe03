"""Who in the room needs a visit, and why."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db.models import Count, Max
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from hub.accounts.models import Role, User
from hub.projects.models import Project
from labeling.events.models import Event
from labeling.events.staffing import Crew
from labeling.events.work import submissions_in
from labeling.reviews.models import Question, Review, Verdict
from labeling.tasks import leases
from labeling.tasks.models import Lease

# A task is about five minutes of work, and so is the practice before the first.
HELD_LONG = timedelta(minutes=15)
SILENT_LONG = timedelta(minutes=15)
RETURNS, RETURNS_WITHIN = 2, timedelta(minutes=30)


@dataclass(frozen=True)
class Trouble:
    text: str
    url: str = ""


Found = Iterator[tuple[int | None, Trouble]]


def troubles_in(event: Event, crew: Crew) -> list[tuple[User, list[Trouble]]]:
    """Those with the most troubles come first."""
    handed_in = submissions_in(event, crew.projects).values_list("author").annotate(Max("created_at"))
    latest: dict[int | None, datetime] = dict(handed_in)
    found = [*_questions(event, crew.projects), *_distrusted(crew)]
    if event.is_running:
        found += [*_held_long(crew.projects, latest), *_returns(event, crew), *_silent(event, crew, latest)]
    by_person = defaultdict(list)
    for person, trouble in found:
        by_person[person].append(trouble)
    troubled = [(person, by_person[person.pk]) for person in crew.people if person.pk in by_person]
    return sorted(troubled, key=lambda pair: -len(pair[1]))


def _minutes_since(then: datetime) -> int:
    return (timezone.now() - then) // timedelta(minutes=1)


def _questions(event: Event, projects: Sequence[Project]) -> Found:
    asked = Question.objects.filter(
        task__project__in=projects, answered_at=None, created_at__range=(event.starts_at, event.ends_at)
    )
    for author, text, slug in asked.values_list("author", "text", "task__project__slug"):
        answering = reverse("project", args=[slug]) + "#unanswered"
        yield author, Trouble(_("Asks: %(question)s") % {"question": text}, answering)


def _distrusted(crew: Crew) -> Found:
    for person in crew.people:
        if any(crew.trust[project.pk][person.pk].is_distrusted for project in crew.projects):
            yield person.pk, Trouble(_("Most of their checked work had mistakes."))


def _held_long(projects: Sequence[Project], latest: dict[int | None, datetime]) -> Found:
    held = leases.live().filter(task__project__in=projects, purpose=Lease.Purpose.MAP, is_ahead=False)
    for holder, leased_at, slug, task in held.values_list(
        "holder", "started_at", "task__project__slug", "task"
    ):
        # A task that was fetched ahead was not begun until the one before it was handed in.
        began = max(leased_at, latest.get(holder, leased_at))
        if timezone.now() - began >= HELD_LONG:
            text = _("Has been on one task for %(minutes)s minutes.") % {"minutes": _minutes_since(began)}
            yield holder, Trouble(text, reverse("task", args=[slug, task]))


def _returns(event: Event, crew: Crew) -> Found:
    returns = Review.objects.filter(
        submission__task__project__in=crew.projects,
        verdict=Verdict.RETURN,
        created_at__gte=max(event.starts_at, timezone.now() - RETURNS_WITHIN),
    ).exclude(audit__verdict=Verdict.OVERTURN)
    for author, count in returns.order_by().values_list("submission__author").annotate(Count("pk")):
        if count >= RETURNS:
            yield author, Trouble(_("Work returned %(count)s times in half an hour.") % {"count": count})


def _silent(event: Event, crew: Crew, latest: dict[int | None, datetime]) -> Found:
    joined = dict(event.participants.values_list("user", "joined_at"))
    for person in crew.people:
        # Validators are not expected to map.
        is_mapper = all(crew.role(person, project) == Role.MAPPER for project in crew.projects)
        if is_mapper and person.pk in joined and person.pk not in latest:
            began = max(joined[person.pk], event.starts_at)
            if timezone.now() - began >= SILENT_LONG:
                text = _("Nothing submitted after %(minutes)s minutes.")
                yield person.pk, Trouble(text % {"minutes": _minutes_since(began)})
