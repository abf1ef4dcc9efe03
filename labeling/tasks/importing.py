"""Storing finished labels from elsewhere as accepted work."""

import itertools
from collections import Counter
from collections.abc import Mapping, Sequence, Set
from pathlib import Path

import shapely
from django.db import transaction
from django.db.models import Exists, OuterRef, Q

from hub import licences
from hub.errors import HubError
from hub.footprints.models import Footprint
from hub.footprints.signals import footprints_added
from hub.geo.lines import body, cut_to
from hub.geo.matching import TOUCHING, covered_share
from hub.geo.polygons import EMPTY, joined, only_polygons, polygon_parts, reaches_into, without_slivers
from hub.geo.vectors import Shapes, listed, read_area, require_overlap
from hub.progress import Progress
from hub.projects.lifecycle import note_licence, require_area
from hub.projects.models import Project
from hub.recipes.spellings import Spellings
from hub.wording import counted
from labeling.tasks import grading, states
from labeling.tasks.answers import carried, kept_footprint
from labeling.tasks.borders import owners, tasks_under
from labeling.tasks.finished import batch_labels
from labeling.tasks.importing_batches import BY_PEOPLE, REPLACED, batches_of, store_in_batches
from labeling.tasks.incoming import Incoming, interpret, read_shapes
from labeling.tasks.joining import join_grades
from labeling.tasks.models import Label, Split, Submission, Task
from labeling.tasks.placing import place
from labeling.tasks.recording import record
from labeling.tasks.sharing_out import Shares, share_pieces, share_polygons
from labeling.tasks.surroundings import Surroundings
from labeling.tasks.unmatched import keep_unmatched

ADDED = "added to the footprints"
Kind = Submission.Kind


def import_labels(
    project: Project,
    path: Path,
    complete_in: Path,
    progress: Progress,
    licence: str = "",
    chosen: Mapping[str, str] | None = None,
    column: str = "",
) -> list[str]:
    """Finish the ground inside `complete_in`, replacing earlier imports there, and report on it."""
    require_area(project)
    spellings = Spellings(project.recipe, chosen)
    progress(0, f"Reading {path.name}")
    complete, remarks = read_area(complete_in)
    require_overlap([complete], project.area, complete_in.name, "the project's area")
    found = read_shapes(path, project.recipe, project.area)
    incoming = interpret(found, project.recipe, complete, licence, spellings=spellings, column=column)
    incoming.notes["marked test in the file, but outside the test split here"] += _strays(
        project, found, complete
    )
    remarks += spellings.unused(value for row in found.properties for value in row.values())
    progress(0.4, "Storing labels")
    report = store_labels(project, incoming)
    if project.recipe.shape == "grade":
        keep_unmatched(project, incoming.unmatched)
    return [*report, found.summary, *found.remarks, *remarks]


@transaction.atomic
def store_labels(project: Project, incoming: Incoming) -> list[str]:
    project.lock()
    notes, complete = incoming.notes, incoming.complete
    grounds, shares = _share_out(project, incoming)
    notes["left out: outside the project's tasks"] += sum(bool(e.class_name) for e in shares.pop(None, []))
    unclear = _unclear(project, incoming)
    by_people, stored, changed = mapped_by_people(project), list[Label](), list[Task]()
    graded = _add_footprints([e for task in grounds if task.pk not in by_people for e in shares[task]], notes)
    spoken_for = (complete, graded) if incoming.only is None else (EMPTY, incoming.only)
    if project.recipe.shape == "grade":
        stored, changed = _store_batched(
            project, shares, spoken_for[0], incoming.only or set(), by_people, notes
        )
    # The tiles under a district are no work, and must not count as progress.
    has_districts = project.tasks.filter(members__is_district=True).exists()
    for task, ground in grounds.items():
        labels = [label for label in shares[task] if label.class_name]
        earlier = list(task.accepted.labels.order_by("pk")) if task.accepted else []
        kept, replaced = _outside(task, earlier, *spoken_for)
        is_aside = ground.is_empty or incoming.only is not None or (has_districts and not task.has_work)
        if is_aside and not shares[task] and not replaced:
            continue
        if task.pk in by_people:
            notes[BY_PEOPLE] += len(labels)
            continue
        notes[REPLACED] += replaced
        holes = joined(unclear.geometries.take(unclear.query(task.geometry, "intersects")))
        _record_import(task, kept + labels, ground, holes, graded)
        stored += labels
        changed.append(task)
    if not stored and notes[REPLACED]:
        raise HubError(f"{incoming.name} has no labels there, and would erase those imported before.")
    if not stored and project.recipe.shape == "grade":
        raise HubError(" ".join([f"No grade in {incoming.name} could be stored.", *listed(notes)]))
    states.refresh(project, changed)
    grading.find_work(project)
    for licence in {part for label in stored for part in licences.parts(label.licence)}:
        note_licence(project, licence)
    remarks = keep_footprints(project) + _ungraded(project, complete)
    if notes[ADDED]:
        replies = footprints_added.send(Footprint, project=project)
        remarks += [line for _receiver, lines in replies for line in lines or ()]
    finished = sum(task.state == Task.State.ACCEPTED for task in changed)
    partly = f" and reaching into {len(changed) - finished:,} more" if len(changed) > finished else ""
    summary = f"Imported {counted(len(stored), 'label')}, finishing {counted(finished, 'task')}{partly}."
    return [summary, *incoming.remarks, *listed(notes), *remarks]


