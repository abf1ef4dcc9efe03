"""What is already mapped in and around a task."""

import copy
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import shapely
from django.db.models import F, Q, QuerySet

from hub.footprints.models import Footprint
from hub.geo.lines import body, cut_to
from hub.geo.matching import covered_share
from hub.geo.plane import grown_box
from hub.prepared import prepared
from labeling.tasks.borders import SAME_OBJECT, labels_near, owners, tasks_under
from labeling.tasks.models import Label, Submission, Suggestion, Task

MARGIN_METRES = 30


def unanswered(
    footprints: Sequence[Footprint], labels: Sequence[Label], gone: Iterable[int], by_grade: bool = False
) -> list[Footprint]:
    """Those that were neither kept, nor drawn over, nor marked as gone. A grade covers only its own."""
    answered = {label.footprint_id for label in labels} | set(gone)
    rest = [footprint for footprint in footprints if footprint.pk not in answered]
    if not rest or by_grade:
        return rest
    covered = covered_share([body(each.geometry) for each in rest], [body(each.geometry) for each in labels])
    return [footprint for footprint, share in zip(rest, covered, strict=True) if share <= SAME_OBJECT]


def members_of(batch: Task) -> QuerySet[Footprint]:
    """A batch that was split has its parts' footprints."""
    if batch.state != Task.State.DIVIDED:
        return Footprint.objects.filter(placement__batch=batch)
    parts = Task.objects.filter(Q(parent=batch) | Q(parent__parent=batch), project=batch.project_id)
    return Footprint.objects.filter(placement__batch__in=parts)


def stretches_on(lines: Sequence[Footprint], ground: shapely.Geometry) -> list[Footprint]:
    """Copies, never to be saved, of the stretches on this ground."""
    copies = [copy.copy(each) for each in lines]
    for each in copies:
        each.geometry = cut_to(each.geometry, ground)
    return [each for each in copies if not each.geometry.is_empty]


@prepared
def labels_of(submission: Submission) -> QuerySet[Label]:
    return Label.objects.filter(submission=submission).order_by("pk")


@prepared
def _other_grounds(project_id: int, task: Task, window: shapely.Geometry) -> QuerySet[Task, shapely.Geometry]:
    near = Task.objects.filter(project=project_id, geometry__bboverlaps=window).exclude(pk=task.pk)
    return near.values_list("geometry", flat=True)


@prepared
def _footprints_in(project_id: int, window: shapely.Geometry, *, unbatched: bool) -> QuerySet[Footprint]:
    near = Footprint.objects.filter(project=project_id, geometry__bboverlaps=window)
    return near.filter(placement__batch=None) if unbatched else near


@prepared
def _live_labels(project_id: int, task: Task, window: shapely.Geometry) -> QuerySet[Label, Any]:
    unsettled = Q(submission__task__latest=F("submission")) & (
        Q(submission__task__state__in=[Task.State.SUBMITTED, Task.State.RETURNED])
        | Q(submission__kind=Submission.Kind.UNFINISHED)
    )
    live = labels_near(project_id, window).filter(Q(standing_in__isnull=False) | unsettled)
    return live.exclude(submission__task=task).values_list("geometry", "footprint_id", named=True)


@prepared
def _suggestions(task: Task, model_id: int) -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(task=task, model_id=model_id, traced=False).order_by("pk")


@prepared
def _suggestions_among(task: Task, keys: list[int]) -> QuerySet[Suggestion]:
    return Suggestion.objects.filter(task=task, pk__in=keys)


