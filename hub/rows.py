"""Storing many rows that are much alike."""

from collections.abc import Iterable
from typing import Any

from django.db import connection, models


def insert_rows(like: models.Model, **columns: Iterable[Any]) -> None:
    """Rows like this unsaved one, apart from `columns`, whose values must be as the database takes them.

    `bulk_create` prepares every field of every row, which takes several times as long as storing them.
    """
    varying = [each for name in columns for each in like._meta.concrete_fields if each.name == name]
    fixed = [each for each in like._meta.concrete_fields if each not in varying and not each.primary_key]
    values = [each.get_db_prep_save(each.pre_save(like, add=True), connection) for each in fixed]
    quoted = connection.ops.quote_name
    names = [quoted(str(each.column)) for each in [*varying, *fixed]]
    places = ", ".join(["%s"] * len(names))
    statement = f"INSERT INTO {quoted(like._meta.db_table)} ({', '.join(names)}) VALUES ({places})"
    with connection.cursor() as cursor:
        cursor.executemany(statement, [(*row, *values) for row in zip(*columns.values(), strict=True)])
