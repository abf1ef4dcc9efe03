"""Training challengers, and deciding on validation whether each takes over."""

import time
from typing import Any

from django.conf import settings

from hub.progress import Progress, stage
from hub.projects.models import Project
from training import workshop
from training.champions import enter, verdict_on
from training.examples import Lesson, exam, unseen
from training.learners.ground import Examples
from training.learners.pixel import PixelModel
from training.learners.pooling import object_size
from training.models import Model, champion_of
from training.withdrawn import is_tainted


class Contest:
    """One round on one lesson. Each step returns a sentence on how it went."""

    def __init__(self, project: Project, lesson: Lesson) -> None:
        self.project, self.lesson = project, lesson
        self.workshop = workshop.Workshop(project)
        self.object_size = 0 if project.recipe.is_cut else object_size(lesson.training.shapes)

    @property
    def rival(self) -> Model | None:
        """The champion, unless it may have trained on what is now validation ground or withdrawn work."""
        champion = champion_of(self.project)
        if is_tainted(champion):
            return None
        return (
            champion if champion and (champion.is_borrowed or champion.basis == self.lesson.basis) else None
        )

    def untried(self) -> list[Model]:
        """Borrowed models that this lesson can judge for the first time."""
        borrowed = self.project.trained.filter(is_borrowed=True).exclude(basis=self.lesson.basis)
        return [model for model in borrowed if unseen(self.lesson.validation, model).shapes]

    def train(self, parent: Model | None, progress: Progress, deep: bool = False) -> str:
        started, lesson = time.monotonic(), self.lesson
        previous = parent and workshop.load(parent, self.object_size if parent.is_borrowed else None)
        fitted = self.workshop.fit(
            lesson.training,
            unseen(lesson.validation, parent),
            stage(progress, 0, 0.85),
            class_count=len(self.project.recipe.classes),
            previous=previous,
            deep=deep,
        )
        model = Model(
            project=self.project,
            parent=parent,
            ancestry=parent.ancestry if parent else [],
            seen=parent and parent.seen,
            deep=deep or bool(parent and parent.deep),
            encoder=settings.ENCODER,
            metric=self.project.recipe.headline,
            card=fitted.describe(),
            cutoff=fitted.cutoff,
            object_size=self.object_size,
            label_count=lesson.label_count,
            submission_ids=lesson.submission_ids,
        )
        self._judge(model, fitted, stage(progress, 0.85, 0.99))
        progress(0.99, "Saving the model")
        model.weights, model.seconds = workshop.store(fitted, self.project.folder), time.monotonic() - started
        start = f", starting from {parent.ancestry[-1]['name']}" if parent and parent.is_borrowed else ""
        return f"{enter(model)} learned from {model.label_count:,} labels{start}. {verdict_on(model)}"

    def try_as_it_is(self, borrowed: Model, progress: Progress) -> str:
        self._judge(borrowed, workshop.load(borrowed), progress)
        return f"{enter(borrowed)} is {borrowed.ancestry[-1]['name']} as it came. {verdict_on(borrowed)}"

    def _judge(self, model: Model, fitted: PixelModel, progress: Progress) -> None:
        def scores(learned: PixelModel, examples: Examples, split: str, *span: float) -> dict[str, Any]:
            report = stage(lambda share, _: progress(share, f"Scoring on {split} ground"), *span)
            return self.workshop.metrics(learned, examples, report)

        rival = self.rival
        own = scores(fitted, unseen(self.lesson.validation, model), "validation", 0, 0.2)
        model.basis, model.gain = self.lesson.basis, None
        if rival and rival != model:
            # Both are scored now, on the same ground, and on none that either was taught elsewhere.
            fair = unseen(self.lesson.validation, model, rival)
            ours = own if rival.seen == model.seen else scores(fitted, fair, "validation", 0.2, 0.3)
            theirs = scores(workshop.load(rival), fair, "validation", 0.3, 0.4)
            model.gain = ours[model.metric] - theirs[model.metric] if ours and theirs else None
        # With nothing to compare on, the model that has learned more wins.
        model.won = model.gain > 0 if model.gain is not None else not model.is_borrowed
        test = scores(fitted, unseen(exam(self.project), model), "test", 0.4, 1) if model.won else {}
        model.metrics = {split: each for split, each in [("validation", own), ("test", test)] if each}
