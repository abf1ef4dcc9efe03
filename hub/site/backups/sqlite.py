"""Filling a SQLite database quickly."""

import contextlib
import itertools
from collections.abc import Collection, Iterator
from typing import Any

import numpy as np
import shapely
from django.db import connection

from hub.geo.sqlite.packing import indexing
from hub.geo.sqlite.rtree import ensure_indexes, index_name
from hub.site.backups.columns import columns_of, fields_of
from hub.site.backups.schema import Schema

quote = connection.ops.quote_name


def lock(tables: Collection[str]) -> None:
    """The transaction has the only write lock already."""


@contextlib.contextmanager
def filling(schema: Schema) -> Iterator[None]:
    """Keys are checked and indexes built once at the end, so tables may come in any order."""
    # An older schema gets its R*Trees as it is migrated.
    if schema.is_latest:
        ensure_indexes(connection.alias)
    with connection.cursor() as cursor:
        cursor.execute("SELECT tbl_name, name, sql FROM sqlite_master WHERE type = 'index' AND sql NOT NULL")
        aside = {name: make for table, name, make in cursor.fetchall() if table in schema.models}
        for name in aside:
            cursor.execute(f"DROP INDEX {quote(name)}")
        yield
        for make in aside.values():
            cursor.execute(make)
    connection.check_constraints()


def insert(model: Any, columns: list[list[Any]]) -> None:
    names = columns_of(model)
    places = ", ".join(["%s"] * len(names))
    statement = (
        f"INSERT INTO {quote(model._meta.db_table)} ({', '.join(map(quote, names))}) VALUES ({places})"
    )
    rows = list(zip(*columns, strict=True))
    with connection.cursor() as cursor:
        if not (field := _packable(model, cursor)):
            cursor.executemany(statement, rows)
            return
        ids, shapes = (columns[names.index(each.column)] for each in (model._meta.pk, field))
        bounds = shapely.bounds(shapely.from_wkb(shapes))
        # Packing takes rows with consecutive ids, which all have bounds.
        is_blank = np.isnan(bounds[:, 0])
        breaks = np.flatnonzero((np.diff(ids) != 1) | is_blank[1:] | is_blank[:-1]) + 1
        for start, end in itertools.pairwise([0, *breaks, len(rows)]):
            with indexing(cursor, field, bounds[start:end]):
                cursor.executemany(statement, rows[start:end])


def _packable(model: Any, cursor: Any) -> Any:
    """A field whose R*Tree can be written whole. The triggers keep up any other."""
    field = next((each for each in fields_of(model) if getattr(each, "spatial_index", False)), None)
    if not (field and model._meta.auto_field):
        return None
    cursor.execute("SELECT 1 FROM sqlite_master WHERE name = %s", [f"{index_name(field)}_insert"])
    return field if cursor.fetchone() else None


def last_id(model: Any) -> int | None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT max(seq) FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        return cursor.fetchone()[0]


def set_last_id(model: Any, number: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute("DELETE FROM sqlite_sequence WHERE name = %s", [model._meta.db_table])
        cursor.execute("INSERT INTO sqlite_sequence VALUES (%s, %s)", [model._meta.db_table, number])
