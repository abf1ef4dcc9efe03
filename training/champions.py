"""Training a challenger, and deciding whether it takes over."""

import secrets
import time

from django.conf import settings
from django.db import transaction
from django.db.models import Max

from hub.errors import HubError
from hub.files import stored_path
from hub.progress import Progress, stage
from hub.projects.models import Project
from training.examples import exam, learnable_submissions, lesson
from training.models import Model, champion_of


def train_challenger(project: Project, progress: Progress, deep: bool = False) -> str:
    """Train on the accepted work, and say how the new model did."""
    started = time.monotonic()
    progress(0, "Gathering accepted labels")
    submission_ids = sorted(learnable_submissions(project))
    given = lesson(project)
    if not given.training.shapes:
        raise HubError(
            f"There is nothing to learn from yet: "
            f"no accepted task outside the test split has {project.recipe.things}."
        )
    progress(0.01, "Loading the encoder")
    from training.workshop import Workshop, load

    workshop = Workshop(project)
    champion = champion_of(project)
    # A champion from another basis may have trained on what is now validation ground. It can be
    # neither a starting point nor a fair rival.
    rival = champion if champion and champion.basis == given.basis else None
    previous = load(rival) if rival else None
    fitted = workshop.fit(given, previous, deep, stage(progress, 0.02, 0.85))

    metrics = {
        "validation": workshop.metrics(fitted, given.validation, _titled(progress, 0.85, 0.88, "validation"))
    }
    to_beat = previous and workshop.metrics(
        previous, given.validation, _titled(progress, 0.88, 0.9, "validation")
    )
    metrics["test"] = workshop.metrics(fitted, exam(project), _titled(progress, 0.9, 0.99, "test"))

    model = Model(
        project=project,
        parent=rival,
        won=not to_beat or metrics["validation"]["f1"] > to_beat["f1"],
        deep=deep,
        encoder=settings.ENCODER,
        weights=f"{project.folder}/models/{secrets.token_hex(8)}.safetensors",
        card=fitted.describe(),
        basis=given.basis,
        metrics={split: scores for split, scores in metrics.items() if scores},
        cutoff=fitted.cutoff,
        label_count=given.label_count,
        submission_ids=submission_ids,
        seconds=time.monotonic() - started,
    )
    progress(0.99, "Saving the model")
    stored_path(model.weights).parent.mkdir(parents=True, exist_ok=True)
    fitted.save(stored_path(model.weights))
    _enter(model)

    result = (
        "with too little ground to score it"
        if model.f1 is None
        else f"and scored F1 {model.f1:.2f} on validation"
    )
    summary = f"{model} learned from {model.label_count:,} labels {result}."
    if model.won or not to_beat:
        return f"{summary} It is the champion."
    return f"{summary} {champion} scores {to_beat['f1']:.2f} there, and stays champion."


def _titled(progress: Progress, start: float, end: float, split: str) -> Progress:
    return stage(lambda share, _: progress(share, f"Scoring on {split} ground"), start, end)


@transaction.atomic
def _enter(model: Model) -> None:
    project = model.project
    project.lock()
    model.version = project.trained.aggregate(last=Max("version", default=0))["last"] + 1
    if model.won:
        project.trained.update(is_champion=False)
        model.is_champion = True
    model.save()
