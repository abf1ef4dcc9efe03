"""What mappers did with suggestions, and whether those made them faster."""

import statistics
from typing import Any

from django.db.models import Count, Q

from hub.projects.models import Project
from labeling.tasks.models import Label, Split, Submission

RECENT = 2000
FEWEST_OBJECTS = 3
FEWEST_TASKS = 3


def usage(project: Project) -> dict[str, Any]:
    """Over the latest submissions. Shapes carried over from earlier work are not counted again."""
    mapped = Submission.objects.filter(task__project=project, kind=Submission.Kind.MAPPED)
    fresh = Q(labels__source=None)
    if project.recipe.shape != "grade":
        fresh &= Q(labels__footprint=None)
    offered = fresh & Q(labels__suggestion__traced=False)
    rows = list(
        Submission.objects.filter(pk__in=list(mapped.order_by("-pk").values_list("pk", flat=True)[:RECENT]))
        .values("pk")
        .annotate(
            made=Count("labels", filter=fresh),
            accepted=Count("labels", filter=offered & Q(labels__origin=Label.Origin.SUGGESTED)),
            edited=Count("labels", filter=offered & Q(labels__origin=Label.Origin.EDITED)),
        )
        .values("made", "accepted", "edited", "rejected", "seconds", "assisted", "task__split")
    )
    return {
        "accepted": sum(row["accepted"] for row in rows),
        "edited": sum(row["edited"] for row in rows),
        "rejected": sum(len(row["rejected"]) for row in rows),
        "assisted": _pace([row for row in rows if row["assisted"]]),
        "blind": _pace([row for row in rows if row["task__split"] != Split.TRAIN]),
    }


def _pace(rows: list[Any]) -> dict[str, Any]:
    """The median, since a task left open over lunch would swamp a mean."""
    paces = [row["seconds"] / row["made"] for row in rows if row["seconds"] and row["made"] >= FEWEST_OBJECTS]
    return {
        "tasks": len(paces),
        "seconds_per_object": statistics.median(paces) if len(paces) >= FEWEST_TASKS else None,
    }
