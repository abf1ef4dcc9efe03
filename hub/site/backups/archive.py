"""A backup's file: a ZIP of tables and stored files, with a manifest that has the checksum of each."""

import contextlib
import datetime
import hashlib
import os
import zipfile
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO, Annotated

from pydantic import AfterValidator, BaseModel

from hub.errors import HubError
from hub.files import replacing, require_file
from hub.progress import Progress

FORMAT = 1
MANIFEST = "manifest.json"
BLOCK_BYTES = 2**20
TOO_NEW = "This backup was made by a later version of Trainathon. Upgrade, and try again."


def _inside(name: str) -> str:
    if {"", ".", ".."} & set(name.split("/")):
        raise ValueError("not a relative path")
    return name


class Part(BaseModel):
    member: str
    size: int
    sha256: str


class Table(BaseModel):
    part: Part
    app: str
    columns: list[str]
    rows: int
    last_id: int | None
    """The highest that was ever given out, so that a deleted row's is not given again."""


class Header(BaseModel):
    format: int


class Manifest(Header):
    version: str
    made_at: datetime.datetime
    secret_key: str
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    files: dict[Annotated[str, AfterValidator(_inside)], Part]

    @property
    def parts(self) -> list[Part]:
        return [*(each.part for each in self.tables.values()), *self.files.values()]

    def __str__(self) -> str:
        return f"{sum(each.rows for each in self.tables.values()):,} rows and {len(self.files):,} files"


def blocks_of(file: IO[bytes]) -> Iterator[bytes]:
    return iter(lambda: file.read(BLOCK_BYTES), b"")


def matches(file: IO[bytes], part: Part) -> bool:
    digest = hashlib.sha256()
    for block in blocks_of(file):
        digest.update(block)
    return digest.hexdigest() == part.sha256


class Writer:
    """Nothing is deflated: tables come compressed, and so do rasters and pictures."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self.archive = archive

    def add(self, member: str, blocks: Iterable[bytes]) -> Part:
        while member in self.archive.NameToInfo:
            member += "~"
        digest = hashlib.sha256()
        with self.archive.open(member, "w", force_zip64=True) as file:
            for block in blocks:
                digest.update(block)
                file.write(block)
        return Part(member=member, size=self.archive.getinfo(member).file_size, sha256=digest.hexdigest())

    def finish(self, manifest: Manifest) -> None:
        self.archive.writestr(MANIFEST, manifest.model_dump_json(indent=1), zipfile.ZIP_DEFLATED)


@contextlib.contextmanager
def writing(path: Path) -> Iterator[Writer]:
    """The file appears only if the block succeeds, and nobody else can read it at any time."""
    with (
        replacing(path) as draft,
        os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file,
    ):
        with zipfile.ZipFile(file, "w") as archive:
            yield Writer(archive)
        file.flush()
        os.fsync(file.fileno())


class Reader:
    def __init__(self, path: Path) -> None:
        require_file(path)
        self.path = path
        with self._reading():
            self.archive = zipfile.ZipFile(path)
            text = self.archive.read(MANIFEST)
            if Header.model_validate_json(text).format > FORMAT:
                raise HubError(TOO_NEW)
            self.manifest = Manifest.model_validate_json(text)

    def open(self, part: Part) -> IO[bytes]:
        return self.archive.open(part.member)

    def verify(self, progress: Progress) -> None:
        parts = self.manifest.parts
        for number, part in enumerate(parts):
            progress(number / len(parts), "Checking the backup")
            with self._reading(), self.open(part) as file:
                if not matches(file, part):
                    raise zipfile.BadZipFile(part.member)

    def close(self) -> None:
        self.archive.close()

    @contextlib.contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        # Which of these comes depends on the byte that is wrong.
        except (
            zipfile.BadZipFile,
            zlib.error,
            EOFError,
            KeyError,
            OSError,
            RuntimeError,
            ValueError,
        ) as error:
            raise HubError(f"{self.path} is damaged or cut short, or is not a backup of a hub.") from error
