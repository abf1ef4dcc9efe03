"""From a project's accepted work to what a learner is given."""

from dataclasses import dataclass

import shapely

from hub.geo.plane import to_plane
from hub.projects.models import Project
from labeling.tasks.finished import Truth, truth
from labeling.tasks.models import Split
from training.learners.ground import Examples, hold_out, polygonal
from training.models import Model

# Fewer than this on the validation split say less than windows of all the finished ground do.
FEWEST_VALIDATION_LABELS = 30


@dataclass(frozen=True)
class Lesson:
    training: Examples
    validation: Examples
    basis: Model.Basis
    label_count: int


def learnable_submissions(project: Project) -> set[int]:
    tasks = project.tasks.filter(accepted__isnull=False).exclude(split=Split.TEST)
    return set(tasks.values_list("accepted", flat=True))


def lesson(project: Project) -> Lesson:
    train, validation = truth(project, [Split.TRAIN]), truth(project, [Split.VALIDATION])
    count = len({label.pk for label in train.labels + validation.labels})
    if FEWEST_VALIDATION_LABELS <= len(validation.labels) <= len(train.labels) / 2:
        return Lesson(_to_learn(project, train), _to_score(project, validation), Model.Basis.SPLIT, count)
    both = truth(project, [Split.TRAIN, Split.VALIDATION])
    training, windows = hold_out(_to_learn(project, both))
    return Lesson(
        training,
        windows.within(polygonal(windows.known & to_plane(both.certain))),
        Model.Basis.WINDOWS,
        count,
    )


def exam(project: Project) -> Examples:
    """The test split. It is only ever reported, never chosen on."""
    return _to_score(project, truth(project, [Split.TEST]))


def _to_learn(project: Project, found: Truth) -> Examples:
    names = project.recipe.class_names
    return Examples(
        shapes=list(to_plane([label.geometry for label in found.labels])),
        classes=[names.index(label.class_name) for label in found.labels],
        known=polygonal(shapely.make_valid(to_plane(found.known))),
    )


def _to_score(project: Project, found: Truth) -> Examples:
    """Only certain ground: elsewhere a find could be counted when right, but never when wrong."""
    return _to_learn(project, found).within(polygonal(shapely.make_valid(to_plane(found.certain))))
