"""The champion's grades, as suggestions and as features."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from hub.geo.geojson import Feature
from hub.progress import Progress
from hub.recipes.recipe import Recipe
from labeling.tasks.models import Suggestion, Task
from labeling.tasks.surroundings import Surroundings
from training.grades.assessment import NOT_ASSESSED, Assessment
from training.grades.keeping import current_assessment
from training.models import Model

UNSEEN = "not-assessed"


def suggested_grades(
    model: Model, tasks: list[Task], progress: Progress
) -> list[tuple[Suggestion, Task | None]]:
    names, assessment, found = model.project.recipe.class_names, current_assessment(model, progress), []
    for task in tasks:
        footprints = Surroundings(task).own_footprints
        said = assessment.of(np.array([each.pk for each in footprints], np.int64))
        for footprint, grade, chances, value in zip(
            footprints, said.grades, said.chances, said.values, strict=True
        ):
            if grade != NOT_ASSESSED:
                suggestion = Suggestion(
                    model_id=model.pk,
                    footprint=footprint,
                    geometry=footprint.geometry,
                    class_name=names[grade],
                    value=None if np.isnan(value) else float(value),
                    confidence=round(float(chances[grade]), 3),
                )
                found.append((suggestion, task))
    return [*found]


def predicted_grades(model: Model, progress: Progress) -> Iterator[Feature]:
    """Every footprint, with its geometry unchanged."""
    assessment, recipe = current_assessment(model, progress), model.project.recipe
    rows = list(model.project.footprints.order_by("pk").values_list("pk", "geometry", "source_id"))
    said = assessment.of(np.array([row[0] for row in rows], np.int64))
    for row, (key, shape, source) in enumerate(rows):
        yield key, shape, {"footprint": source, **_answer(recipe, said, row), "model": model.version}


def _answer(recipe: Recipe, said: Assessment, row: int) -> dict[str, Any]:
    is_assessed = said.grades[row] != NOT_ASSESSED
    if recipe.number:
        return {recipe.column: float(f"{said.values[row]:.6g}") if is_assessed else None}
    name = recipe.class_names[said.grades[row]] if is_assessed else UNSEEN
    chances = dict(
        zip(recipe.class_names, (round(each, 5) for each in said.chances[row].tolist()), strict=True)
    )
    return {"class": name, recipe.column: name, "probabilities": chances if is_assessed else None}