class Surroundings:
    def __init__(self, task: Task, is_blind: bool = False) -> None:
        """With `is_blind`, as if nobody had worked on the task."""
        self.task, self.is_blind = task, is_blind

    @cached_property
    def window(self) -> shapely.Geometry:
        return grown_box(self.task.geometry, MARGIN_METRES)

    @cached_property
    def reach(self) -> shapely.Geometry:
        """As far as an object of this task can plausibly extend."""
        reach = grown_box(self.task.geometry, self.task.project.recipe.task_metres)
        shapely.prepare(reach)
        return reach

    @cached_property
    def start(self) -> Submission | None:
        """What work starts from: a reviewer's correction if one stands, and otherwise the last submission."""
        if self.is_blind:
            return None
        return self.task.accepted if self.task.state == Task.State.ACCEPTED else self.task.latest

    @cached_property
    def starting_labels(self) -> list[Label]:
        return labels_of(self.start) if self.start else []

    @cached_property
    def suggestions(self) -> list[Suggestion]:
        """Those of the model that the task offers, as they are stored."""
        return [] if self.task.suggested_by is None else _suggestions(self.task, self.task.suggested_by)

    def suggestions_among(self, keys: Iterable[int]) -> list[Suggestion]:
        """Any of the task's, even an earlier model's or a traced one."""
        wanted = set(keys)
        found = [each for each in self.suggestions if each.pk in wanted] if wanted else []
        return found + _suggestions_among(self.task, list(wanted - {each.pk for each in found}))

    @property
    def starting_gone(self) -> list[int]:
        return self.start.gone if self.start else []

    @property
    def starting_unsure(self) -> list[int]:
        return self.start.unsure if self.start else []

    @property
    def is_cut(self) -> bool:
        return self.task.project.recipe.is_cut

    @property
    def is_of_grades(self) -> bool:
        return self.task.project.recipe.shape == "grade"

    @cached_property
    def other_grounds(self) -> list[shapely.Geometry]:
        return [] if self.task.is_batch else _other_grounds(self.task.project_id, self.task, self.window)

    @cached_property
    def footprints(self) -> list[Footprint]:
        """Those in and around a tile that are in no batch, or else the batch's own."""
        if self.task.is_batch:
            return list(members_of(self.task).order_by("pk"))
        near = _footprints_in(self.task.project_id, self.window, unbatched=self.is_of_grades)
        return sorted(near, key=lambda footprint: footprint.pk)

    @cached_property
    def own_footprints(self) -> list[Footprint]:
        if self.task.is_batch or not self.footprints:
            return self.footprints
        if self.is_cut:
            return stretches_on(self.footprints, self.task.geometry)
        shapes = [footprint.geometry for footprint in self.footprints]
        found = owners(shapes, tasks_under(self.task.project_id, shapes))
        return [
            footprint for footprint, owner in zip(self.footprints, found, strict=True) if owner == self.task
        ]

    @cached_property
    def neighbouring_labels(self) -> list[Any]:
        """Other tasks' labels, including those not yet accepted, so that nobody draws them again.

        Each is a row with a `geometry` and a `footprint_id`.
        """
        return [] if self.task.is_batch else _live_labels(self.task.project_id, self.task, self.window)

    @cached_property
    def neighbouring_footprints(self) -> list[Footprint]:
        if self.is_cut:
            return unanswered(
                stretches_on(self.footprints, self.window - self.task.geometry), self.neighbouring_labels, ()
            )
        own = set(self.own_footprints)
        return unanswered([each for each in self.footprints if each not in own], self.neighbouring_labels, ())

    def pending_footprints(self, labels: Sequence[Label], gone: Iterable[int]) -> list[Footprint]:
        """The task's footprints that this work leaves without an answer."""
        if not self.own_footprints:
            return []
        # A neighbour answers only for its own piece of a line or an area.
        others = [] if self.is_cut else self.neighbouring_labels
        return unanswered(self.own_footprints, [*labels, *others], gone, self.is_of_grades)

    @cached_property
    def starting_footprints(self) -> list[Footprint]:
        """Those that whoever takes the task has to answer."""
        return self.pending_footprints(self.starting_labels, [*self.starting_gone, *self.starting_unsure])

    @cached_property
    def mapped(self) -> list[shapely.Geometry]:
        """Every shape that a suggestion must keep clear of."""
        return [
            each.geometry
            for group in (self.starting_labels, self.neighbouring_labels, self.footprints)
            for each in group
        ]
