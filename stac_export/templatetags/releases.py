"""What the project page's releases panel shows."""

from typing import Any

from django import template

from hub.jobs.queue import jobs_of
from hub.projects.models import Project
from hub.recipes.metrics import Metric
from labeling.tasks.models import Split
from stac_export import jobs
from stac_export.building.chips import accepted_tasks
from stac_export.flags import flags_on
from stac_export.models import Release, Schedule
from training.grades.tables import score_rows

LISTED = 5
register = template.Library()
register.filter("flags", flags_on)
register.filter(score_rows)


@register.filter
def split_title(split: str) -> str:
    return str(Split(split).label)


@register.simple_tag
def headline(metric: str, scores: dict[str, Any]) -> dict[str, Any]:
    return {"name": Metric(metric).label, "score": scores.get(metric)}


@register.simple_tag
def publishing_of(project: Project, user: Any) -> dict[str, Any]:
    releases = list(Release.objects.listed_for(user).filter(project=project)[: LISTED + 1])
    return {
        "releases": releases[:LISTED],
        "has_more": len(releases) > LISTED,
        "schedule": Schedule.objects.filter(project=project).first() if user.is_organiser else None,
        "has_model": project.trained.filter(is_champion=True).exists(),
        "periods": Schedule.Period.choices,
        "has_work": accepted_tasks(project).exists(),
        "job": jobs_of(project, jobs.publish).defer("log").first() if user.is_organiser else None,
    }
