"""Which class each spelling in a file or tag stands for."""

import re
from collections.abc import Iterable, Mapping
from difflib import SequenceMatcher

from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.recipes.recipe import Recipe, plain

LEAST_LIKENESS = 0.8
# Shorter words, and numbers, that differ in one place are other words.
WORDS = re.compile(r"[^\d;,/+]{4,}")


class Spellings:
    """The recipe's own names and aliases, overruled by an organiser's choices. A blank choice skips."""

    def __init__(self, recipe: Recipe, chosen: Mapping[str, str] | None = None) -> None:
        self.recipe, self.chosen = recipe, dict[str, str | None]()
        for spelling, wanted in (chosen or {}).items():
            name = recipe.class_named(wanted) if wanted.strip() else None
            if wanted.strip() and name is None:
                raise HubError(
                    _("The recipe has no class %(name)s. It has %(known)s.")
                    % {"name": wanted, "known": ", ".join(recipe.class_names)}
                )
            if self.chosen.setdefault(plain(spelling), name) != name:
                raise HubError(_("%(spelling)s is mapped to two classes.") % {"spelling": spelling})

    def has_choice(self, text: object) -> bool:
        return text is not None and plain(str(text)) in self.chosen

    def class_of(self, text: object) -> str | None:
        return self.chosen[plain(str(text))] if self.has_choice(text) else self.recipe.class_named(text)

    def unused(self, found: Iterable[object]) -> list[str]:
        """Sentences on the choices that came to nothing, which are likely mistyped."""
        seen = {plain(str(each)) for each in found} if self.chosen else ()
        return [f"Nothing is spelt {key!r:.60}." for key in self.chosen if key not in seen]


def near_miss(recipe: Recipe, text: str) -> str | None:
    """The class that this looks like a slip of the keyboard for, if there is only one."""
    typed = plain(text)
    near = {
        each.name
        for each in recipe.classes
        for known in each.spellings
        if WORDS.fullmatch(typed) and WORDS.fullmatch(known) and abs(len(known) - len(typed)) <= 1
        if SequenceMatcher(None, typed, known).ratio() >= LEAST_LIKENESS
    }
    return near.pop() if len(near) == 1 else None
