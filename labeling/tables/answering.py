"""Storing the answers that a table's rows come with, or that are brought for them later."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path

from django.db import transaction

from hub import licences
from hub.errors import HubError
from hub.footprints.models import Footprint
from hub.progress import Progress
from hub.projects.lifecycle import note_licence
from hub.projects.models import Project
from hub.recipes.recipe import Recipe
from hub.recipes.spellings import Spellings
from hub.tables import Table
from hub.wording import counted
from labeling.tables.reading import as_text, column_in, read_rows
from labeling.tasks import states
from labeling.tasks.grade_columns import Column
from labeling.tasks.importing import mapped_by_people
from labeling.tasks.importing_batches import store_in_batches
from labeling.tasks.models import Label

MOST_NOTES = 12
Grade = tuple[str, float | None]


def import_answers(
    project: Project,
    path: Path,
    progress: Progress,
    licence: str = "",
    chosen: Mapping[str, str] | None = None,
    column: str = "",
) -> list[str]:
    """Give rows the file's answers, by their ids, in place of any imported before."""
    progress(0, f"Reading {path.name}")
    spellings, table = Spellings(project.recipe, chosen), read_rows(path).table
    key = column_in(table, project.id_column)
    column = column or table.column(project.answer_column) or answer_column(table, project.recipe)
    column = column_in(table, column or project.answer_column)
    known = {
        each.source_id: each
        for each in project.footprints.only("project", "source_id", "geometry", "licence")
    }
    ids = [as_text(row.get(key)) for row in table.rows]
    # An export puts an apostrophe before an id that a spreadsheet would run.
    footprints = [known.get(text) or known.get(text.removeprefix("'")) for text in ids]
    notes = Counter[str]()
    labels = answers_in(table, column, footprints, spellings, licences.spdx(licence), notes)
    progress(0.4, "Storing labels")
    with transaction.atomic():
        project.lock()
        if not (count := store_answers(project, labels, notes)):
            raise HubError(" ".join([f"No answer in {table.name} could be stored.", *listed(notes)]))
        note_licence(project, licences.spdx(licence))
    unused = spellings.unused(row.get(column) for row in table.rows)
    return [f"Imported {counted(count, 'label')}.", *listed(notes), *unused, *table.notes]


def answer_column(table: Table, recipe: Recipe) -> str:
    return next(filter(None, map(table.column, recipe.column_names)), "")


def answers_in(
    table: Table,
    column: str,
    footprints: Sequence[Footprint | None],
    spellings: Spellings,
    licence: str,
    notes: Counter[str],
) -> list[Label]:
    """Unsaved labels for the rows that have an answer. `footprints` has each row's."""
    said, unknown = defaultdict[str, set[Grade]](set), []
    grades = Column(column, table.name, [{column: as_text(row.get(column))} for row in table.rows], spellings)
    for row, text, footprint in zip(table.rows, grades.texts, footprints, strict=True):
        if column not in row:
            continue
        if footprint is None:
            notes["left out: no row of the project has the id"] += 1
        elif (grade := grades.read(text)).class_name:
            said[footprint.source_id].add((grade.class_name, grade.value))
        else:
            notes[f"skipped: the answer {as_text(row[column])!r:.60} does not fit the recipe"] += 1
            unknown.append(as_text(row[column]))
    if unknown and not said:
        raise HubError(
            f"No answer in the column {column} of {table.name} fits the recipe: "
            f"it has {unknown[0]!r:.60}, and the recipe takes {_wanted(spellings.recipe)}."
        )
    notes["left out: different answers for one id"] += sum(
        len(each) for each in said.values() if len(each) > 1
    )
    return [
        Label(
            footprint=footprint,
            geometry=footprint.geometry,
            class_name=name,
            value=value,
            origin=Label.Origin.IMPORTED,
            licence=licences.combined([licence, footprint.licence]),
        )
        for footprint in {each.source_id: each for each in footprints if each}.values()
        if len(given := said.get(footprint.source_id, ())) == 1
        for name, value in given
    ]


def store_answers(project: Project, labels: Sequence[Label], notes: Counter[str]) -> int:
    """Count those that were stored. Call it under the project's lock."""
    stored, changed = store_in_batches(project, labels, set(), mapped_by_people(project), notes)
    states.refresh(project, changed)
    return len(stored)


def listed(notes: Counter[str]) -> list[str]:
    """The commonest. In English only, for the reports that jobs store."""
    found = (+notes).most_common()
    rest = sum(count for _what, count in found[MOST_NOTES:])
    found[MOST_NOTES:] = [("skipped for other reasons", rest)] if rest else []
    return [f"{counted(count, 'answer')} {what}." for what, count in found]


def _wanted(recipe: Recipe) -> str:
    if recipe.number is None:
        return ", ".join(recipe.class_names)
    limits = {"from": recipe.number.least, "up to": recipe.number.most}
    return " ".join(
        ["numbers", *(f"{word} {limit:g}" for word, limit in limits.items() if limit is not None)]
    )
