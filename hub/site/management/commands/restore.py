import contextlib
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from hub.commands import HubCommand, progress_bar
from hub.site.backups.archive import Reader
from hub.site.backups.restoring import restore


class Command(HubCommand):
    help = "Fill an empty hub from a backup, whichever database and store either has."
    # It starts from the backup's own migrations.
    migrates = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, metavar="FILE")
        choice = parser.add_mutually_exclusive_group()
        choice.add_argument("--check", action="store_true", help="only verify the backup's checksums")
        choice.add_argument("--show-secret", action="store_true", help="only print the backup's secret key")
        choice.add_argument("--new-secret", action="store_true", help="keep this hub's secret key instead")

    def handle(self, *args: Any, file: Path, check: bool, show_secret: bool, **options: Any) -> None:
        with progress_bar() as progress:
            if check or show_secret:
                with contextlib.closing(Reader(file)) as reader:
                    manifest = reader.manifest
                    if check:
                        reader.verify(progress)
            else:
                manifest = restore(file, progress, options["new_secret"])
        contents = f"{manifest}, as of {manifest.made_at:%Y-%m-%d %H:%M} UTC"
        if show_secret:
            self.say(manifest.secret_key)
        else:
            self.say(f"The backup is whole: {contents}." if check else f"Restored {contents}.")
