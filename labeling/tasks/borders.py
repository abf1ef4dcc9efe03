"""An object on a border between tasks has one owner."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from django.db.models import Count, F, QuerySet

from hub.geo.matching import as_array, overlaps
from hub.prepared import prepared
from labeling.tasks.models import Label, Submission, Task

# Two labels are one object when this much of the smaller lies under the larger.
SAME_OBJECT = 0.5
# A shape more than this many times larger is no second drawing of a roof, and must not displace it.
MOST_LARGER = 4


def owners(shapes: Sequence[shapely.Geometry], tasks: Sequence[Task]) -> list[Task | None]:
    """The task that holds each shape's interior point or, if that is outside them all, most of the shape."""
    tasks = sorted(tasks, key=lambda task: task.pk)
    items, grounds = as_array(shapes), as_array([task.geometry for task in tasks])
    found = np.full(len(items), len(tasks))
    i, j = shapely.STRtree(grounds).query(shapely.point_on_surface(items), predicate="intersects")
    np.minimum.at(found, i, j)
    (stray,) = np.nonzero(found == len(tasks))
    i, j, common = overlaps(items[stray], grounds)
    for pair in np.lexsort((-j, common)):
        found[stray[i[pair]]] = j[pair]
    return [tasks[index] if index < len(tasks) else None for index in found]


def tasks_under(project_id: int, shapes: Sequence[shapely.Geometry]) -> list[Task]:
    """Every task that could own one of the shapes."""
    return _tasks_in(project_id, box_around(shapes)) if shapes else []


def box_around(shapes: Sequence[shapely.Geometry]) -> shapely.Geometry:
    return shapely.box(*shapely.total_bounds(as_array(shapes)))


@prepared
def _tasks_in(project_id: int, window: shapely.Geometry) -> QuerySet[Task]:
    return Task.objects.filter(project=project_id, geometry__bboverlaps=window)


def labels_near(project_id: int, window: shapely.Geometry) -> QuerySet[Label]:
    """The labels of any submission whose bounds overlap the window's."""
    # The sum keeps SQLite from starting at the project's index, and so visiting all of its tasks.
    near = Label.objects.filter(geometry__bboverlaps=window).alias(project=F("submission__task__project") + 0)
    return near.filter(project=project_id)


def graded_twice(labels: QuerySet[Label]) -> list[int]:
    """The grades that yield to another of their footprint: people's come first, then its own task's."""
    repeated = labels.values("footprint").alias(count=Count("pk")).filter(count__gt=1).values("footprint")
    rivals = defaultdict(list)
    for label in labels.filter(footprint__in=repeated).select_related("submission__task"):
        rivals[label.footprint_id].append(label)

    def claim(label: Label) -> tuple[bool, bool, int]:
        task = label.submission.task
        is_owner = task.is_batch or task.geometry.intersects(label.geometry.point_on_surface())
        return label.submission.kind != Submission.Kind.IMPORTED, is_owner, label.pk

    return [label.pk for group in rivals.values() for label in sorted(group, key=claim)[:-1]]


def drawn_twice(labels: Sequence[Any]) -> set[int]:
    """The labels that repeat another task's. The owner's stands; if both or neither own it, the larger.

    Each is a row with the columns that `states` reads.
    """
    shapes = as_array([label.geometry for label in labels])
    submissions = np.array([label.submission for label in labels])
    imported = np.array([label.submission__kind == Submission.Kind.IMPORTED for label in labels], bool)
    i, j = shapely.STRtree(shapes).query(shapes)
    # Shapes that overlap within an imported file were meant to.
    rivals = (submissions[i] < submissions[j]) & ~(imported[i] & imported[j])
    if not rivals.any():
        return set()
    i, j = i[rivals], j[rivals]
    areas = shapely.area(shapes)
    same = shapely.area(shapely.intersection(shapes[i], shapes[j])) > SAME_OBJECT * np.minimum(
        areas[i], areas[j]
    )
    same &= np.maximum(areas[i], areas[j]) < MOST_LARGER * np.minimum(areas[i], areas[j])
    involved = {labels[index].submission__task for index in (*i[same], *j[same])}
    grounds = dict(_grounds(list(involved)))

    def claim(index: int) -> tuple[bool, float, int]:
        return (
            grounds[labels[index].submission__task].intersects(shapes[index].point_on_surface()),
            areas[index],
            -labels[index].pk,
        )

    return {labels[min(pair, key=claim)].pk for pair in zip(i[same], j[same], strict=True)}


@prepared
def _grounds(tasks: list[int]) -> QuerySet[Task, Any]:
    return Task.objects.filter(pk__in=tasks).values_list("pk", "geometry")
