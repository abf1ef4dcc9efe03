from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hub.commands import HubCommand, progress_bar
from hub.site.backups.saving import back_up


class Command(HubCommand):
    help = "Write the database, the files and the secret key to one file. The hub may be running."
    # A backup is what one wants before an upgrade changes anything.
    migrates = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with progress_bar() as progress:
            saved = back_up(file, progress)
        if saved.missing:
            self.say(f"Files that the hub had lost already: {len(saved.missing)}, such as {saved.missing[0]}")
        self.say(f"Wrote {saved.manifest} to {file}. It holds the secret key, so keep it private.")
