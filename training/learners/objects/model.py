"""The object learner: a class or a number for each thing, from its pictures, neighbours and columns."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, field, replace
from typing import Any

import numpy as np

from training.learners.errors import NothingToLearn
from training.learners.objects.blend import Blend, class_weights
from training.learners.objects.columns import Input, Row, choose_inputs, matrix_of
from training.learners.objects.digests import Projection
from training.learners.objects.forest import Forest
from training.learners.objects.kernel import Kernel
from training.learners.objects.neighbours import folds_of, neighbourhood
from training.learners.objects.sources import PLANS

IMAGERY, PHOTOS, COLUMNS, ALL = "imagery", "photos", "columns", "all"
FOLDS = 5
# A class that is sixteen times rarer weighs twice as much.
RARITY = 0.25
NEIGHBOURS_TRUST = 0.3
SHUFFLED_ROWS = 1500
NOT_ASSESSED = -1


@dataclass(frozen=True)
class Question:
    width: int
    """How many classes there are, or 1 for a number."""
    is_ordered: bool = False
    """The classes lie along a scale."""
    is_balanced: bool = False
    """Rare classes count as much as common ones."""


@dataclass(frozen=True)
class Evidence:
    """What is known of some things. Each field has a row for each."""

    columns: Sequence[Row]
    digests: dict[str, np.ndarray] = field(default_factory=dict)
    places: np.ndarray | None = None

    @property
    def is_assessable(self) -> np.ndarray:
        """Where there is imagery, a thing that no picture shows gets no answer."""
        shown = [np.isfinite(each[:, 0]) for each in self.digests.values()]
        return np.any(shown, axis=0) if IMAGERY in self.digests else np.ones(len(self.columns), bool)


@dataclass(frozen=True)
class Answers:
    grades: np.ndarray
    outputs: np.ndarray
    """Each class's chance, or the number. NaN if it is not assessed."""

    def of(self, rows: np.ndarray) -> "Answers":
        return Answers(self.grades[rows], self.outputs[rows])


@dataclass(frozen=True)
class ObjectModel:
    question: Question
    kernels: dict[str, Kernel]
    forest: Forest | None
    inputs: list[Input]
    centre: float
    spread: float
    blends: dict[str, Blend] = field(default_factory=dict)
    """Of all sources together and, if there are several, of each alone."""
    preferences: dict[str, np.ndarray] = field(default_factory=dict)
    # How to come by the digests of other things.
    projections: dict[str, Projection] = field(default_factory=dict)
    plan: str = ""
    encoder: str = ""

    @property
    def sources(self) -> list[str]:
        return [*self.kernels, *[COLUMNS] * (self.forest is not None)]

    def answer(self, evidence: Evidence) -> dict[str, Answers]:
        """By each blend."""
        return self.answers_from(self.scores(evidence, np.full(len(evidence.columns), FOLDS)), evidence)

    def scores(self, evidence: Evidence, versions: np.ndarray) -> dict[str, np.ndarray]:
        """For each source, (thing, kind, score). A version below FOLDS never saw that fold."""
        scores, rows = {}, np.arange(len(versions))
        for name, kernel in self.kernels.items():
            lacking = np.full((len(rows), kernel.landmarks.shape[1]), np.nan, np.float32)
            digests = evidence.digests.get(name, lacking)
            kinds = [kernel.scores(digests)]
            if name == IMAGERY:
                places = np.zeros((len(rows), 2)) if evidence.places is None else evidence.places
                around = neighbourhood(places, np.isfinite(digests[:, 0]))
                kinds.append((around @ kinds[0].reshape(len(rows), -1)).reshape(kinds[0].shape))
            scores[name] = np.stack([each[rows, versions] for each in kinds], axis=1)
        if self.forest:
            scores[COLUMNS] = self.forest.scores(matrix_of(evidence.columns, self.inputs), versions)[:, None]
        return scores

    def answers_from(self, scores: dict[str, np.ndarray], evidence: Evidence) -> dict[str, Answers]:
        answers, is_assessable = {}, evidence.is_assessable
        for name, blend in self.blends.items():
            outputs = blend(_of(scores, name)) * self.spread + self.centre
            grades = np.where(is_assessable, (outputs * self.preferences[name]).argmax(axis=1), NOT_ASSESSED)
            outputs[~is_assessable] = np.nan
            answers[name] = Answers(grades, outputs)
        return answers


@dataclass(frozen=True)
class Trained:
    model: ObjectModel
    answers: dict[str, Answers]
    """For every thing. Those that it learned from are answered by the version that did not."""
    importance: dict[str, float]
    """How much worse the forest does when a column is shuffled, as a share of all columns' harm."""


