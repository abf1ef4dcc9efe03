"""All that is known about a project's champion, for the model page and the API."""

import dataclasses
from typing import Any

from hub.accounts.models import User
from hub.projects.models import Project
from training.grades.advice import grade_findings
from training.reports.advice import findings
from training.reports.usage import usage

# These show the model's outlines on blind tasks, which those who map or review them must not see.
FOR_ORGANISERS = ("mistakes", "pictures")


def overview(project: Project, user: User) -> dict[str, Any]:
    champion = project.trained.filter(is_champion=True).values("version", "report").first()
    report = champion["report"] if champion else None
    history = list(project.trained.defer("submission_ids", "report", "card"))
    advise = grade_findings if project.recipe.learner == "object" else findings
    return {
        "champion": champion and champion["version"],
        "report": report
        and {k: v for k, v in report.items() if user.is_organiser or k not in FOR_ORGANISERS},
        "findings": [dataclasses.asdict(each) for each in advise(report, history)] if report else [],
        "suggestions": usage(project),
    }
