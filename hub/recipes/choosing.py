"""The recipes on offer, as a form shows them."""

from collections.abc import Iterator
from typing import Any

from django import forms

from hub.recipes.recipe import parse_recipe, shipped_sources
from hub.recipes.topics import Topic
from hub.recipes.wording import Summary, summary


def by_topic() -> Iterator[tuple[Any, list[tuple[str, Summary]]]]:
    recipes = {name: parse_recipe(source) for name, source in shipped_sources().items()}
    for topic in Topic:
        if found := [(name, summary(recipe)) for name, recipe in recipes.items() if recipe.topic == topic]:
            yield topic.label, found


class RecipeChoice(forms.RadioSelect):
    template_name = "hub/recipe_choice.html"
