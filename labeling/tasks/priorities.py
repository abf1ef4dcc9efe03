"""The order in which tasks are served.

A priority's whole part is the organiser's tier. Its fraction is the task's place within that tier.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import shapely
from django.db import transaction
from django.db.models import Exists, F, OuterRef, Q

from hub.geo.plane import grown
from hub.geo.polygons import SLIVER_METRES
from hub.geo.vectors import require_overlap
from hub.prepared import Change, prepared_update
from hub.projects.models import Project
from labeling.tasks.models import Lease, Placement, Split, Task

# The first blind tasks come early, so that scores soon mean something: one after every so many train tasks.
EARLY_TASKS = 4
EARLY_PACE: dict[str, float] = {Split.VALIDATION: 3, Split.TEST: 5}
# `interleaved` stays below this, which leaves the front of the first tier for what a model asks.
FRONT = 1 - 1e-7


def interleaved(splits: Sequence[str]) -> list[float]:
    """A priority below 1 for each task, which keeps their order within a split and mixes the splits."""
    totals = Counter(splits)
    served: dict[str, itertools.count[int]] = defaultdict(itertools.count)
    return [1 - (_position(s, next(served[s]), totals) + 1) / (totals[Split.TRAIN] + 2) for s in splits]


def _position(split: str, number: int, totals: Counter[str]) -> float:
    """How many train tasks come before this split's task of this number."""
    if split == Split.TRAIN:
        return number
    length, early = totals[Split.TRAIN], min(EARLY_TASKS, totals[split])
    pace = min(EARLY_PACE[split], length / (early + 1))
    if number < early:
        return pace * (number + 1)
    return pace * early + (length - pace * early) * (number - early + 1) / (totals[split] - early + 1)


def bring_forward(project: Project, batches: Sequence[Task]) -> None:
    """Serve these next, in order, and among them the blind tasks whose turn comes meanwhile.

    Only the organiser's area and earlier batches that people have begun come sooner. Hold the project's lock.
    """
    leases = Lease.objects.filter(task=OuterRef("pk"), purpose=Lease.Purpose.MAP, trial__in=["", "vote"])
    tasks = project.tasks.alias(is_taken=Exists(leases.filter(Q(ended=False) | ~Q(answer=""))))
    taken = Counter(tasks.filter(is_taken=True).values_list("split", flat=True))
    waiting = tasks.filter(state=Task.State.OPEN).order_by("-priority", "pk")
    totals = taken + Counter(waiting.filter(is_taken=False).values_list("split", flat=True))

    begun = waiting.filter(priority__gte=FRONT, priority__lt=1).exclude(is_taken=False, is_asked=False)
    places = dict.fromkeys(begun.values_list("pk", flat=True), -1.0)
    places |= {batch.pk: taken[Split.TRAIN] + number + 0.5 for number, batch in enumerate(batches)}
    for split in EARLY_PACE:
        blind = waiting.filter(split=split, is_taken=False, priority__lt=1).values_list("pk", "priority")
        for number, (key, priority) in enumerate(blind, taken[split]):
            position = _position(split, number, totals)
            if priority < FRONT and (not batches or position > taken[Split.TRAIN] + len(batches)):
                break
            places[key] = position
    order = sorted(places, key=places.__getitem__)
    priorities = {key: 1 - (1 - FRONT) * (rank + 1) / (len(order) + 1) for rank, key in enumerate(order)}
    Task.objects.bulk_update([Task(pk=key, priority=each) for key, each in priorities.items()], ["priority"])
    for batch in batches:
        batch.priority = priorities[batch.pk]


@transaction.atomic
def put_first(project: Project, area: shapely.Geometry | None) -> int:
    """Serve the tasks in this area before all others, in place of any earlier choice, and count them."""
    project.lock()
    project.tasks.filter(priority__gte=1).update(priority=F("priority") - 1)
    if area is None:
        return 0
    require_overlap([area], project.area, "The priority area", "the project's area")
    inside = grown(area, -SLIVER_METRES)
    tiles = project.tasks.filter(geometry__intersects=area if inside.is_empty else inside)
    # The model's batches come next in any case.
    batches = Placement.objects.filter(tile__in=tiles, batch__is_asked=False).values("batch")
    chosen = project.tasks.filter(Q(pk__in=tiles) | Q(pk__in=batches))
    return chosen.update(priority=F("priority") + 1)


@transaction.atomic
def reorder(project: Project, task_ids: Sequence[int]) -> None:
    """Have these tasks swap places, so that within each tier they are served in this order."""
    project.lock()
    tasks = project.tasks.only("priority").in_bulk(task_ids)
    tiers = defaultdict(list)
    for key in task_ids:
        tiers[math.floor(tasks[key].priority)].append(tasks[key])
    for tier in tiers.values():
        for task, place in zip(tier, sorted((task.priority for task in tier), reverse=True), strict=True):
            task.priority = place
    for task in tasks.values():
        _place(task, task.priority)


@prepared_update
def _place(task: Task, priority: float) -> Change:
    return Task.objects.filter(pk=task.pk), {"priority": priority}
