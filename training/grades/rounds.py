"""One round of training on a project's grades, and the contest for champion."""

import time
from collections import Counter
from dataclasses import replace
from typing import Any

import numpy as np
import shapely
from django.conf import settings

from hub.errors import HubError
from hub.progress import Progress, stage
from hub.projects.models import Project
from hub.recipes.metrics import Metric
from labeling.tasks.models import Split
from training.champions import enter, verdict_on
from training.examples import FEWEST_VALIDATION_LABELS, learnable_submissions
from training.grades.assessment import store_assessment
from training.grades.keeping import as_answers, as_assessment, current_assessment, load_weights, store_weights
from training.grades.marking import assessed, marks, report_on
from training.grades.things import Graded, Things
from training.learners.objects.model import ALL, Answers, Question, describe, train
from training.learners.objects.scores import scores_of
from training.models import Model, champion_of
from training.schools import require_shallow
from training.withdrawn import is_tainted

SCARCE = 10


def train_round(project: Project, progress: Progress, deep: bool = False) -> str:
    """Train afresh on all grades, and give any borrowed model its chance."""
    require_shallow(project, deep)
    progress(0, "Gathering accepted grades")
    contest = Contest(project)
    outcomes = [contest.train(progress)]
    borrowed = project.trained.filter(is_borrowed=True).exclude(basis=contest.basis)
    return " ".join(
        [*outcomes, *(contest.try_as_it_is(model, stage(progress, 0.99, 1)) for model in borrowed)]
    )


class Contest:
    def __init__(self, project: Project) -> None:
        self.started = time.monotonic()
        # Read first: work accepted meanwhile then counts as news, and is never taken for learned.
        self.submission_ids = sorted(learnable_submissions(project))
        self.project, self.things = project, Things(project)
        self.training, self.validation = (
            self.things.graded(each) for each in (Split.TRAIN, Split.VALIDATION)
        )
        self.label_count, self.basis = len(self.training.rows) + len(self.validation.rows), Model.Basis.SPLIT
        if not self._split_can_judge():
            self.training = self.validation = self.things.graded(Split.TRAIN, Split.VALIDATION)
            self.basis = Model.Basis.FOLDS

    def _split_can_judge(self) -> bool:
        recipe, truth = self.project.recipe, self.validation.truth
        if not FEWEST_VALIDATION_LABELS <= len(truth) <= len(self.training.rows) / 2:
            return False
        if recipe.headline != Metric.AUROC:
            return len(np.unique(truth)) > 1
        severe = np.array(recipe.severe)[truth]
        return min(severe.sum(), (~severe).sum()) >= FEWEST_VALIDATION_LABELS / 3

    def train(self, progress: Progress) -> str:
        project, things, given, recipe = self.project, self.things, self.training, self.project.recipe
        if len(np.unique(given.truth)) < 2:
            raise HubError(
                "There is nothing to learn from yet: it takes at least two different answers "
                "in accepted tasks outside the test split."
            )
        evidence, projections = things.evidence(stage(progress, 0, 0.9))
        progress(0.9, "Fitting the model")
        question = Question(
            len(recipe.classes), any(recipe.severe), recipe.headline in (Metric.AUROC, Metric.MACRO_F1)
        )
        trained = train(evidence, question, given.rows, given.truth, things.groups(given.rows))
        fitted = replace(trained.model, projections=projections, plan=things.plan, encoder=settings.ENCODER)
        model = Model(
            project=project,
            encoder=settings.ENCODER if fitted.kernels else "",
            card=describe(fitted),
            metric=recipe.headline,
            report={"importance": list(trained.importance.items()), "scarce": self._scarce()},
            cutoff=0,
            inputs=things.inputs,
            label_count=self.label_count,
            submission_ids=self.submission_ids,
        )
        self._judge(model, trained.answers, stage(progress, 0.95, 0.99))
        progress(0.99, "Saving the model")
        model.assessment = store_assessment(project, as_assessment(things, trained.answers[ALL]))
        model.weights, model.seconds = store_weights(fitted, project), time.monotonic() - self.started
        return f"{enter(model)} learned from {model.label_count:,} labels. {verdict_on(model)}"

    def try_as_it_is(self, borrowed: Model, progress: Progress) -> str:
        fitted = load_weights(borrowed)
        self._judge(borrowed, fitted.answer(self.things.evidence_for(fitted, progress)), progress)
        return f"{enter(borrowed)} is {borrowed.ancestry[-1]['name']} as it came. {verdict_on(borrowed)}"

    def _scarce(self) -> list[tuple[str, int]]:
        """The title of each class that it has met only a few times, with how many."""
        recipe, counts = self.project.recipe, Counter(self.training.truth.tolist())
        met = [(each.title, counts[index]) for index, each in enumerate(recipe.classes)]
        return [] if recipe.number else [(title, count) for title, count in met if count < SCARCE]

    def _judge(self, model: Model, answers: dict[str, Answers], progress: Progress) -> None:
        validation, rival = unseen(self.things, self.validation, model.seen), champion_of(self.project)
        model.basis, model.gain, model.won = self.basis, None, not model.is_borrowed
        if rival and rival != model and not is_tainted(rival):
            theirs = as_answers(current_assessment(rival, progress).of(self.things.ids))
            # Held out in turn, a model is blinder to new labels than its elder, so it just takes over.
            if rival.is_borrowed or model.is_borrowed or rival.basis == self.basis == Model.Basis.SPLIT:
                self._compare(model, answers[ALL], theirs, unseen(self.things, validation, rival.seen))
        test = unseen(self.things, self.things.graded(Split.TEST), model.seen)
        scores = {
            "validation": marks(self.things, answers, validation),
            "test": marks(self.things, answers, test),
        }
        model.metrics = {split: each for split, each in scores.items() if each}
        model.report = (model.report or {}) | report_on(self.project.recipe, answers[ALL], validation)

    def _compare(self, model: Model, ours: Answers, theirs: Answers, graded: Graded) -> None:
        fair = assessed(ours, assessed(theirs, graded))
        if not len(fair.rows):
            return
        both: list[dict[str, Any]] = [
            scores_of(each.of(fair.rows), fair.truth, self.project.recipe.severe) for each in (ours, theirs)
        ]
        if model.metric in both[0]:
            model.gain = both[0][model.metric] - both[1][model.metric]
        # Squared error moves with every chance, and so is far steadier than a headline on a few rare cases.
        model.won = both[0]["loss"] < both[1]["loss"] - 1e-6


def unseen(things: Things, graded: Graded, seen: shapely.Geometry | None) -> Graded:
    """Less those on ground that a model was taught in another project."""
    if not seen:
        return graded
    return graded.where(~shapely.intersects(seen, things.geometry[graded.rows]))
