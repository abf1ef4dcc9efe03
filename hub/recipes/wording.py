"""A recipe in the reader's language. Texts that an organiser wrote stay as they are."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext

from hub.recipes.recipe import Recipe

# The keys, at any depth, whose texts are for people.
PROSE = {"title", "needs", "thing", "things", "instructions", "values"}


@dataclass(frozen=True)
class Summary:
    title: str
    needs: str
    is_saved: bool


def summary(recipe: Recipe, is_saved: bool) -> Summary:
    return Summary(translated(recipe.title), translated(recipe.needs), is_saved)


def for_reader(recipe: Recipe) -> dict[str, Any]:
    """What pages and the editor show of a recipe."""
    return {
        "shape": recipe.shape,
        "cells": recipe.cells is not None,
        "number": recipe.number and recipe.number.model_dump(),
        **{key: translated(getattr(recipe, key)) for key in ("title", "thing", "things", "instructions")},
        "classes": [{**each.model_dump(), "title": translated(each.title)} for each in recipe.classes],
        "attributes": [
            {
                "name": each.name,
                "title": translated(each.title) or each.name,
                "values": [{"name": name, "title": translated(title)} for name, title in each.values.items()],
            }
            for each in recipe.attributes
            if each.values
        ],
    }


def translated(text: str) -> str:
    return gettext(text) if text else text
