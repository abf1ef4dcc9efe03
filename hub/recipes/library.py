"""The recipes that a hub offers: those shipped with it, and those that its organisers saved."""

import re

from django.http import Http404
from django.utils.translation import gettext as _

from hub.errors import Conflict, HubError
from hub.recipes.models import SavedRecipe
from hub.recipes.recipe import parse_recipe, recipe_source, shipped_sources

NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,49}")


def sources() -> dict[str, str]:
    return shipped_sources() | dict(SavedRecipe.objects.order_by("name").values_list("name", "source"))


def is_saved(name: str) -> bool:
    return SavedRecipe.objects.filter(name=name).exists()


def offered_source(name: str) -> str:
    """Never a file's, so the name may come from a request."""
    known = sources()
    if name not in known:
        raise HubError(
            _("There is no recipe named %(name)s. There are: %(known)s.")
            % {"name": name, "known": ", ".join(known)}
        )
    return known[name]


def source_or_404(name: str) -> str:
    if source := sources().get(name):
        return source
    raise Http404


def source_of(name: str) -> str:
    """The text of a recipe on offer, or of a .toml file."""
    return recipe_source(name) if name.lower().endswith(".toml") else offered_source(name)


def save_recipe(name: str, source: str, *, replace: bool) -> None:
    if not NAME.fullmatch(name):
        raise HubError(_("A short name may have only small letters, digits, hyphens and underscores."))
    parse_recipe(source)
    if name in sources() and not (replace and is_saved(name)):
        raise Conflict(
            _("There is a recipe named %(name)s already. Choose another short name.") % {"name": name}
        )
    SavedRecipe.objects.update_or_create(name=name, defaults={"source": source})


def delete_recipe(name: str) -> None:
    if not is_saved(name):
        raise Conflict(_("A recipe that comes with the hub cannot be changed. Copy it instead."))
    SavedRecipe.objects.filter(name=name).delete()


def free_name(stem: str) -> str:
    taken, stem = sources(), stem[:44] or "recipe"
    options = [stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2))]
    return next(name for name in options if name not in taken)
