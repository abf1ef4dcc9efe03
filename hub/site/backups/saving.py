"""Backing up a hub that is in use.

Files are not part of the database's snapshot. But one is stored before any row names it, and deleted only
once none does. So what is named both before and after a round of copying has been copied whole, and a
snapshot is kept once that holds for all that it names.
"""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from hub.errors import HubError
from hub.progress import Progress, stage
from hub.site import secret
from hub.site.backups import files, tables
from hub.site.backups.archive import FORMAT, Manifest, Part, Writer, writing
from hub.site.backups.schema import Schema, recorded
from hub.snapshot import snapshot
from hub.storage.base import Stored

MOST_SNAPSHOTS = 10


@dataclass
class Saved:
    manifest: Manifest
    missing: list[str]
    """What rows name, though the hub had lost it before."""


def back_up(path: Path, progress: Progress) -> Saved:
    if any(path.resolve().is_relative_to(each) for each in (settings.MEDIA_ROOT, settings.CACHE_DIR)):
        raise HubError("A backup cannot go among the hub's own files. Name another folder.")
    if path.resolve().parent == settings.DATA_DIR and path.name.startswith(("hub.sqlite3", "secret_key")):
        raise HubError(f"{path} belongs to the hub. Name another file.")
    schema = Schema.applied()
    if not schema.migrations:
        raise HubError("There is no hub here to back up. Are TRAINATHON_DATA_DIR and DATABASE_URL right?")
    if schema.is_too_new:
        raise HubError("This hub is of a later version of Trainathon. Back it up with that one.")
    if secret.differs():
        raise HubError(secret.DIFFERS)
    with writing(path) as writer:
        saved = Backup(schema, writer).make(progress)
        writer.finish(saved.manifest)
    return saved


class Backup:
    def __init__(self, schema: Schema, writer: Writer) -> None:
        self.schema, self.writer = schema, writer
        self.present = files.lasting()
        self.copied: dict[Stored, Part] = {}
        self.whole: set[str] = set()

    def make(self, progress: Progress) -> Saved:
        # The bulk goes first, since a database cannot tidy up while a snapshot is open.
        self._copy(self._named(), stage(progress, 0, 0.7))
        for _ in range(MOST_SNAPSHOTS):
            with snapshot():
                if recorded() != self.schema.recorded:
                    raise HubError("The hub was upgraded during the backup. Try again.")
                names = self._named()
                self._copy(names, stage(progress, 0.7, 0.7))
                if names <= self.whole:
                    return self._save(names, stage(progress, 0.7, 1))
        raise HubError("The hub's files are replaced faster than they can be copied. Try again later.")

    def _named(self) -> set[str]:
        return files.named(self.schema.models.values(), self.present)

    def _named_now(self) -> set[str]:
        """Asked on a thread, whose connection is outside the snapshot."""

        def ask() -> set[str]:
            try:
                return self._named()
            finally:
                connection.close()

        with ThreadPoolExecutor(1) as pool:
            return pool.submit(ask).result()

    def _copy(self, names: set[str], progress: Progress) -> None:
        self.present = files.lasting()
        new = [each for each in self.present if each not in self.copied]
        self.copied |= files.copy_in(new, self.writer, progress)
        self.whole |= names & self._named_now()

    def _save(self, names: set[str], progress: Progress) -> Saved:
        made_at, dumped, present = timezone.now(), {}, set(self.present)
        for number, (name, model) in enumerate(self.schema.models.items()):
            progress(number / len(self.schema.models), "Copying the database")
            dumped[name] = tables.dump(model, self.writer)
        kept = {
            file.name: part
            for file, part in self.copied.items()
            if file in present or files.with_folders(file.name) & names
        }
        manifest = Manifest(
            format=FORMAT,
            version=version("trainathon"),
            made_at=made_at,
            secret_key=settings.SECRET_KEY,
            migrations=self.schema.migrations,
            tables=dumped,
            files=kept,
        )
        return Saved(manifest, sorted(names.difference(*map(files.with_folders, kept))))
