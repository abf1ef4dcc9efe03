"""The tables on the model page of a grading project."""

from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from hub.accounts.models import User
from hub.projects.models import Project
from training.grades.elsewhere import events
from training.learners.objects.model import COLUMNS, IMAGERY, PHOTOS

ALONE = {
    IMAGERY: gettext_lazy("Imagery alone"),
    PHOTOS: gettext_lazy("Photos alone"),
    COLUMNS: gettext_lazy("Hazards and tables alone"),
}
LISTED_COLUMNS = 12


def tables_for(project: Project, user: User) -> dict[str, Any]:
    champion = project.trained.filter(is_champion=True).defer("submission_ids").first()
    if champion is None:
        return {}
    report, classes = champion.report or {}, [_(each.title) for each in project.recipe.classes]
    held_out = _("Held out in turn") if champion.basis == champion.Basis.FOLDS else _("Validation")
    grounds = {held_out: champion.metrics.get("validation"), _("Test"): champion.metrics.get("test")}
    others = events(project) if user.is_organiser else []
    grounds |= {
        _("Another event: %(name)s") % {"name": each}: champion.trials.get(each.slug) for each in others
    }
    return {
        "best": champion,
        "scored": [
            (title, scores, score_rows(scores, champion.metric))
            for title, scores in grounds.items()
            if scores
        ],
        "classes": classes,
        "confusion": list(zip(classes, report.get("confusion", ()), strict=False)),
        "importance": [
            (name, share) for name, share in report.get("importance", ())[:LISTED_COLUMNS] if share >= 0.005
        ],
        "events": others,
    }


def score_rows(scores: dict[str, Any], metric: str) -> list[dict[str, Any]]:
    alone = [(ALONE[name], each) for name, each in scores.get("alone", {}).items()]
    rows = [*alone, (_("All together") if alone else _("The model"), scores)]
    return [{**each, "title": title, "score": each.get(metric)} for title, each in rows]