def keep_footprints(project: Project) -> list[str]:
    """Keep the footprints that imported labels leave bare: a mapped building is never background."""
    if project.recipe.shape == "grade" or not project.footprints.exists():
        return []
    by_people = mapped_by_people(project)
    count, changed = 0, []
    for task in project.tasks.filter(accepted__isnull=False).select_related("accepted"):
        if task.pk in by_people or task.accepted is None:
            continue
        around, labels, ground = Surroundings(task), list(task.accepted.labels.all()), task.accepted.ground
        pending = [
            kept_footprint(each, project.recipe.class_names[0])
            for each in around.pending_footprints(labels, ())
            if each.geometry.intersects(ground)
        ]
        if around.is_cut:
            pending = _cut(pending, ground)
        others = [] if around.is_cut else around.neighbouring_labels
        shares = covered_share(
            *([body(each.geometry) for each in group] for group in (pending, labels + others))
        )
        if kept := [label for label, share in zip(pending, shares, strict=True) if share <= TOUCHING]:
            _record_import(task, [carried(label) for label in labels] + kept)
            count += len(kept)
            changed.append(task)
    states.refresh(project, changed)
    return [f"Kept as labels: {counted(count, 'footprint')} that no imported label covers."] if count else []


def _share_out(project: Project, incoming: Incoming) -> tuple[dict[Task, shapely.Geometry], Shares]:
    """The ground that the import finishes in each task that it may touch, and each task's labels."""
    complete = incoming.complete
    join_grades(project, incoming)
    # A polygon with no grade is still a footprint.
    given = [each for each in incoming.given if each.class_name or each.footprint]
    tasks = tasks_under(project.pk, [complete, *(each.geometry for each in given)])
    pieces = shapely.STRtree(polygon_parts(complete))
    grounds = {task: _ground_in(task, pieces) for task in tasks}
    return grounds, share_pieces(given, grounds) if project.recipe.is_cut else share_polygons(given, tasks)


def _add_footprints(labels: list[Label], notes: Counter[str]) -> set[int]:
    """Store those that are new, and give the ids of all that get a grade."""
    new = [each for each in filter(None, (label.footprint for label in labels)) if each.pk is None]
    notes[ADDED] += len(Footprint.objects.bulk_create(new, batch_size=1000))
    return {label.footprint.pk for label in labels if label.footprint and label.class_name}


def _store_batched(
    project: Project,
    shares: Shares,
    complete: shapely.Geometry,
    spoken_for: Set[int],
    by_people: Set[int],
    notes: Counter[str],
) -> tuple[list[Label], list[Task]]:
    """Take the labels of batched footprints out of their tiles' shares, and store them."""
    place(project, project.footprints.filter(placement=None))
    batched, labels = batches_of(project), []
    for task, share in shares.items():
        theirs = [each.footprint is not None and each.footprint.pk in batched for each in share]
        labels += [each for each in itertools.compress(share, theirs) if each.class_name]
        shares[task] = [each for each, is_batched in zip(share, theirs, strict=True) if not is_batched]
    earlier = batch_labels(project).values_list("footprint", "geometry")
    erased = {key for key, shape in earlier if key in spoken_for or reaches_into(shape, complete)}
    return store_in_batches(project, labels, erased, by_people, notes)


