"""Keeping a recipe's answer out of the columns that its model learns from."""

from collections import Counter
from collections.abc import Iterable

from hub.projects.models import Project
from hub.tables import Value, plain_name

# A column of grades may have some rows that say "un-classified".
MOSTLY = 0.8


def why_answer(project: Project, column: str, values: Iterable[Value]) -> str:
    """Why a column is taken for the answer, or nothing if it is not."""
    recipe = project.recipe
    if plain_name(column) in map(plain_name, ["class", project.answer_column, *recipe.column_names]):
        return "the recipe's grades go by that name"
    counts = Counter(values)
    graded = {value: name for value in counts if (name := recipe.class_named(value))}
    # A count, such as of floors, is not a grade for being mostly 1, 2 or 3.
    if any(not isinstance(value, str) and value >= 0 for value in counts.keys() - graded.keys()):
        return ""
    if len(set(graded.values())) > 1 and sum(counts[value] for value in graded) >= MOSTLY * counts.total():
        return "its values are the recipe's classes"
    return ""
