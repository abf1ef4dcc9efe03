"""Splitting a task that is too much for one person: a tile in four, a batch in two. They keep its work."""

import shapely
from django.db.models import Count
from django.utils.translation import gettext as _

from hub.errors import Conflict
from hub.geo.lines import cut_to
from hub.geo.plane import to_lonlat, to_plane
from hub.geo.polygons import only_polygons, without_slivers
from hub.projects.models import Policy
from labeling.tasks import leases, states
from labeling.tasks.answers import Answer, carried
from labeling.tasks.borders import owners
from labeling.tasks.grading import note_what_is_left
from labeling.tasks.models import Label, Lease, Submission, Suggestion, Task
from labeling.tasks.placing import place
from labeling.tasks.recording import record, record_answer
from labeling.tasks.surroundings import Surroundings

# Some metres at any latitude that has a map.
ROOMY_DEGREES = 3e-4
MOST_DIVISIONS = 2
INHERITED = (
    "project",
    "zoom",
    "x",
    "y",
    "wave",
    "block",
    "split",
    "in_test_area",
    "priority",
    "suggested_by",
    "is_batch",
    "is_asked",
)


def obstacle_to_dividing(task: Task) -> str:
    """Why the task cannot be divided, or blank."""
    if task.project.policy == Policy.CONSENSUS:
        return _("Several people answer this task, so it cannot be split.")
    if task.accepted_id:
        return _("Some of this task is accepted already, so it cannot be split.")
    if len(task.part) >= MOST_DIVISIONS or not (
        task.members.count() > 1 if task.is_batch else _is_roomy(task.geometry) or _quarters(task.geometry)
    ):
        return _("This task is too small to be split.")
    return ""


def divide(lease: Lease, answer: Answer) -> Submission:
    task = lease.task
    if obstacle := obstacle_to_dividing(task):
        raise Conflict(obstacle)
    submission = record_answer(lease, answer, Submission.Kind.DIVIDED)
    states.refresh(task.project, [task])
    inherited = {name: getattr(task, name) for name in INHERITED}
    quarters = [
        Task.objects.create(parent=task, part=task.part + letter, geometry=shape, **inherited)
        for letter, shape in (dict.fromkeys("ab") if task.is_batch else _quarters(task.geometry)).items()
    ]
    if task.is_batch:
        keys = list(task.members.order_by("pk").values_list("pk", flat=True))
        task.members.filter(pk__in=keys[: len(keys) // 2]).update(batch=quarters[0])
        task.members.update(batch=quarters[1])
    elif task.project.recipe.shape == "grade":
        place(task.project, task.project.footprints.filter(placement__tile=task))
        note_what_is_left(task.project, task.quarters.all())
    _share_suggestions(submission, quarters)
    hand_down(submission, Submission.Kind.UNFINISHED)
    for late in task.submissions.filter(kind=Submission.Kind.LATE, reviews=None):
        hand_down(late, Submission.Kind.LATE)
    states.refresh(task.project, list(task.quarters.all()))
    # The mapper goes on where they have done most.
    to_map = task.quarters.filter(state__in=Task.TO_MAP).alias(done=Count("latest__labels"))
    if first := to_map.order_by("-done", "pk").first():
        leases.begin(first, lease.holder, lease.purpose)
    return submission


def hand_down(submission: Submission, kind: Submission.Kind) -> None:
    """Give each of a divided task's heirs its share of this work."""
    task = submission.task
    if task.is_batch:
        hand_to_batches(submission, kind)
        return
    tile = {name: getattr(task, name) for name in ("x", "y", "split", "wave")}
    heirs = list(task.project.tasks.filter(**tile, part__startswith=task.part))
    labels = list(submission.labels.filter(footprint__placement__batch=None).order_by("pk"))
    found = owners([label.geometry for label in labels], heirs)
    for heir in heirs:
        share = [_share(label, heir, owner) for label, owner in zip(labels, found, strict=True)]
        own = {each.pk for each in Surroundings(heir).own_footprints}
        doubts = {name: sorted(own & set(getattr(submission, name))) for name in ("gone", "unsure")}
        if any(share) or any(doubts.values()):
            record(heir, [each for each in share if each], kind=kind, author=submission.author, **doubts)


def hand_to_batches(submission: Submission, kind: Submission.Kind) -> None:
    """Give other batches what this work says of the footprints that are theirs by now."""
    labels = list(submission.labels.order_by("pk"))
    spoken_of = [*(each.footprint_id for each in labels), *submission.gone, *submission.unsure]
    batches = Task.objects.filter(members__in=spoken_of).exclude(pk=submission.task_id)
    for batch in batches.distinct():
        own = set(batch.members.values_list("pk", flat=True))
        doubts = {name: sorted(own & set(getattr(submission, name))) for name in ("gone", "unsure")}
        share = [carried(each) for each in labels if each.footprint_id in own]
        record(batch, share, kind=kind, author=submission.author, **doubts)


def _share(label: Label, heir: Task, owner: Task | None) -> Label | None:
    copy = carried(label)
    if not heir.project.recipe.is_cut:
        return copy if owner == heir else None
    copy.geometry = cut_to(label.geometry, heir.geometry)
    return None if copy.geometry.is_empty else copy


def _share_suggestions(submission: Submission, quarters: list[Task]) -> None:
    task = submission.task
    offered = task.suggestions.filter(model_id=task.suggested_by, traced=False)
    copies = list(offered.exclude(pk__in=submission.rejected))
    if task.project.recipe.is_cut:
        pieces = [(each, cut_to(each.geometry, quarter.geometry)) for quarter in quarters for each in copies]
        copies = [
            Suggestion(
                model_id=each.model_id, geometry=piece, class_name=each.class_name, confidence=each.confidence
            )
            for each, piece in pieces
            if not piece.is_empty
        ]
    if task.project.recipe.shape == "grade":
        holders: dict[int | None, Task] = {
            each.pk: part for part in quarters for each in Surroundings(part).own_footprints
        }
        found = [holders.get(each.footprint_id) for each in copies]
    else:
        found = owners([each.geometry for each in copies], quarters)
    for copy, owner in zip(copies, found, strict=True):
        copy.pk, copy.task = None, owner or quarters[0]
    Suggestion.objects.bulk_create(copies)


def _is_roomy(ground: shapely.Geometry) -> bool:
    """Whether it is plainly a box with room for quarters, as most tasks are. That is quick to see."""
    west, south, east, north = ground.bounds
    return (
        ground.area > 0.99 * (east - west) * (north - south)
        and min(east - west, north - south) > ROOMY_DEGREES
    )


def _quarters(ground: shapely.Geometry) -> dict[str, shapely.Geometry]:
    """Together they are exactly the ground: only inner edges cut, and a sliver goes with another quarter."""
    middle = to_lonlat(to_plane(ground).envelope.centroid)
    corners = {"a": (-181, 90), "b": (181, 90), "c": (-181, -90), "d": (181, -90)}
    boxes = {letter: shapely.box(middle.x, middle.y, *corner) for letter, corner in corners.items()}
    cut = {letter: only_polygons(ground & box) for letter, box in boxes.items()}
    found = {letter: shape for letter, shape in cut.items() if not without_slivers(shape).is_empty}
    if len(found) < 2:
        return {}
    for letter, sliver in cut.items():
        if letter not in found and not sliver.is_empty:
            nearest = min(found, key=lambda other: found[other].distance(sliver))
            found[nearest] |= sliver
    return found