def train(
    evidence: Evidence, question: Question, rows: np.ndarray, truth: np.ndarray, groups: np.ndarray
) -> Trained:
    """Learn that these rows have these classes or numbers. Rows of one group are held out together."""
    usable = evidence.is_assessable[rows]
    rows, truth, groups = rows[usable], truth[usable], groups[usable]
    if len(np.unique(truth)) < 2:
        raise NothingToLearn("There is nothing to learn from yet: it takes at least two different answers.")
    folds = folds_of(groups if len(np.unique(groups)) >= FOLDS else np.arange(len(rows)), FOLDS)
    if question.width == 1:
        centre, spread = float(truth.mean()), float(truth.std())
        targets, weights = (truth[:, None] - centre) / spread, np.ones(len(rows))
    else:
        centre, spread, targets = 0, 1, np.eye(question.width)[truth]
        weights = (targets @ targets.mean(axis=0)) ** -RARITY
        weights /= weights.mean()

    kernels = {}
    for name, digests in evidence.digests.items():
        if len(shown := np.flatnonzero(np.isfinite(digests[rows, 0]))) > 1:
            centred = targets[shown] - np.average(targets[shown], axis=0, weights=weights[shown])
            kernels[name] = Kernel.fit(digests[rows[shown]], centred, weights[shown], folds[shown], FOLDS)
    known = [evidence.columns[row] for row in rows]
    inputs = choose_inputs(known)
    matrix, centred = matrix_of(known, inputs), targets - targets.mean(axis=0)
    forest = Forest.fit(matrix, centred, folds, FOLDS) if inputs else None
    model = ObjectModel(question, kernels, forest, inputs, centre, spread)
    if not model.sources:
        raise NothingToLearn(
            "There is nothing to learn from: what was graded has no imagery, photo or column."
        )

    versions = np.full(len(evidence.columns), FOLDS)
    versions[rows] = folds
    scores = model.scores(evidence, versions)
    blends, preferences = {}, {}
    for name in [ALL, *model.sources * (len(model.sources) > 1)]:
        trust = np.concatenate([[1, NEIGHBOURS_TRUST][: each.shape[1]] for each in _chosen(scores, name)])
        given = _of(scores, name)
        blends[name] = Blend.fit(given[rows], targets, trust / trust.sum(), question.is_ordered)
        everywhere = blends[name](given[evidence.is_assessable])
        preferences[name] = class_weights(everywhere) if question.is_balanced else np.ones(question.width)
    model = replace(model, blends=blends, preferences=preferences)
    importance = _importance(forest, inputs, matrix, centred, folds) if forest else {}
    return Trained(model, model.answers_from(scores, evidence), importance)


def describe(model: ObjectModel) -> dict[str, Any]:
    """Facts for a model card."""
    methods = {
        IMAGERY: "kernel ridge regression on DINOv2 features of each footprint and its surroundings",
        PHOTOS: "kernel ridge regression on DINOv2 features of ground photos",
        COLUMNS: "random forests on columns",
    }
    return {
        "architecture": f"Calibrated blend of {', and '.join(methods[name] for name in model.sources)}",
        "sources": model.sources,
        "views": [asdict(each) for each in PLANS[model.plan]] if IMAGERY in model.sources else [],
        "columns": sorted({name for name, _ in model.inputs}),
    }


def _chosen(scores: dict[str, np.ndarray], blend: str) -> list[np.ndarray]:
    return [scores[name] for name in sorted(scores) if blend in (ALL, name)]


def _of(scores: dict[str, np.ndarray], blend: str) -> np.ndarray:
    return np.concatenate(_chosen(scores, blend), axis=1)


def _importance(
    forest: Forest, inputs: list[Input], matrix: np.ndarray, targets: np.ndarray, folds: np.ndarray
) -> dict[str, float]:
    random = np.random.default_rng(0)
    rows = random.permutation(len(matrix))[:SHUFFLED_ROWS]
    matrix, targets, folds, names = (
        matrix[rows],
        targets[rows],
        folds[rows],
        np.array([name for name, _ in inputs]),
    )

    def error(given: np.ndarray) -> float:
        return np.square(forest.scores(given, folds) - targets).sum()

    usual, shuffled = error(matrix), random.permutation(matrix)
    harm = {
        str(name): max(0, error(np.where(names == name, shuffled, matrix)) - usual)
        for name in np.unique(names)
    }
    return {
        name: float(harm[name] / (sum(harm.values()) or 1))
        for name in sorted(harm, key=lambda name: -harm[name])
    }
