"""Which model is champion."""

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from hub.errors import Conflict, HubError
from hub.projects.models import Project
from hub.storage.files import discard
from training.models import Model, champion_of
from training.withdrawn import tainted

# The weights of this many past champions are kept to roll back to. Releases have their own copies.
KEPT = 10


@transaction.atomic
def enter(model: Model) -> Model:
    """Store a judged model. If it won it becomes champion, unless another is pinned."""
    project = model.project
    project.lock()
    if model.pk is None:
        model.version = project.trained.aggregate(last=Max("version", default=0))["last"] + 1
        model.save()
    else:
        model.save(update_fields=["basis", "gain", "won", "metrics", "report"])
    # Work may have been withdrawn while it was training.
    model.won = model.won and model.pk not in tainted(project)
    if model.won and not project.trained.filter(pinned=True).exclude(pk__in=tainted(project)).exists():
        _crown(model, pinned=False)
    _forget_old_weights(project)
    return model


@transaction.atomic
def pin(project: Project, version: int | None) -> None:
    """Make this version champion and keep it so. With none, let the next better model take over again."""
    project.lock()
    if version is None:
        project.trained.update(pinned=False)
        return
    model = project.trained.filter(version=version).first()
    if model is None:
        raise HubError(_("%(project)s has no model %(version)s.") % {"project": project, "version": version})
    if not model.weights:
        raise Conflict(
            _("%(model)s is too old: only the last %(kept)s champions' weights are kept.")
            % {"model": model, "kept": KEPT}
        )
    if model.pk in tainted(project):
        raise Conflict(_("%(model)s learned from work that has been withdrawn.") % {"model": model})
    _crown(model, pinned=True)


def verdict_on(model: Model) -> str:
    score = (
        "There is too little ground to score it"
        if model.score is None
        else f"It scores {model.get_metric_display()} {model.score:.2f} on {model.get_basis_display()}"
    )
    if model.metrics.get("validation", {}).get("beats_chance") is False:
        score += ", which is no better than chance"
    champion = champion_of(model.project)
    if champion is None or champion == model:
        return f"{score}, and it is the champion." if champion else f"{score}."
    return f"{score}. {champion} {'is pinned' if model.won else 'is no worse'}, and stays champion."


def dethrone_if_tainted(project: Project) -> None:
    """It stops suggesting at once, without waiting for its successor."""
    if project.trained.filter(is_champion=True, pk__in=tainted(project)).update(
        is_champion=False, pinned=False
    ):
        project.tasks.update(suggested_by=None)


def _crown(model: Model, pinned: bool) -> None:
    model.project.trained.filter(is_champion=True).update(is_champion=False, pinned=False)
    Model.objects.filter(pk=model.pk).update(is_champion=True, pinned=pinned)


def _forget_old_weights(project: Project) -> None:
    others = (
        project.trained.filter(is_champion=False, is_borrowed=False).exclude(weights="").order_by("-version")
    )
    rows = others.values_list("pk", "weights", "assessment")
    old = [*rows.filter(won=True)[KEPT:], *rows.filter(won=False)[1:]]
    project.trained.filter(pk__in=[row[0] for row in old]).update(weights="", assessment="")

    transaction.on_commit(lambda: discard(*(name for row in old for name in row[1:])))
