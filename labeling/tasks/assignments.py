"""Everything an editor needs to start on a leased task."""

from dataclasses import dataclass

import shapely

from hub.footprints.models import Footprint
from labeling.reviews.models import Review
from labeling.reviews.outcome import Outcome, outcome_of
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
    suggestions: list[Suggestion]
    neighbours: list[Neighbour]
    submission: Submission | None
    review: Review | None


def assignment(lease: Lease) -> Assignment:
    task, mapping = lease.task, lease.purpose == Lease.Purpose.MAP
    latest = task.latest
    outcome = outcome_of(latest) if latest else Outcome()
    around = Surroundings(task)
    labels, gone = around.starting_labels, around.starting_gone
    return Assignment(
        lease=lease,
        task=task,
        labels=labels,
        footprints=around.pending_footprints(labels, gone),
        gone=[footprint for footprint in around.own_footprints if footprint.pk in gone],
        suggestions=offered(around) if mapping else [],
        neighbours=[
            *(Neighbour(each.geometry, "label") for each in around.neighbouring_labels),
            *(Neighbour(each.geometry, "footprint") for each in around.neighbouring_footprints),
        ],
        submission=None if mapping else latest,
        review=None if mapping and task.state != Task.State.RETURNED else outcome.last_word,
    )


def suggestions_for(lease: Lease) -> list[Suggestion]:
    return offered(Surroundings(lease.task)) if lease.purpose == Lease.Purpose.MAP else []
