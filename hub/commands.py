"""What the hub's commands share: a migrated database, short help and a progress bar."""

import argparse
import contextlib
import sys
import time
from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.management import BaseCommand, CommandParser, call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from tqdm import tqdm

from hub.locks import alone
from hub.progress import Progress

DJANGO_OPTIONS = {"version", "verbosity", "settings", "pythonpath", "no_color", "force_color", "traceback"}


class HubCommand(BaseCommand):
    requires_system_checks = []
    migrates = True

    def add_base_argument(self, parser: CommandParser, *args: Any, **kwargs: Any) -> None:
        action = parser.add_argument(*args, **kwargs)
        if action.dest in DJANGO_OPTIONS:
            action.help = argparse.SUPPRESS

    def execute(self, *args: Any, **options: Any) -> Any:
        if self.migrates:
            migrate()
        return super().execute(*args, **options)

    def say(self, *lines: str) -> None:
        for line in lines:
            self.stdout.write(line)
        self.stdout.flush()


def migrate() -> None:
    # The marker outlives a kill, so that a migration cut short before its last steps is finished next time.
    unfinished = settings.DATA_DIR / "migrating"
    with alone("migrate"):
        executor = MigrationExecutor(connection)
        if unfinished.exists() or executor.migration_plan(executor.loader.graph.leaf_nodes()):
            unfinished.touch()
            call_command("migrate", verbosity=0)
            unfinished.unlink()


@contextlib.contextmanager
def progress_bar() -> Iterator[Progress]:
    """A bar on a terminal; anywhere else, a line every few seconds."""
    printed = float("-inf")
    with tqdm(total=1, bar_format="{percentage:3.0f}% |{bar:24}| {desc}", leave=False, disable=None) as bar:

        def show(share: float, message: str) -> None:
            nonlocal printed
            if not bar.disable:
                bar.n = min(share, 1)
                bar.set_description_str(message)
            elif time.monotonic() - printed > 3:
                printed = time.monotonic()
                print(f"{share:4.0%} {message}", file=sys.stderr, flush=True)

        yield show
