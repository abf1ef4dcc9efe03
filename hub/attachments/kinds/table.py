"""A table, joined to footprints by a key or by position."""

import shutil
import statistics
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import shapely

from hub.attachments.answers import why_answer
from hub.attachments.columns import column_sources
from hub.attachments.kinds.found import Found, rounded, some
from hub.attachments.kinds.keys import SOURCE_ID, best_pairing, key_text, keys_named, on_offer
from hub.attachments.kinds.nearby import NONE, Nearby
from hub.attachments.models import Attachment
from hub.errors import HubError
from hub.footprints.identifiers import is_identifier
from hub.geo.headings import degrees, position_columns
from hub.geo.systems import in_lonlat
from hub.geo.vectors import require_overlap
from hub.progress import Progress
from hub.storage.files import stored_path, storing
from hub.tables import Table, Value, plain_name, read_table

# A surveyor stands in the street, with a phone that is some metres out.
NEAR_METRES = 15
LONGEST_TEXT = 500

Row = dict[str, Value]


def store(attachment: Attachment, path: Path, progress: Progress) -> None:
    table, options = read_table(path), attachment.options
    options |= _join(attachment, table) | {"file": f"table{path.suffix:.10}", "notes": list(table.notes)}
    joins = {options.get("column"), *options.get("position", ())}
    claimed = {name for each in attachment.project.attachments.all() for name in each.columns}
    taken = (claimed | set(column_sources(attachment.project))) - set(attachment.columns)
    options["names"] = {}
    for column in (each for each in table.columns if each not in joins):
        values = [row[column] for row in table.rows if column in row]
        if why := why_answer(attachment.project, column, values):
            options["notes"].append(
                f"The column {column} is left out, so that no model learns from it: {why}."
            )
        elif values:
            options["names"][column] = f"{attachment.name}_{column}" if column in taken else column
    if not options["names"] and "position" not in options:
        raise HubError(
            " ".join([f"{path.name} has no columns to attach besides its key.", *options["notes"]])
        )
    answer = plain_name(attachment.project.recipe.column)
    if alike := [each for each in options["names"] if f"_{answer}_" in f"_{plain_name(each)}_"]:
        options["notes"].append(f"Check that these do not give the answer away: {some(alike)}.")
    with storing(f"{attachment.folder}/{options['file']}") as draft:
        shutil.copyfile(path, draft)


def _join(attachment: Attachment, table: Table) -> dict[str, object]:
    """How the table is joined: by the key asked for, by its coordinates, or by an id that footprints have."""
    key = attachment.options["key"]
    position = position_columns(table.columns)
    names = [table.columns[at] for at in position or ()]
    if key:
        wanted, _sign, field = (key, "", "") if table.column(key) else key.rpartition("=")
        if not (column := table.column(wanted or key)):
            raise HubError(f"{table.name} has no column {wanted or key}. It has {some(table.columns)}.")
        return {"column": column, "field": field.strip()}
    if names and len(lonlat := _positions(table, names)[1]):
        points = in_lonlat(shapely.points(lonlat), None, table.name)
        if attachment.project.area:
            bounds = attachment.project.area.envelope.buffer(0.001)
            require_overlap(list(points), bounds, table.name, "the project's area")
        return {"position": names}
    for column in filter(is_identifier, table.columns):
        if _pairing(attachment, column, "", _by_key(table, column)):
            return {"column": column, "field": ""}
    raise HubError(
        f"{table.name} needs columns of longitude and latitude, or a key. "
        f"It has {some(table.columns)}. The footprints have {on_offer(attachment)}."
    )


def find(attachment: Attachment, progress: Progress) -> Found:
    options = attachment.options
    table = read_table(stored_path(f"{attachment.folder}/{options['file']}"))
    progress(0.5, "Joining the table")
    rows, notes = (_by_position if "position" in options else _by_column)(attachment, table)
    several = sum(len(each) > 1 for each in rows.values())
    count = f"{attachment.name}_rows" if several or "position" in options else ""
    if several:
        notes.append(
            f"With several rows, whose numbers are averaged and whose commonest text is kept: {several:,}."
        )

    names = options["names"]

    def values(footprint_id: int) -> Row:
        own = rows.get(footprint_id, [])
        row = own[0] if len(own) == 1 else _merged(own)
        return {names[column]: _storable(value) for column, value in row.items() if column in names} | (
            {count: len(own)} if count else {}
        )

    return Found([*names.values(), *filter(None, [count])], values, matched=len(rows), notes=notes)


def _merged(rows: Sequence[Row]) -> Row:
    merged: Row = {}
    for column in dict.fromkeys(column for row in rows for column in row):
        given = [row[column] for row in rows if column in row]
        is_text = isinstance(given[0], str)
        merged[column] = statistics.mode(given) if is_text else rounded(statistics.fmean(map(float, given)))
    return merged


def _storable(value: Value) -> Value:
    return value[:LONGEST_TEXT].replace("\0", "") if isinstance(value, str) else value


def _by_key(table: Table, column: str) -> dict[str, list[Row]]:
    rows: dict[str, list[Row]] = {}
    for row in (each for each in table.rows if column in each):
        rows.setdefault(key_text(row[column]), []).append(row)
    return rows


def _pairing(attachment: Attachment, column: str, field: str, rows: dict[str, list[Row]]) -> dict[int, str]:
    fields = [field] if field else [column, SOURCE_ID]
    return best_pairing((keys_named(attachment, each) for each in fields), rows)


def _by_column(attachment: Attachment, table: Table) -> tuple[dict[int, list[Row]], list[str]]:
    column, rows = attachment.options["column"], _by_key(table, attachment.options["column"])
    pairs = _pairing(attachment, column, attachment.options["field"], rows)
    used = set(pairs.values())
    notes = [f"It is joined by {column}."]
    if strays := [key for key in rows if key not in used]:
        notes.append(f"Keys that no footprint has: {len(strays):,} ({some(strays)}).")
    if keyless := len(table.rows) - sum(map(len, rows.values())):
        notes.append(f"Rows with no key: {keyless:,}.")
    if not pairs and attachment.project.footprints.exists():
        notes.append(f"The footprints have {on_offer(attachment)}. Name one as in {column}={SOURCE_ID}.")
    return {footprint: rows[key] for footprint, key in pairs.items()}, notes


def _by_position(attachment: Attachment, table: Table) -> tuple[dict[int, list[Row]], list[str]]:
    names = attachment.options["position"]
    placed, lonlat = _positions(table, names)
    rows: dict[int, list[Row]] = {}
    for row, footprint in zip(
        placed, Nearby(attachment.project).nearest(lonlat, NEAR_METRES).tolist(), strict=True
    ):
        rows.setdefault(footprint, []).append(row)
    notes = [f"It is joined by {' and '.join(names)}."]
    if strays := rows.pop(NONE, []):
        notes.append(f"Rows with no footprint within {NEAR_METRES} m: {len(strays):,}.")
    if lost := len(table.rows) - len(placed):
        notes.append(f"Rows with no position in decimal degrees: {lost:,}.")
    return rows, notes


def _positions(table: Table, names: list[str]) -> tuple[list[Row], np.ndarray]:
    """The rows that have a position, and those positions. A phone with no fix writes 0, 0."""
    lonlat = np.array([[degrees(row.get(name)) for name in names] for row in table.rows])
    known = np.isfinite(lonlat).all(axis=1) & lonlat.any(axis=1)
    return [row for row, is_known in zip(table.rows, known, strict=True) if is_known], lonlat[known]
