"""Everything an editor needs to start on a leased task."""

import copy
from dataclasses import dataclass
from typing import Any

import shapely
from django.db.models import QuerySet

from hub.attachments.photos import photo_urls
from hub.footprints.models import Footprint
from hub.prepared import prepared
from hub.projects.models import Project
from labeling.events.announcements import for_mapper
from labeling.reviews.disputes import Feedback, feedback_for
from labeling.reviews.late import late_work_for
from labeling.reviews.models import Question, Review
from labeling.reviews.outcome import outcomes_of
from labeling.reviews.questions import questions_beside
from labeling.reviews.signs import NAMES
from labeling.tasks.dividing import obstacle_to_dividing
from labeling.tasks.models import Label, Lease, Submission, Suggestion, Task
from labeling.tasks.states import ASIDE, SILENT
from labeling.tasks.suggestions import offered
from labeling.tasks.surroundings import Surroundings


@dataclass(frozen=True)
class Neighbour:
    geometry: shapely.Geometry
    kind: str


@dataclass(frozen=True)
class Details:
    """What a grader is shown of a footprint, beside the imagery."""

    footprint: int
    name: str
    columns: list[tuple[str, Any]]
    photos: list[str]


@dataclass(frozen=True)
class News:
    """What may arrive while a task is open."""

    suggestions: list[Suggestion]
    questions: list[Question]
    feedback: list[Feedback]
    announcements: list[str]


@dataclass(frozen=True)
class Assignment(News):
    lease: Lease
    task: Task
    labels: list[Label]
    footprints: list[Footprint]
    gone: list[Footprint]
    unsure: list[Footprint]
    neighbours: list[Neighbour]
    other_tasks: list[shapely.Geometry]
    can_split: bool
    can_leave_work: bool
    late: list[Submission]
    votes: list[Submission]
    submission: Submission | None
    review: Review | None
    notes: list[str]
    details: list[Details]
    withheld: set[str]
    """Attributes that would give the answer away."""


def assignment(lease: Lease) -> Assignment:
    task, mapping = lease.task, lease.purpose == Lease.Purpose.MAP
    around, latest = Surroundings(task, lease.is_blind), None if mapping else task.latest
    is_returned = task.state == Task.State.RETURNED
    is_grading = task.project.recipe.shape == "grade"
    is_blind = task.is_blind or lease.trial == Lease.Trial.VOTE
    withheld = {task.project.recipe.column} if is_grading and is_blind else set()
    return Assignment(
        **vars(news(lease, around)),
        lease=lease,
        task=_disguised(task) if lease.trial == Lease.Trial.GOLD else task,
        labels=around.starting_labels,
        footprints=around.starting_footprints,
        gone=[each for each in around.own_footprints if each.pk in around.starting_gone],
        unsure=[each for each in around.own_footprints if each.pk in around.starting_unsure],
        neighbours=[
            *(Neighbour(each.geometry, "label") for each in around.neighbouring_labels),
            *(Neighbour(each.geometry, "footprint") for each in around.neighbouring_footprints),
        ],
        other_tasks=around.other_grounds,
        can_split=mapping and not obstacle_to_dividing(task),
        can_leave_work=mapping and not lease.is_blind,
        late=late_work_for(lease),
        votes=list(task.submissions.filter(pk__in=latest.votes)) if latest and latest.votes else [],
        submission=latest,
        review=_last_word(task) if is_returned or not mapping else None,
        notes=_notes(latest) if latest else [],
        details=_details(task.project, around.own_footprints, withheld) if is_grading else [],
        withheld=withheld,
    )


def news(lease: Lease, around: Surroundings | None = None, suggests: bool = True) -> News:
    task, mapping = lease.task, lease.purpose == Lease.Purpose.MAP
    # Voters who all took the model's word would agree, and prove nothing.
    is_assisted = suggests and mapping and lease.trial != Lease.Trial.VOTE
    return News(
        suggestions=offered(around or Surroundings(task, lease.is_blind)) if is_assisted else [],
        questions=questions_beside(task, lease.holder, only_own=lease.is_blind),
        feedback=feedback_for(lease.holder, task.project) if mapping else [],
        announcements=[each.text for each in for_mapper(lease.holder, task.project)],
    )


def without(withheld: set[str], values: dict[str, Any]) -> dict[str, Any]:
    """Files differ in how they spell a column's name."""
    names = {name.casefold() for name in withheld}
    return {name: value for name, value in values.items() if name.strip().casefold() not in names}


def _details(project: Project, footprints: list[Footprint], withheld: set[str]) -> list[Details]:
    photos = photo_urls(each.pk for each in footprints)

    def columns(footprint: Footprint) -> list[tuple[str, Any]]:
        group = {project.group_column: footprint.group} if footprint.group else {}
        return list(without(withheld, group | footprint.columns).items())

    return [Details(each.pk, each.source_id, columns(each), photos.get(each.pk, [])) for each in footprints]


def _disguised(gold: Task) -> Task:
    task = copy.copy(gold)
    task.state, task.level = Task.State.OPEN, ""
    return task


def _last_word(task: Task) -> Review | None:
    """Work that was left unfinished after a return does not hide why the task was returned."""
    outcomes = outcomes_of(_judged(task, task.latest_id))
    return next((outcome.last_word for outcome in outcomes if outcome.counts), None)


@prepared
def _judged(task: Task, latest_id: int | None) -> QuerySet[Submission]:
    earlier = Submission.objects.filter(task=task, pk__lte=latest_id).defer("ground").order_by("-pk")
    return earlier.exclude(kind__in=[*ASIDE, *SILENT, Submission.Kind.VOTE])


def _notes(submission: Submission) -> list[str]:
    """Why it has come to a validator or an expert."""
    rulings = [
        f"{each}: {each.comment}" if each.comment else str(each)
        for each in submission.rulings.all()
        if each.holds
    ]
    # A blind task's signs owe nothing to the model, because it had no suggestions.
    signs = [str(NAMES[name]) for name, value in submission.signs.items() if value >= 0.5]
    reason = [submission.get_reason_display()] if submission.reason else []
    return list(dict.fromkeys([*reason, *signs, *rulings]))