def _ground_in(task: Task, pieces: shapely.STRtree) -> shapely.Geometry:
    near = pieces.geometries.take(pieces.query(task.geometry))
    ground = without_slivers(joined(shapely.intersection(near, task.geometry)))
    return task.geometry if not ground.is_empty and _covers(ground, task) else ground


def _covers(ground: shapely.Geometry, task: Task) -> bool:
    return without_slivers(task.geometry - ground).is_empty


def _unclear(project: Project, incoming: Incoming) -> shapely.STRtree:
    """A shape of an unknown class is no background. One with no grade is a footprint, which says as much."""
    unknown = [] if project.recipe.shape == "grade" else [e for e in incoming.given if not e.class_name]
    return shapely.STRtree([*incoming.unclear, *(body(each.geometry) for each in unknown)])


def _strays(project: Project, found: Shapes, complete: shapely.Geometry) -> int:
    """How many of an export's test labels will be learned from."""
    rows = zip(found.shapes, found.properties, strict=True)
    shapes = [shape for shape, row in rows if row.get("split") == Split.TEST and complete.intersects(shape)]
    tasks = owners(shapes, tasks_under(project.pk, shapes))
    return sum(task is not None and task.split != Split.TEST for task in tasks)


def _ungraded(project: Project, complete: shapely.Geometry) -> list[str]:
    if project.recipe.shape != "grade":
        return []
    # Given the project, SQLite would go through all of its labels for each footprint.
    graded = Label.objects.filter(footprint=OuterRef("pk"), standing_in__isnull=False)
    bare = project.footprints.filter(~Exists(graded), geometry__bboverlaps=complete.envelope)
    count = sum(reaches_into(shape, complete) for shape in bare.values_list("geometry", flat=True))
    return [f"Left for people to grade: {counted(count, 'footprint')} in the complete area."] if count else []


def mapped_by_people(project: Project) -> set[int]:
    """Tasks whose last submission someone made or checked. An import never overrides that."""
    # New footprints reopen a graded task with a submission that nobody made.
    own_work = Label.objects.filter(submission=OuterRef("latest")).exclude(origin=Label.Origin.IMPORTED)
    reopened = Q(latest__author=None, accepted__kind=Kind.IMPORTED, level="unreviewed") & ~Exists(own_work)
    by_hand = Q(latest__kind__in=[Kind.MAPPED, Kind.CONSENSUS]) | Q(latest__reviews__isnull=False)
    unfinished = project.tasks.filter(latest__kind=Kind.UNFINISHED)
    only_reopened = set(unfinished.filter(reopened).values_list("pk", flat=True))
    started = set(unfinished.values_list("pk", flat=True)) - only_reopened
    return started | set(project.tasks.filter(by_hand).values_list("pk", flat=True))


def _outside(
    task: Task, earlier: Sequence[Label], complete: shapely.Geometry, graded_anew: Set[int]
) -> tuple[list[Label], int]:
    """Copies of the earlier labels that the import does not speak for, and how many it does."""
    kept, replaced = list[Label](), list[Label]()
    for label in earlier:
        is_replaced = label.footprint_id in graded_anew or reaches_into(label.geometry, complete)
        (replaced if is_replaced else kept).append(carried(label))
    if replaced and task.project.recipe.is_cut:
        kept += _cut(replaced, without_slivers(task.geometry - complete))
    return kept, len(replaced)


def _cut(labels: list[Label], ground: shapely.Geometry) -> list[Label]:
    """These unsaved labels, shortened to the ground, less those that miss it."""
    for label in labels:
        label.geometry = cut_to(label.geometry, ground)
    return [label for label in labels if not label.geometry.is_empty]


def _record_import(
    task: Task,
    labels: list[Label],
    added: shapely.Geometry = EMPTY,
    unclear: shapely.Geometry = EMPTY,
    graded: Set[int] = frozenset(),
) -> None:
    """A submission for the task's earlier imported ground together with `added`."""
    earlier = task.accepted
    ground = only_polygons(added | earlier.ground) if earlier else added
    if covers_task := _covers(ground, task):
        ground = task.geometry
    if unclear.intersects(ground):
        ground = only_polygons(ground - unclear)
    whole = covers_task or (earlier is not None and earlier.is_whole)
    if whole and task.project.recipe.shape == "grade":
        held = {label.footprint_id for label in labels}
        whole = all(each.pk in graded or each.pk in held for each in Surroundings(task).own_footprints)
    record(task, labels, kind=Kind.IMPORTED, ground=ground, is_whole=whole)
