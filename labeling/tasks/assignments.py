"""Everything an editor needs to start on a leased task."""

from dataclasses import dataclass

import shapely

from hub.footprints.models import Footprint
from labeling.reviews.late import late_work_for
from labeling.reviews.models import Question, Review
from labeling.reviews.outcome import outcome_of
from labeling.reviews.questions import questions_beside
from labeling.tasks.dividing import obstacle_to_dividing
from labeling.tasks.models import Label, Lease, Submission, Suggestion, Task
from labeling.tasks.suggestions import offered
from labeling.tasks.surroundings import Surroundings


@dataclass(frozen=True)
class Neighbour:
    geometry: shapely.Geometry
    kind: str


@dataclass(frozen=True)
class Assignment:
    lease: Lease
    task: Task
    labels: list[Label]
    footprints: list[Footprint]
    gone: list[Footprint]
    unsure: list[Footprint]
    suggestions: list[Suggestion]
    neighbours: list[Neighbour]
    other_tasks: list[shapely.Geometry]
    can_split: bool
    questions: list[Question]
    late: list[Submission]
    submission: Submission | None
    review: Review | None


def assignment(lease: Lease) -> Assignment:
    task, mapping = lease.task, lease.purpose == Lease.Purpose.MAP
    around = Surroundings(task)
    return Assignment(
        lease=lease,
        task=task,
        labels=around.starting_labels,
        footprints=around.starting_footprints,
        gone=[each for each in around.own_footprints if each.pk in around.starting_gone],
        unsure=[each for each in around.own_footprints if each.pk in around.starting_unsure],
        suggestions=offered(around) if mapping else [],
        neighbours=[
            *(Neighbour(each.geometry, "label") for each in around.neighbouring_labels),
            *(Neighbour(each.geometry, "footprint") for each in around.neighbouring_footprints),
        ],
        other_tasks=[each.geometry for each in around.other_tasks],
        can_split=mapping and not obstacle_to_dividing(task),
        questions=questions_beside(task, lease.holder),
        late=late_work_for(lease),
        submission=None if mapping else task.latest,
        review=None if mapping and task.state != Task.State.RETURNED else _last_word(task),
    )


def _last_word(task: Task) -> Review | None:
    """Work that was left unfinished after a return does not hide why the task was returned."""
    kinds = Submission.Kind
    judged = task.submissions.exclude(kind__in=[kinds.UNFINISHED, kinds.LATE, kinds.CORRECTION])
    return outcome_of(judged.latest("pk")).last_word


def suggestions_for(lease: Lease) -> list[Suggestion]:
    return offered(Surroundings(lease.task)) if lease.purpose == Lease.Purpose.MAP else []
