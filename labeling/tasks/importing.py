"""Storing finished labels from a file as accepted work."""

import statistics
from collections import Counter, defaultdict
from pathlib import Path

import shapely
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext

from hub import licences
from hub.errors import Conflict, HubError
from hub.geo.matching import covered_share
from hub.geo.plane import to_plane, units_per_metre
from hub.geo.polygons import EMPTY, joined, polygon_parts, reaches_into, without_slivers
from hub.geo.vectors import Shapes, listed, read_area, read_polygons, require_overlap
from hub.progress import Progress
from hub.projects.lifecycle import note_licence, require_tasks
from hub.projects.models import Project
from hub.recipes.recipe import Recipe
from hub.wording import counted
from labeling.tasks import states
from labeling.tasks.answers import carried, kept_footprint
from labeling.tasks.borders import owners, tasks_under
from labeling.tasks.models import Label, Submission, Task
from labeling.tasks.recording import record
from labeling.tasks.surroundings import Surroundings

CLASS_COLUMN = "class"
# A footprint that overlaps labels by more than this is the same roof, drawn differently.
TOUCHING = 0.2
# In width. If the typical shape of a file is larger, it holds areas and not objects.
MOST_OF_A_TASK = 0.8


def import_labels(
    project: Project, path: Path, complete_in: Path, progress: Progress, licence: str = ""
) -> list[str]:
    """Finish the ground inside `complete_in`, replacing earlier imports there, and report on it."""
    require_outlines(project)
    progress(0, f"Reading {path.name}")
    complete, remarks = read_area(complete_in)
    require_overlap([complete], project.area, complete_in.name, "the project's area")
    notes: Counter[str] = Counter()
    labels, unclear = _read_labels(project, path, complete, licence, notes)

    progress(0.4, "Storing labels")
    with transaction.atomic():
        project.lock()
        tasks = tasks_under(project.pk, [complete, *(label.geometry for label in labels)])
        by_task = defaultdict(list)
        for label, owner in zip(labels, owners([label.geometry for label in labels], tasks), strict=True):
            by_task[owner].append(label)
        notes["left out: outside the project's tasks"] += len(by_task.pop(None, []))

        by_people = _mapped_by_people(project)
        stored, changed = 0, []
        for task in tasks:
            ground = without_slivers(task.geometry & complete)
            kept = _outside(task, complete)
            if ground.is_empty and not by_task[task] and len(kept) == _label_count(task):
                continue
            if task.pk in by_people:
                notes["left out: people have already mapped their task"] += len(by_task[task])
                continue
            notes["of an earlier import replaced"] += _label_count(task) - len(kept)
            _record_import(task, kept + by_task[task], ground, unclear)
            stored += len(by_task[task])
            changed.append(task)
        if not stored and notes["of an earlier import replaced"]:
            raise HubError(f"{path.name} has no labels there, and would erase those imported before.")
        states.refresh(project, changed)
        note_licence(project, labels[0].licence if labels else "")
        remarks += keep_footprints(project)
    finished = sum(task.state == Task.State.ACCEPTED for task in changed)
    partly = f" and reaching into {len(changed) - finished:,} more" if len(changed) > finished else ""
    summary = f"Imported {counted(stored, 'label')}, finishing {counted(finished, 'task')}{partly}."
    return [summary, *listed(notes), *remarks]


def require_outlines(project: Project) -> None:
    require_tasks(project)
    if project.recipe.shape != "outline":
        raise Conflict(
            gettext("Only outlines can be imported as labels. Import these shapes as footprints instead.")
        )


def keep_footprints(project: Project) -> list[str]:
    """Keep the footprints that imported labels leave bare: a mapped building is never background."""
    if project.recipe.shape != "outline" or not project.footprints.exists():
        return []
    by_people = _mapped_by_people(project)
    count, changed = 0, []
    for task in project.tasks.filter(accepted__isnull=False).select_related("accepted"):
        if task.pk in by_people or task.accepted is None:
            continue
        around, labels = Surroundings(task), list(task.accepted.labels.all())
        pending = [
            each
            for each in around.pending_footprints(labels, ())
            if each.geometry.intersects(task.accepted.ground)
        ]
        covers = [label.geometry for label in labels + around.neighbouring_labels]
        kept = [
            kept_footprint(footprint, project.recipe.class_names[0])
            for footprint, share in zip(
                pending, covered_share([each.geometry for each in pending], covers), strict=True
            )
            if share <= TOUCHING
        ]
        if kept:
            _record_import(task, [carried(label) for label in labels] + kept)
            count += len(kept)
            changed.append(task)
    states.refresh(project, changed)
    return [f"Kept as labels: {counted(count, 'footprint')} that no imported label covers."] if count else []


