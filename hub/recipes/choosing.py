"""The recipes on offer, as a form shows them."""

from collections.abc import Iterator
from typing import Any

from django import forms

from hub.recipes.library import sources
from hub.recipes.recipe import parse_recipe, shipped_sources
from hub.recipes.topics import Topic
from hub.recipes.wording import Summary, summary


def by_topic() -> Iterator[tuple[Any, list[tuple[str, Summary]]]]:
    recipes = {name: parse_recipe(source) for name, source in sorted(sources().items())}
    for topic in Topic:
        if found := [
            (name, summary(recipe, name not in shipped_sources()))
            for name, recipe in recipes.items()
            if recipe.topic == topic
        ]:
            yield topic.label, found


def titles() -> list[tuple[Any, list[tuple[str, str]]]]:
    return [(topic, [(name, each.title) for name, each in recipes]) for topic, recipes in by_topic()]


class RecipeChoice(forms.RadioSelect):
    template_name = "recipes/choice.html"
