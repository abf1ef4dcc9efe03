"""What a model says of every footprint. It is one file, so that 100,000 of them are read at once."""

import functools
import secrets
from dataclasses import dataclass
from typing import Self

import numpy as np
from django.db.models import Max
from safetensors.numpy import load_file, save_file

from hub.attachments.columns import inputs_version
from hub.projects.models import Project
from hub.storage.files import stored_path, storing
from training.models import Model, champion_of

NOT_ASSESSED = -1


@dataclass(frozen=True)
class Assessment:
    """One row for each footprint. None owes anything to that footprint's own label, so all can be scored."""

    footprints: np.ndarray
    """Their ids, ascending."""
    grades: np.ndarray
    """The index of a class, or NOT_ASSESSED where there is nothing to see."""
    chances: np.ndarray
    """(footprint, class), calibrated. NaN if it is not assessed."""
    values: np.ndarray
    """NaN unless the recipe asks for a number."""

    def of(self, footprints: np.ndarray) -> Self:
        """The rows of these ids. One that came after the model is not assessed."""
        rows = np.searchsorted(self.footprints, footprints).clip(max=len(self.footprints) - 1)
        known = self.footprints[rows] == footprints
        return type(self)(
            footprints,
            np.where(known, self.grades[rows], NOT_ASSESSED),
            np.where(known[:, None], self.chances[rows], np.nan),
            np.where(known, self.values[rows], np.nan),
        )


def inputs_of(project: Project) -> str:
    """It changes with anything that the learner is given, but for labels."""
    moved = project.footprints.aggregate(last=Max("placed_at"))["last"]
    layers = sorted(project.layers.values_list("pk", flat=True))
    return f"{inputs_version(project)} {moved and moved.timestamp()} {layers}"


def store_assessment(project: Project, assessment: Assessment) -> str:
    """Gives a name for `Model.assessment`."""
    name = f"{project.folder}/models/{secrets.token_hex(8)}.assessment.safetensors"
    with storing(name) as draft:
        save_file({key: np.ascontiguousarray(each) for key, each in vars(assessment).items()}, draft)
    return name


def assessment_by(model: Model) -> Assessment | None:
    return _read(model.assessment) if model.assessment else None


def assessment_of(project: Project) -> Assessment | None:
    """The champion's."""
    champion = champion_of(project)
    return assessment_by(champion) if champion else None


@functools.lru_cache(maxsize=8)
def _read(name: str) -> Assessment:
    return Assessment(**load_file(stored_path(name)))
