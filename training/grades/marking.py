"""Scoring a model's answers against people's grades."""

from typing import Any

import numpy as np

from hub.recipes.recipe import Recipe
from training.grades.things import Graded, Things
from training.learners.objects.model import ALL, NOT_ASSESSED, Answers
from training.learners.objects.scores import against_chance, calibration, confusion, scores_of


def marks(things: Things, answers: dict[str, Answers], graded: Graded) -> dict[str, Any]:
    """Of all its sources together, with each alone under `alone`. Empty if nothing can be scored."""
    recipe, graded = things.project.recipe, assessed(answers[ALL], graded)
    if not len(graded.rows):
        return {}
    groups, found = things.groups(graded.rows), {}
    for name, each in answers.items():
        asked = each.of(graded.rows), graded.truth, recipe.severe
        found[name] = scores_of(*asked) | against_chance(*asked, groups, recipe.headline)
    together = found.pop(ALL)
    return together | ({"alone": found} if found else {})


def assessed(answers: Answers, graded: Graded) -> Graded:
    return graded.where(answers.grades[graded.rows] != NOT_ASSESSED)


def report_on(recipe: Recipe, answers: Answers, graded: Graded) -> dict[str, Any]:
    """What the model page shows besides the scores."""
    graded = assessed(answers, graded)
    report: dict[str, Any] = {"not_assessed": int((answers.grades == NOT_ASSESSED).sum())}
    if recipe.number or not len(graded.rows):
        return report
    said, severe = answers.of(graded.rows), np.array(recipe.severe)
    report["confusion"] = confusion(graded.truth, said.grades, len(severe)).tolist()
    if severe.any():
        return report | {"calibration": calibration(severe[graded.truth], said.outputs @ severe)}
    chances = said.outputs[np.arange(len(graded.rows)), said.grades]
    return report | {"calibration": calibration(graded.truth == said.grades, chances)}
