"""From a project's accepted work to what a learner is given."""

from dataclasses import dataclass

import shapely

from hub.geo.plane import to_plane
from hub.geo.polygons import joined
from hub.imagery.layer import layer_of
from hub.projects.models import Project
from labeling.tasks.finished import Truth, truth
from labeling.tasks.models import Split
from training.learners.ground import Examples, held_out_side, hold_out, polygonal
from training.models import Model

# Fewer than this on the validation split say less than windows of all the finished ground do.
FEWEST_VALIDATION_LABELS = 30


@dataclass(frozen=True)
class Lesson:
    training: Examples
    validation: Examples
    basis: Model.Basis
    label_count: int
    submission_ids: list[int]


def learnable_submissions(project: Project) -> set[int]:
    tasks = project.tasks.filter(accepted__isnull=False).exclude(split=Split.TEST)
    return set(tasks.values_list("accepted", flat=True))


def lesson(project: Project) -> Lesson:
    # Read first: work accepted meanwhile then counts as news, and is never taken for learned.
    submission_ids = sorted(learnable_submissions(project))
    train, validation = truth(project, [Split.TRAIN]), truth(project, [Split.VALIDATION])
    facts = len({label.pk for label in train.labels + validation.labels}), submission_ids
    if FEWEST_VALIDATION_LABELS <= len(validation.labels) <= len(train.labels) / 2:
        return Lesson(_to_learn(project, train), _to_score(project, validation), Model.Basis.SPLIT, *facts)
    both = truth(project, [Split.TRAIN, Split.VALIDATION])
    side = held_out_side(project.recipe.shape, layer_of(project).resolution)
    training, windows = hold_out(_to_learn(project, both), side)
    certain = polygonal(windows.known & _in_plane(both.certain))
    return Lesson(training, windows.within(certain), Model.Basis.WINDOWS, *facts)


def outside_test(project: Project) -> Examples:
    return _to_learn(project, truth(project, [Split.TRAIN, Split.VALIDATION]))


def unseen(examples: Examples, *models: Model | None) -> Examples:
    """The examples on ground that none of these models was taught in another project."""
    seen = joined([model.seen for model in models if model and model.seen])
    return examples if seen.is_empty else examples.within(polygonal(examples.known - _in_plane(seen)))


def exam(project: Project) -> Examples:
    """The test split. It is only ever reported, never chosen on."""
    return _to_score(project, truth(project, [Split.TEST]))


def _to_learn(project: Project, found: Truth) -> Examples:
    names = project.recipe.class_names
    return Examples(
        shapes=list(to_plane([label.geometry for label in found.labels])),
        classes=[names.index(label.class_name) for label in found.labels],
        known=_in_plane(found.known),
        shape=project.recipe.shape,
    )


def _to_score(project: Project, found: Truth) -> Examples:
    """Only certain ground: elsewhere a find could be counted when right, but never when wrong."""
    return _to_learn(project, found).within(_in_plane(found.certain))


def _in_plane(ground: shapely.Geometry) -> shapely.MultiPolygon:
    return polygonal(shapely.make_valid(to_plane(ground)))