def _read_labels(
    project: Project, path: Path, complete: shapely.Geometry, licence: str, notes: Counter[str]
) -> tuple[list[Label], shapely.Geometry]:
    """The labels, and the ground under shapes of an unknown class, which must not pass for background."""
    found, recipe = read_polygons(path), project.recipe
    notes.update(found.notes)
    if found.shapes:
        require_overlap(found.shapes, project.area, path.name, "the project's area")
        _require_object_sized(found, recipe)
    licence = licences.licence_of_file(found.properties, licence)
    labels, unknown, seen = [], [], set()
    for shape, properties in zip(found.shapes, found.properties, strict=True):
        columns = {name.strip().casefold(): value for name, value in properties.items()}
        class_name = recipe.class_named(columns.get(CLASS_COLUMN))
        key = shapely.normalize(shape).wkb
        if not reaches_into(shape, complete):
            notes["left out: outside the complete area"] += 1
        elif class_name is None:
            notes[f"skipped: unknown class {columns[CLASS_COLUMN]!r}"] += 1
            unknown.append((shape, columns[CLASS_COLUMN]))
        elif key in seen:
            notes["skipped: in the file twice"] += 1
        else:
            seen.add(key)
            labels.append(
                Label(
                    geometry=shape,
                    class_name=class_name,
                    attributes=recipe.attributes_in(properties),
                    origin=Label.Origin.IMPORTED,
                    licence=licence,
                )
            )
    if unknown and not labels:
        raise HubError(
            f"No label in {path.name} has a class that the recipe knows: "
            f"it has {unknown[0][1]!r}, and the recipe {' and '.join(recipe.class_names)}."
        )
    return labels, joined([shape for shape, _ in unknown])


def _require_object_sized(found: Shapes, recipe: Recipe) -> None:
    metres = statistics.median(shapely.area(to_plane(found.shapes))) ** 0.5 / units_per_metre(found.shapes[0])
    if metres > recipe.task_metres * MOST_OF_A_TASK:
        raise HubError(
            f"The shapes in {found.name} are about {metres:,.0f} m across, too large to be {recipe.things}. "
            "Is it the file of the complete area?"
        )


def _mapped_by_people(project: Project) -> set[int]:
    """Tasks whose last submission someone made or checked. An import never overrides that."""
    by_hand = Q(
        latest__kind__in=[Submission.Kind.MAPPED, Submission.Kind.UNFINISHED, Submission.Kind.CONSENSUS]
    ) | Q(latest__reviews__isnull=False)
    return set(project.tasks.filter(by_hand).values_list("pk", flat=True))


def _outside(task: Task, complete: shapely.Geometry) -> list[Label]:
    """Copies of the task's earlier labels that the new import does not speak for."""
    earlier = task.accepted.labels.all() if task.accepted else []
    return [carried(label) for label in earlier if not reaches_into(label.geometry, complete)]


def _label_count(task: Task) -> int:
    return task.accepted.labels.count() if task.accepted else 0


def _record_import(
    task: Task, labels: list[Label], added: shapely.Geometry = EMPTY, unclear: shapely.Geometry = EMPTY
) -> None:
    """A submission for the task's earlier imported ground together with `added`."""
    earlier = task.accepted
    ground = joined(polygon_parts(added | earlier.ground)) if earlier else added
    if covers_task := without_slivers(task.geometry - ground).is_empty:
        ground = task.geometry
    if unclear.intersects(ground):
        ground = joined(polygon_parts(ground - unclear))
    whole = covers_task or (earlier is not None and earlier.is_whole)
    record(task, labels, kind=Submission.Kind.IMPORTED, ground=ground, is_whole=whole)
