"""Putting footprints into batches, and taking them out. Whatever writes needs the project's lock."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import shapely
from django.db.models import Count, Exists, OuterRef, QuerySet
from django.utils import timezone

from hub.geo.polygons import polygon_parts
from hub.projects.models import Project
from hub.runs import in_runs
from labeling.tasks.models import Lease, Placement, Submission, Suggestion, Task

# About five minutes of grading.
SIZE = 20


def untouched_batches(project: Project) -> QuerySet[Task]:
    """Only these may change. An answer can still come for any task that was ever leased."""
    return project.tasks.filter(
        ~Exists(Lease.objects.filter(task=OuterRef("pk"))),
        ~Exists(Submission.objects.filter(task=OuterRef("pk"))),
        is_batch=True,
        parent=None,
    )


def shapes_of_batches(project: Project) -> dict[int, shapely.Geometry]:
    """For a map: each batch's footprints as one shape."""
    parts = defaultdict[int, list[shapely.Polygon]](list)
    members = Placement.objects.filter(batch__project=project, footprint__geometry__isnull=False)
    for batch, shape in members.values_list("batch", "footprint__geometry"):
        parts[batch] += polygon_parts(shape)
    return {batch: shapely.MultiPolygon(polygons) for batch, polygons in parts.items() if polygons}


def new_batches(project: Project, members: Sequence[Sequence[int]], split: str, **fields: Any) -> list[Task]:
    """A batch for each list of footprints, wherever they were before."""
    fields = {"priority": 0, "changed_at": timezone.now(), **fields}
    batches = [Task(project=project, is_batch=True, split=split, **fields) for _ in members]
    Task.objects.bulk_create(batches, batch_size=1000)
    move({key: batch.pk for batch, keys in zip(batches, members, strict=True) for key in keys})
    return batches


def shelve(project: Project, footprints: Sequence[int], split: str, priority: float = 0) -> None:
    """Put footprints that no tile can take into lasting batches, filling those that have room."""
    lasting = untouched_batches(project).filter(split=split, is_asked=False).annotate(size=Count("members"))
    room = [
        key
        for key, size in lasting.filter(size__lt=SIZE).order_by("-priority").values_list("pk", "size")
        for _ in range(SIZE - size)
    ]
    move(dict(zip(footprints, room, strict=False)))
    new_batches(project, list(in_runs(footprints[len(room) :], SIZE)), split, priority=priority)


def move(batch_of: dict[int, int] | dict[int, None]) -> None:
    """Give each footprint its batch or, with None, back to its tile."""
    for keys in in_runs(list(batch_of)):
        left = set(Placement.objects.filter(pk__in=keys).values_list("batch", flat=True))
        Placement.objects.bulk_create(
            [Placement(footprint_id=key, batch_id=batch_of[key]) for key in keys],
            update_conflicts=True,
            unique_fields=["footprint"],
            update_fields=["batch"],
        )
        _note_change({*left, *(batch_of[key] for key in keys)})


def drop_empty(project: Project) -> None:
    untouched_batches(project).filter(members=None).delete()


def _note_change(batches: Collection[int | None]) -> None:
    """Those that nobody has had need new suggestions, and a new look on the map."""
    fresh = Task.objects.filter(pk__in=list(filter(None, batches)), leases=None)
    fresh.update(changed_at=timezone.now(), suggested_by=None)
    Suggestion.objects.filter(task__in=fresh, labels=None).delete()
