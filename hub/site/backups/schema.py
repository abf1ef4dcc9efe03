"""The tables that a set of migrations makes. A backup may be older than the code that reads or writes it."""

import functools
from collections.abc import Collection
from typing import Any

from django.core.management.color import no_style
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

Migration = tuple[str, str]


def recorded() -> set[Migration]:
    return set(MigrationRecorder(connection).applied_migrations())


@functools.cache
def _loader() -> MigrationLoader:
    """A backup names original migrations, which stay true when they are squashed."""
    return MigrationLoader(None, replace_migrations=False)


@functools.cache
def _models(migrations: tuple[Migration, ...]) -> dict[str, Any]:
    models = _loader().project_state(list(migrations)).apps.get_models(include_auto_created=True)
    return {each._meta.db_table: each for each in models if each._meta.managed and not each._meta.proxy}


class Schema:
    def __init__(self, migrations: Collection[Migration]) -> None:
        loader = _loader()
        self.recorded = set(migrations)
        known = loader.graph.nodes
        originals = {each for each, migration in known.items() if migration and not migration.replaces}
        self.migrations = sorted(originals.intersection(migrations))
        self.is_latest = originals <= set(migrations)
        unknown = set(migrations) - set(known)
        self.is_too_new = any(app in loader.migrated_apps for app, _name in unknown)
        self.models = _models(tuple(self.migrations))

    @classmethod
    def applied(cls) -> "Schema":
        return cls(recorded())

    def replace(self, present: "Schema") -> None:
        """Leave the database with these tables, all empty."""
        quote = connection.ops.quote_name
        with connection.cursor() as cursor:
            if self.migrations == present.migrations:
                for statement in connection.ops.sql_flush(no_style(), list(self.models), allow_cascade=True):
                    cursor.execute(statement)
                return
            # Not every migration can be undone.
            for table in present.models:
                cursor.execute(
                    f"DROP TABLE IF EXISTS {quote(table)}{' CASCADE' * (connection.vendor != 'sqlite')}"
                )
        if present.migrations:
            MigrationRecorder(connection).migration_qs.filter(app__in=_loader().migrated_apps).delete()
        connection.prepare_database()
        executor = MigrationExecutor(connection)
        executor.loader = MigrationLoader(connection, replace_migrations=False)
        executor.migrate(
            self.migrations, [(executor.loader.graph.nodes[each], False) for each in self.migrations]
        )
