"""OpenStreetMap's tags for a recipe's things, and the hub's own for a task file."""

from collections.abc import Mapping

from hub.recipes.recipe import Recipe

# The piece that a shape started as. JOSM gives new objects other ids, but keeps their tags.
START = "trainathon:start"
CLASS = "trainathon:class"
# These two mark shapes that are only there to be seen.
BORDER = "trainathon:task"
NEIGHBOUR = "trainathon:neighbour"
# What OpenStreetMap says where the kind is not known. For any other key it is "yes".
UNKNOWN_KIND = {"highway": "road"}


def osm_tags(recipe: Recipe, attributes: Mapping[str, object]) -> dict[str, object]:
    main = {recipe.osm_key: UNKNOWN_KIND.get(recipe.osm_key, "yes")} if recipe.osm_key else {}
    return {**main, **{key: value for key, value in recipe.attributes_in(attributes).items() if value}}


def main_key(recipe: Recipe) -> str:
    """The tag that makes a shape one of the recipe's things."""
    return recipe.osm_key or CLASS
