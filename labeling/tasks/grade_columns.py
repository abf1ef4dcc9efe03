"""Which of a file's columns holds its grades, and what each value there stands for."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from hub.errors import HubError
from hub.recipes.numbers import fits
from hub.recipes.recipe import Recipe
from hub.recipes.spellings import Spellings
from hub.tables import numbers_among
from labeling.tasks.exporting import CLASS_COLUMN, VALUE_COLUMN

MOST_NAMED = 12
NAME_IT = "Name the one to use, in the form or with --column."
Rows = Sequence[Mapping[str, Any]]


@dataclass(frozen=True)
class Reading:
    """What one value says. With no class, `fault` says why."""

    class_name: str | None = None
    value: float | None = None
    fault: str = ""


class Column:
    def __init__(self, name: str, file: str, rows: Rows, spellings: Spellings) -> None:
        self.name, self.spellings, self.recipe = name, spellings, spellings.recipe
        self.texts = [_text_in(row, name) for row in rows]
        self.numbers = numbers_among(file, name, set(self.texts), self._unit) if self.recipe.number else {}

    @property
    def _unit(self) -> str:
        return self.recipe.number.unit if self.recipe.number else ""

    def read(self, text: str) -> Reading:
        """A grade is never a default."""
        if self.recipe.shape == "grade" and not text:
            return Reading(fault="no grade")
        if self.recipe.number is None:
            name = self.spellings.class_of(text)
            return Reading(name) if name else Reading(fault=f"unknown class {text!r:.60}")
        if text not in self.numbers:
            return Reading(fault=f"{text!r:.60} is not a number")
        if not fits(self.recipe.number, self.numbers[text]):
            return Reading(fault="its number is outside the recipe's limits")
        return Reading(self.recipe.class_names[0], self.numbers[text])

    @property
    def has_grades(self) -> bool:
        return any(self.read(text).class_name for text in set(self.texts))

    @property
    def is_plainly_grades(self) -> bool:
        """Ids, counts and flags often hold a digit that is also a class, so digits must all be classes."""
        counts = Counter(filter(None, self.texts))
        known = [text for text in counts if self.read(text).class_name]
        if not any(char.isalpha() for text in known for char in text):
            return len(known) == len(counts) > 1
        return 2 * len(known) >= len(counts) or 2 * sum(counts[text] for text in known) > counts.total()


def grade_column(file: str, rows: Rows, spellings: Spellings, asked: str = "") -> tuple[Column, list[str]]:
    """With it, a sentence for the report if it was not found by its name."""
    recipe = spellings.recipe
    names = {_key(name): name for row in rows for name, value in row.items() if value is not None}
    if asked and _key(asked) not in names:
        raise HubError(f"{file} has no column {asked!r:.60}. It has {_listed(list(names.values()))}.")
    if asked or recipe.shape != "grade" or not rows:
        return Column(asked or CLASS_COLUMN, file, rows, spellings), []
    named = [Column(names[key], file, rows, spellings) for key in _usual_names(recipe) if key in names]
    if found := next((each for each in named if each.has_grades), None):
        return found, []
    # Any column of numbers could be the one, so numbers are never guessed.
    others = [] if recipe.number else [Column(name, file, rows, spellings) for name in names.values()]
    likely = [each for each in others if each.is_plainly_grades]
    if len(likely) > 1:
        choice = _listed([each.name for each in likely])
        raise HubError(f"Several columns of {file} could hold the grades: {choice}. {NAME_IT}")
    if likely:
        return likely[0], [f"The grades were taken from the column {likely[0].name!r:.60}."]
    if not named:
        raise HubError(
            f"{file} has no grades in a column named {recipe.column}. "
            f"It has {_listed(list(names.values()))}. {NAME_IT}"
        )
    return named[0], []


def _usual_names(recipe: Recipe) -> list[str]:
    return list(
        dict.fromkeys([*recipe.column_names, VALUE_COLUMN if recipe.number else CLASS_COLUMN, "grade"])
    )


def _key(name: str) -> str:
    return name.strip().casefold()


def _text_in(row: Mapping[str, Any], column: str) -> str:
    key = _key(column)
    found = (value for name, value in row.items() if value is not None and _key(name) == key)
    value = row[column] if row.get(column) is not None else next(found, "")
    return str(value).strip()


def _listed(names: list[str]) -> str:
    shown = ", ".join(f"{name:.60}" for name in names[:MOST_NAMED]) or "none"
    return f"{shown} and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else shown
