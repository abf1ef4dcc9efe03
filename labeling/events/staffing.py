"""Who has which role in an event's projects, who could validate, and how much waits for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Count, Min, Q, QuerySet

from hub.accounts.models import Role, User
from hub.projects.models import Membership, Project
from labeling.events.models import Event
from labeling.events.standings import trust_by_project
from labeling.events.work import submissions_in
from labeling.reviews.models import Question
from labeling.tasks.models import Task


def people_of(event: Event, projects: Sequence[Project]) -> QuerySet[User]:
    """Those who joined, and those who work on its projects without having joined."""
    askers = Question.objects.filter(
        task__project__in=projects, created_at__range=(event.starts_at, event.ends_at)
    )
    return User.objects.filter(
        Q(pk__in=event.participants.values("user"))
        | Q(pk__in=submissions_in(event, projects).values("author"))
        | Q(pk__in=askers.values("author"))
    ).order_by("username")


class Crew:
    def __init__(self, event: Event, projects: Sequence[Project]) -> None:
        self.projects, self.people = projects, list(people_of(event, projects))
        self.trust = trust_by_project(projects, [person.pk for person in self.people])
        given = Membership.objects.filter(project__in=projects).exclude(role=Role.MAPPER)
        self.given = {(each.user_id, each.project_id): each for each in given.select_related("user")}

    def role(self, person: User, project: Project) -> str:
        given = self.given.get((person.pk, project.pk))
        return max(person.role, given.role if given else person.role, key=Role.values.index)

    def ready_to_validate(self) -> list[tuple[User, list[Project]]]:
        """Each with the projects in which they could, and do not yet."""
        found = [
            (person, [project for project in self.projects if self._is_ready(person, project)])
            for person in self.people
        ]
        return [(person, projects) for person, projects in found if projects]

    def _is_ready(self, person: User, project: Project) -> bool:
        return self.role(person, project) == Role.MAPPER and self.trust[project.pk][person.pk].could_validate


@dataclass(frozen=True)
class Desk:
    """One project's queues, and those who were given a role in it."""

    project: Project
    roles: list[Membership]
    to_map: int = 0
    to_review: int = 0
    waiting_since: datetime | None = None


def desks_of(crew: Crew) -> list[Desk]:
    submitted = Q(state=Task.State.SUBMITTED)
    queued = Task.objects.filter(project__in=crew.projects, state__in=[*Task.TO_MAP, Task.State.SUBMITTED])
    rows = queued.values("project").annotate(
        to_map=Count("pk", filter=~submitted),
        to_review=Count("pk", filter=submitted),
        waiting_since=Min("changed_at", filter=submitted),
    )
    queues = {row["project"]: (row["to_map"], row["to_review"], row["waiting_since"]) for row in rows}
    return [
        Desk(
            project,
            [each for each in crew.given.values() if each.project_id == project.pk],
            *queues.get(project.pk, ()),
        )
        for project in crew.projects
    ]
