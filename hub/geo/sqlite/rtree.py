"""The spatial index on SQLite: an R*Tree for each indexed field, kept up by triggers."""

from typing import Any

from django.apps import apps
from django.db import connections, transaction


def index_name(field: Any) -> str:
    return f"rtree_{field.model._meta.db_table}_{field.column}"


def narrowing(connection: Any, column: Any, extent: tuple[float, ...]) -> tuple[str, list[Any]]:
    """SQL that holds for the rows whose bounds overlap the extent."""
    tests = "west <= %s AND east >= %s AND south <= %s AND north >= %s"
    west, south, east, north = extent
    rows = f"{connection.ops.quote_name(column.alias)}.rowid"
    return f"{rows} IN (SELECT id FROM {index_name(column.target)} WHERE {tests})", [east, west, north, south]


def ensure_indexes(using: str, **kwargs: object) -> None:
    """Build each index that lacks its triggers. SQLite drops them whenever a migration remakes a table."""
    connection = connections[using]
    if connection.vendor != "sqlite":
        return
    tables = connection.introspection.table_names()
    with transaction.atomic(using), connection.cursor() as cursor:
        cursor.execute("SELECT name FROM sqlite_master WHERE type = 'trigger'")
        triggers = {name for (name,) in cursor.fetchall()}
        for model in apps.get_models():
            for field in model._meta.fields:
                indexed = getattr(field, "spatial_index", False) and model._meta.db_table in tables
                if indexed and f"{index_name(field)}_insert" not in triggers:
                    for statement in _statements(field):
                        cursor.execute(statement)


def insert_trigger(field: Any) -> str:
    return next(each for each in _statements(field) if "AFTER INSERT" in each)


def _statements(field: Any) -> list[str]:
    index, table = index_name(field), field.model._meta.db_table

    def entry(row: str) -> str:
        return ", ".join([f"{row}.rowid", *(f"shape_bound({row}.{field.column}, {n})" for n in (0, 2, 1, 3))])

    add = f"INSERT INTO {index} SELECT {entry('NEW')} WHERE NEW.{field.column} IS NOT NULL;"
    remove = f"DELETE FROM {index} WHERE id = OLD.rowid;"
    return [
        f"DROP TABLE IF EXISTS {index}",
        f"CREATE VIRTUAL TABLE {index} USING rtree(id, west, east, south, north)",
        f"INSERT INTO {index} SELECT {entry(table)} FROM {table} WHERE {field.column} IS NOT NULL",
        f"CREATE TRIGGER {index}_insert AFTER INSERT ON {table} BEGIN {add} END",
        f"CREATE TRIGGER {index}_update AFTER UPDATE OF {field.column} ON {table} BEGIN {remove} {add} END",
        f"CREATE TRIGGER {index}_delete AFTER DELETE ON {table} BEGIN {remove} END",
    ]
