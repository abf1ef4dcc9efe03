"""A project's progress, counted from its rows so that it cannot drift."""

from dataclasses import dataclass

from django.db.models import Count

from hub.projects.models import Project
from hub.recent import recent
from labeling.tasks.models import Task

# With more tasks or objects than these, pages show figures that may be some seconds old.
MANY_TASKS, MANY_OBJECTS = 2000, 20_000


@dataclass(frozen=True)
class Totals:
    by_state: dict[str, int]

    @property
    def tasks(self) -> int:
        return sum(self.by_state.values())

    @property
    def accepted(self) -> int:
        return self.by_state[Task.State.ACCEPTED]

    @property
    def possible(self) -> int:
        """The tasks that can be accepted."""
        return self.tasks - self.by_state[Task.State.IDLE] - self.by_state[Task.State.UNUSABLE]

    @property
    def percent_accepted(self) -> int:
        """Rounded down, so that 100 means finished."""
        return 100 * self.accepted // max(self.possible, 1)


def totals(project: Project) -> Totals:
    counts = project.tasks.order_by().values_list("state").annotate(Count("pk"))
    return Totals({state: 0 for state in Task.State.values if state != Task.State.DIVIDED} | dict(counts))


@dataclass(frozen=True)
class Figures:
    totals: Totals
    labels: int
    footprints: int

    @property
    def is_large(self) -> bool:
        return self.totals.tasks > MANY_TASKS or self.labels + self.footprints > MANY_OBJECTS


def recent_figures(project: Project) -> Figures:
    """For a page, which everyone who has it open asks for every few seconds."""

    def count() -> Figures:
        return Figures(totals(project), project.labels.count(), project.footprints.count())

    return recent(("figures", project.salt), count, lambda figures: figures.is_large)
