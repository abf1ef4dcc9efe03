"""Fitting click-to-trace to a project's labels. Importing this module loads torch."""

import secrets

import numpy as np
from django.conf import settings
from django.db import transaction

from hub.errors import HubError
from hub.progress import Progress, stage
from hub.projects.models import Project
from hub.storage.files import discard, stored_path, storing
from training.examples import Lesson, lesson, unseen
from training.learners.ground import Outline
from training.learners.pooling import object_size
from training.learners.published import locate
from training.learners.tracing import lessons
from training.learners.tracing.candidates import read_candidates
from training.learners.tracing.tracer import Tracer
from training.models import champion_of
from training.tracing.models import Tuning
from training.tracing.setups import Setup, setup_of
from training.tracing.tiles import prepare
from training.weights import tracer_weights

# These bound a tuning's time and memory, however large the project.
MOST_TRAINING_TILES, MOST_VALIDATION_TILES = 160, 50


def tune(project: Project, progress: Progress) -> str:
    """Tune on the accepted work, keep the result if it is better on validation, and say how it did."""
    progress(0, "Gathering accepted labels")
    given, current = lesson(project), setup_of(project)
    setup = current
    if given.training.shapes:
        setup = current.for_tuning(object_size(given.training.shapes))
    grid, champion = setup.grid, champion_of(project)
    shapes, places = lessons.choose(given.training, grid, MOST_TRAINING_TILES)
    if not shapes:
        raise HubError(
            f"There is nothing to learn from yet: "
            f"no accepted task outside the test split has {project.recipe.things}."
        )
    held_out, held_places = lessons.choose(unseen(given.validation, champion), grid, MOST_VALIDATION_TILES)
    trials = lessons.trials_on(held_out)
    # A champion from another basis may have trained on this ground, and would seem better than it is.
    asks_champion = bool(trials) and champion is not None and champion.basis == given.basis

    def candidates_at(point: np.ndarray) -> list[Outline]:
        return read_candidates(grid, grid.place_of(point))[1] if asks_champion else []

    with tracer_weights():
        published = Tracer.published(locate(settings.TRACER))
    prepare(setup, places, False, stage(progress, 0.02, 0.35))
    prepare(setup, held_places, asks_champion, stage(progress, 0.35, 0.5))
    tracer = lessons.tuned(published, grid, shapes, stage(progress, 0.5, 0.9))
    tuning = Tuning(
        project=project,
        source=settings.TRACER,
        encoder=settings.ENCODER,
        resolution=grid.resolution,
        asks_champion=asks_champion,
        basis=given.basis,
        label_count=given.label_count,
    )
    learned = f"Click to trace learned from {len(shapes):,} labels"
    if not trials:
        _adopt(tuning, tracer)
        return f"{learned}, with too little ground to score it."

    tracer = lessons.blended(tracer, grid, trials, candidates_at)
    rival = _fair_rival(current, setup, given) or published
    tuning.iou = lessons.mean_iou(tracer, grid, trials, candidates_at, stage(progress, 0.9, 0.95))
    to_beat = lessons.mean_iou(rival, grid, trials, candidates_at, stage(progress, 0.95, 1))
    scores = f"{learned}. One click scores IoU {tuning.iou:.2f} on validation, against {to_beat:.2f} before"
    if tuning.iou <= to_beat:
        tuning.save()
        return f"{scores}, so nothing changes."
    _adopt(tuning, tracer)
    return f"{scores}."


def _fair_rival(current: Setup, setup: Setup, given: Lesson) -> Tracer | None:
    """The tracer in use, unless it is for another scale or may have learned from the validation ground."""
    tuning = current.tuning
    if tuning and tuning.basis == given.basis and current.grid == setup.grid:
        return Tracer.load(stored_path(tuning.weights))
    return None


def _adopt(tuning: Tuning, tracer: Tracer) -> None:
    project = tuning.project
    tuning.weights = f"{project.folder}/tracers/{secrets.token_hex(8)}.safetensors"
    with storing(tuning.weights) as draft:
        tracer.save(draft)
    with transaction.atomic():
        project.lock()
        replaced = list(project.tunings.exclude(weights="").values_list("weights", flat=True))
        project.tunings.update(weights="")
        tuning.save()
    discard(*replaced)
