"""The order in which tasks are served.

A priority's whole part is the organiser's tier. Its fraction is the task's place within that tier.
"""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import shapely
from django.db import transaction
from django.db.models import F

from hub.geo.plane import grown
from hub.geo.polygons import SLIVER_METRES
from hub.geo.vectors import require_overlap
from hub.projects.models import Project
from labeling.tasks.models import Split, Task

# The first blind tasks come early, so that scores soon mean something: one after every so many train tasks.
EARLY_TASKS = 4
EARLY_PACE: dict[str, float] = {Split.VALIDATION: 3, Split.TEST: 5}


def interleaved(splits: Sequence[str]) -> list[float]:
    """A priority below 1 for each task, which keeps their order within a split and mixes the splits."""
    totals = Counter(splits)
    length = totals[Split.TRAIN]
    served: dict[str, itertools.count[int]] = defaultdict(itertools.count)

    def position(split: str) -> float:
        """How many train tasks come before the next one of this split."""
        number = next(served[split])
        if split == Split.TRAIN:
            return number
        early = min(EARLY_TASKS, totals[split])
        pace = min(EARLY_PACE[split], length / (early + 1))
        if number < early:
            return pace * (number + 1)
        return pace * early + (length - pace * early) * (number - early + 1) / (totals[split] - early + 1)

    return [1 - (position(split) + 1) / (length + 2) for split in splits]


@transaction.atomic
def put_first(project: Project, area: shapely.Geometry | None) -> int:
    """Serve the tasks in this area before all others, in place of any earlier choice, and count them."""
    project.lock()
    project.tasks.filter(priority__gte=1).update(priority=F("priority") - 1)
    if area is None:
        return 0
    require_overlap([area], project.area, "The priority area", "the project's area")
    inside = grown(area, -SLIVER_METRES)
    chosen = project.tasks.filter(geometry__intersects=area if inside.is_empty else inside)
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
    Task.objects.bulk_update(tasks.values(), ["priority"])
