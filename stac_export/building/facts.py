"""What a datasheet says of how a release was made, how much it covers and how good it is."""

import hashlib
import json
from dataclasses import asdict
from typing import Any

from django.db.models import Count

from hub.geo.plane import area_km2
from hub.imagery.models import Imagery
from hub.projects.models import Project
from labeling.reviews.quality import Share, quality
from labeling.tasks.models import Submission, Task
from labeling.tasks.totals import totals
from stac_export.building.chips import accepted_tasks
from stac_export.building.draft import Draft
from stac_export.models import Collection


def facts_of(draft: Draft) -> dict[str, Any]:
    project, recipe = draft.project, draft.project.recipe
    accepted, progress, measured = accepted_tasks(project), totals(project), quality(project)
    work = Submission.objects.filter(task__project=project)
    coverage = {
        "area_km2": project.area_km2,
        "finished_km2": sum(map(area_km2, accepted.values_list("accepted__ground", flat=True).iterator())),
        "tasks": progress.possible,
        "accepted_tasks": progress.accepted,
        "unusable_tasks": progress.by_state[Task.State.UNUSABLE],
    }
    return {
        "what": draft.what,
        "shape": recipe.shape,
        "classes": [each.model_dump() for each in recipe.classes],
        "instructions": "\n".join(filter(None, [recipe.instructions, project.instructions])),
        "citation": draft.citation,
        "label_licences": draft.terms.label_licences,
        "label_credits": draft.terms.label_credits,
        "imagery": draft.current and _described(draft.current, Collection.Kind.SOURCE in draft.layers),
        "deliveries": [_described(each, Collection.Kind.SOURCE in draft.layers) for each in draft.deliveries],
        "before": draft.before and _described(draft.before, Collection.Kind.BEFORE in draft.layers),
        "policy": project.policy,
        "people": work.aggregate(count=Count("author", distinct=True))["count"],
        "coverage": coverage,
        "quality": {
            "all_work": _share(measured.of_all_work),
            "unreviewed_work": _share(measured.of_unreviewed_work),
            "tasks_by_level": measured.tasks_by_level,
            "agreement": measured.agreement,
        },
    }


def fingerprint(project: Project, public: bool, predictions: bool) -> str:
    """It differs whenever a new release would."""
    work = list(accepted_tasks(project).order_by("pk").values_list("accepted", "level"))
    champion = list(project.trained.filter(is_champion=True).values_list("pk"))
    layers = list(project.layers.order_by("pk").values_list("key", "licence", "credit", "date"))
    settings = [public, predictions, project.is_sensitive, project.name, project.description]
    return hashlib.sha256(json.dumps([work, champion, layers, settings], default=str).encode()).hexdigest()


def _described(imagery: Imagery, is_included: bool) -> dict[str, Any]:
    return {
        "included": is_included,
        "licence": imagery.licence,
        "credit": imagery.credit,
        "date": imagery.date.isoformat(),
        "date_is_assumed": imagery.date_is_assumed,
        "metres_per_pixel": imagery.metres_per_pixel,
    }


def _share(sample: Share) -> dict[str, float] | None:
    return {**asdict(sample), "low": sample.low, "high": sample.high} if sample.sampled else None
