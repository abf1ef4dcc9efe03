"""A project at a glance, across every package."""

from typing import Any

from django.db.models import Count

from hub.projects.models import Project
from labeling.tasks.totals import totals
from training.models import champion_of


def status(project: Project) -> dict[str, Any]:
    counts, champion = totals(project), champion_of(project)
    return {
        "project": project.slug,
        "area_km2": round(project.area_km2, 6),
        "tasks": counts.tasks,
        "tasks_by_state": counts.by_state,
        "tasks_by_split": dict(project.tasks.values_list("split").annotate(Count("pk"))),
        "footprints": project.footprints.count(),
        "labels": project.labels.count(),
        "models": project.trained.count(),
        "releases": project.releases.count(),
        "champion": champion
        and {"version": champion.version, "metric": champion.metric, "metrics": champion.metrics},
    }
