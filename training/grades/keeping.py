"""An object model's files: its weights, and what it says of each footprint."""

import secrets

import numpy as np

from hub.progress import Progress
from hub.projects.models import Project
from hub.storage.files import discard, stored_path, storing
from training.grades.assessment import Assessment, assessment_by, inputs_of, store_assessment
from training.grades.things import Things
from training.learners.objects import files
from training.learners.objects.model import ALL, Answers, ObjectModel
from training.models import Model


def store_weights(fitted: ObjectModel, project: Project) -> str:
    name = f"{project.folder}/models/{secrets.token_hex(8)}.safetensors"
    with storing(name) as draft:
        files.save(fitted, draft)
    return name


def load_weights(model: Model) -> ObjectModel:
    return files.load(stored_path(model.weights))


def as_assessment(things: Things, answers: Answers) -> Assessment:
    outputs = answers.outputs
    if things.project.recipe.number:
        return Assessment(things.ids, answers.grades, np.where(np.isnan(outputs), np.nan, 1), outputs[:, 0])
    return Assessment(things.ids, answers.grades, outputs.astype(np.float32), np.full(len(outputs), np.nan))


def as_answers(assessment: Assessment) -> Answers:
    is_number = assessment.chances.shape[1] == 1
    return Answers(assessment.grades, assessment.values[:, None] if is_number else assessment.chances)


def current_assessment(model: Model, progress: Progress) -> Assessment:
    """Made again first, if footprints or their columns have changed since."""
    earlier = assessment_by(model)
    if earlier and model.inputs == inputs_of(model.project):
        return earlier
    things, fitted = Things(model.project), load_weights(model)
    assessment = as_assessment(things, fitted.answer(things.evidence_for(fitted, progress))[ALL])
    if earlier and not model.is_borrowed:
        # It may have learned from these, and only the versions that training held them out of did not.
        kept = earlier.of(things.ids)
        rows = np.isin(things.ids, list(model.project.labels.values_list("footprint", flat=True)))
        rows &= np.isin(things.ids, earlier.footprints)
        for name, array in vars(assessment).items():
            array[rows] = getattr(kept, name)[rows]
    outdated = model.assessment
    model.assessment, model.inputs = store_assessment(model.project, assessment), things.inputs
    model.save(update_fields=["assessment", "inputs"])
    discard(outdated)
    return assessment
