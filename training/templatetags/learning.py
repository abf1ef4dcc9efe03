"""What the project page's model panel shows."""

from typing import Any

from django import template

from hub.jobs.models import Job
from hub.jobs.queue import jobs_of
from hub.projects.models import Project
from hub.recipes.metrics import MEANINGS, Metric
from training import jobs
from training.reports.curve import learning_curve

register = template.Library()


@register.filter
def meaning(metric: str) -> str:
    return str(MEANINGS[Metric(metric)])


@register.simple_tag
def learning_of(project: Project) -> dict[str, Any]:
    models = list(project.trained.defer("submission_ids", "card", "report"))
    return {
        "champion": next((model for model in models if model.is_champion), None),
        "curve": learning_curve(models),
        "training": project.jobs.filter(kind__in=[jobs.train.name, jobs.tune.name, jobs.borrow.name])
        .exclude(state=Job.State.SCHEDULED)
        .first(),
        "suggesting": jobs_of(project, jobs.suggest).first(),
    }
