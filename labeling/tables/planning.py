"""Giving a project on a table its footprints, its splits and its tasks."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from pathlib import Path

from django.db import transaction
from django.utils.translation import gettext as _

from hub import licences
from hub.errors import Conflict, HubError
from hub.footprints.models import Footprint
from hub.progress import Progress
from hub.projects.lifecycle import change_project, note_licence
from hub.projects.models import Project
from hub.recipes.spellings import Spellings
from hub.runs import in_runs
from hub.tables import Table
from hub.wording import counted, number
from labeling.tables.answering import answer_column, answers_in, listed, store_answers
from labeling.tables.reading import as_text, column_in, read_rows
from labeling.tables.splits import FEWEST_GROUPS, draw_groups
from labeling.tasks import gathering
from labeling.tasks.models import Split, Task
from labeling.tasks.priorities import interleaved

# A table with no ids has its rows numbered from 1, under this name.
ROW_NUMBER = "row"
LONGEST_ID, LONGEST_NAME = 60, 200


def require_table_fits(project: Project) -> None:
    if project.recipe.shape != "grade":
        raise Conflict(
            _("The recipe %(recipe)s is for tracing on imagery. A table needs a recipe that grades.")
            % {"recipe": project.recipe.title}
        )
    if project.tasks.exists() or project.layers.exists():
        raise Conflict(_("%(project)s has its imagery or its table already.") % {"project": project})


def make_table_tasks(
    project: Project,
    path: Path,
    progress: Progress,
    group: str,
    key: str = "",
    answer: str = "",
    ignore: Sequence[str] = (),
    licence: str = "",
    credit: str = "",
) -> list[str]:
    """Store the rows, accept the answers that they have, put the rest in batches, and report on it."""
    require_table_fits(project)
    progress(0, f"Reading {path.name}")
    found = read_rows(path)
    table, licence = found.table, licences.licence_of_file(list(map(dict, found.table.rows)), licence)
    group, key = column_in(table, group), column_in(table, key) if key else id_column(table)
    ignored, usual = {column_in(table, name) for name in ignore}, answer_column(table, project.recipe)
    answer = column_in(table, answer) if answer else usual * (usual not in ignored)
    if answer and answer in (group, key):
        raise HubError(
            _("%(column)s cannot be both the answer and the group or the id.") % {"column": answer}
        )
    apart = {group, key, answer, *ignored}
    footprints = [
        Footprint(
            project=project,
            source_id=name,
            group=own_group,
            geometry=shape,
            columns={column: value for column, value in row.items() if column not in apart},
            licence=licence,
        )
        for row, shape, name, own_group in zip(
            table.rows, found.shapes, _ids(table, key), _groups(table, group), strict=True
        )
    ]
    notes = Counter[str]()
    labels = (
        answers_in(table, answer, footprints, Spellings(project.recipe), licence, notes) if answer else []
    )
    splits = draw_groups(Counter(each.group for each in footprints), seed=project.slug)

    progress(0.3, "Storing the rows")
    with transaction.atomic():
        project.lock()
        require_table_fits(project)
        Footprint.objects.bulk_create(footprints, batch_size=1000)
        _make_batches(project, footprints, splits, {each.footprint.pk for each in labels if each.footprint})
        store_answers(project, labels, notes)
        note_licence(project, licence)
        names = {"group": group, "id": key or _free_name(table), "answer": answer or project.recipe.column}
        columns = {f"{role}_column": name[:LONGEST_NAME] for role, name in names.items()}
        change_project(project, table_credit=credit[:300], **columns)
    sizes = Counter(splits[each.group] for each in footprints)
    return [
        f"Stored {counted(len(footprints), 'row')} in {counted(len(splits), 'group')}: "
        + f"{', '.join(f'{sizes[split]:,} {split}' for split in Split)}.",
        f"Answered already: {len(labels):,}. To grade: {len(footprints) - len(labels):,}.",
        *([] if answer else [f"No answers were read: no column {project.recipe.column} is in use."]),
        *([] if key else ["No column was named as the id, so the rows are numbered from 1."]),
        *listed(notes),
        *table.notes,
    ]


def id_column(table: Table) -> str:
    """One named id, or like building_id, if it tells the rows apart."""
    named = [table.column("id") or "", *(name for name in table.columns if re.search(r"(?i)[ _-]id$", name))]
    count = len(table.rows)
    return next((name for name in named if len({row.get(name) for row in table.rows} - {None}) == count), "")


def _free_name(table: Table) -> str:
    return f"{ROW_NUMBER}_number" if table.column(ROW_NUMBER) else ROW_NUMBER


def _ids(table: Table, column: str) -> list[str]:
    if not column:
        return [str(place) for place in range(1, len(table.rows) + 1)]
    ids = _filled(table, column, LONGEST_ID)
    ((commonest, count),) = Counter(ids).most_common(1)
    if count > 1:
        raise HubError(
            _("In %(file)s, the column %(column)s has %(value)s more than once, so it cannot be the id.")
            % {"file": table.name, "column": column, "value": commonest}
        )
    return ids


def _groups(table: Table, column: str) -> list[str]:
    """Gorkha and GORKHA are one group, or one village would lie on both sides of a split."""
    spelt: dict[str, str] = {}
    groups = [spelt.setdefault(text.casefold(), text) for text in _filled(table, column, LONGEST_NAME)]
    if len(spelt) < FEWEST_GROUPS:
        raise HubError(
            _(
                "The column %(column)s has too few different values to train, validate and test on separate "
                "groups. Choose one with at least %(least)s."
            )
            % {"column": column, "least": FEWEST_GROUPS}
        )
    return groups


def _filled(table: Table, column: str, longest: int) -> list[str]:
    texts = [as_text(row.get(column)) for row in table.rows]
    if bad := [place for place, text in enumerate(texts, 1) if not 0 < len(text) <= longest]:
        raise HubError(
            _(
                "In %(file)s, every row needs a value of at most %(most)s characters in the column "
                "%(column)s. Rows without one: %(count)s. The first is row %(row)s below the column names."
            )
            % {
                "file": table.name,
                "most": longest,
                "column": column,
                "count": number(len(bad)),
                "row": bad[0],
            }
        )
    return texts


def _make_batches(
    project: Project, footprints: list[Footprint], splits: dict[str, Split], answered: set[int]
) -> None:
    """Rows are shuffled, so that whichever get graded are a fair sample of their split."""
    lots = defaultdict(list)
    for each in random.Random(project.slug).sample(footprints, len(footprints)):
        lots[splits[each.group], each.pk in answered].append(each.pk)
    waiting = []
    for (split, is_answered), keys in lots.items():
        batches = gathering.new_batches(project, list(in_runs(keys, gathering.SIZE)), split)
        waiting += [] if is_answered else batches
    for batch, priority in zip(waiting, interleaved([each.split for each in waiting]), strict=True):
        batch.priority = priority
    Task.objects.bulk_update(waiting, ["priority"], batch_size=500)
