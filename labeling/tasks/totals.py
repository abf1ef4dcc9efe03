"""A project's progress, counted from its rows so that it cannot drift."""

from dataclasses import dataclass

from django.db.models import Count

from hub.projects.models import Project
from labeling.tasks.models import Task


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
