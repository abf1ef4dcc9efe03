"""Filling a PostGIS database quickly."""

import contextlib
from collections.abc import Collection, Iterator
from typing import Any

from django.db import connection

from hub.site.backups.columns import SHAPE, columns_of, fields_of, form_of
from hub.site.backups.schema import Schema

# What removes each foreign key and each index that backs no constraint, and what makes it again.
SET_ASIDE = """
    SELECT format('ALTER TABLE %%s DROP CONSTRAINT %%I', conrelid::regclass, conname),
        format('ALTER TABLE %%s ADD CONSTRAINT %%I ', conrelid::regclass, conname)
            || pg_get_constraintdef(oid)
    FROM pg_constraint WHERE contype = 'f' AND conrelid = ANY(%(tables)s::regclass[])
    UNION ALL
    SELECT format('DROP INDEX %%s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    FROM pg_index WHERE indrelid = ANY(%(tables)s::regclass[])
        AND indexrelid NOT IN (SELECT conindid FROM pg_constraint)
"""
SEQUENCE = "pg_get_serial_sequence(%s, %s)"
quote = connection.ops.quote_name


def lock(tables: Collection[str]) -> None:
    if tables:
        with connection.cursor() as cursor:
            cursor.execute(f"LOCK TABLE {', '.join(map(quote, tables))}")


@contextlib.contextmanager
def filling(schema: Schema) -> Iterator[None]:
    """Keys are checked and indexes built once at the end, so tables may come in any order."""
    tables = [quote(each) for each in schema.models]
    with connection.cursor() as cursor:
        cursor.execute(SET_ASIDE, {"tables": tables})
        aside = cursor.fetchall()
        for drop, _make in aside:
            cursor.execute(drop)
        yield
        for _drop, make in aside:
            cursor.execute(make)
        cursor.execute(f"ANALYZE {', '.join(tables)}")


def insert(model: Any, columns: list[list[Any]]) -> None:
    texts = [
        [each and each.hex() for each in column] if form_of(field) is SHAPE else column
        for field, column in zip(fields_of(model), columns, strict=True)
    ]
    statement = f"COPY {quote(model._meta.db_table)} ({', '.join(map(quote, columns_of(model)))}) FROM STDIN"
    with connection.cursor() as cursor, connection.wrap_database_errors, cursor.copy(statement) as copy:
        for row in zip(*texts, strict=True):
            copy.write_row(row)


def last_id(model: Any) -> int | None:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_sequence_last_value({SEQUENCE})", _counted(model))
        return cursor.fetchone()[0]


def set_last_id(model: Any, number: int) -> None:
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT setval({SEQUENCE}, %s)", [*_counted(model), number])


def _counted(model: Any) -> list[str]:
    return [quote(model._meta.db_table), model._meta.auto_field.column]
