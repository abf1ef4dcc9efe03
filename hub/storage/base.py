"""What every place that keeps the hub's files can do."""

import datetime
from collections.abc import Iterable
from contextlib import AbstractContextManager
from pathlib import Path
from typing import IO, NamedTuple, Protocol

from rasterio.io import DatasetReader

from hub.errors import Unavailable


class StorageUnavailable(Unavailable):
    code = "storage_unavailable"


class Stored(NamedTuple):
    name: str
    size: int
    changed: datetime.datetime


def under(root: Path, name: str) -> Path:
    """A name that would lead out of the folder names no file."""
    if name.startswith("/") or ".." in name.split("/"):
        raise FileNotFoundError(name)
    return root / name


class Store(Protocol):
    """A name is a relative path. It is written once, and so a copy of its file is never out of date."""

    is_local: bool

    def path(self, name: str) -> Path:
        """Where this machine can read a file. Nothing is there if it is not stored."""

    def folder(self, name: str) -> Path:
        """The same for all the files in a folder."""

    def open(self, name: str) -> IO[bytes]:
        """For reading it once through, with no copy kept. Raises FileNotFoundError."""

    def raster(self, name: str) -> AbstractContextManager[DatasetReader]:
        """A GeoTIFF, of which only what is read has to be fetched."""

    def put(self, source: Path, name: str) -> None:
        """Store a file or a folder for good. The source is used up."""

    def listed(self, folder: str) -> list[Stored]:
        """Every file under a folder, or under "" for all."""

    def discard(self, name: str) -> None:
        """Remove a file or a folder, if it is there."""

    def extend(self, name: str, offset: int, blocks: Iterable[bytes]) -> int:
        """Write part of a file that arrives in pieces, and give the offset at which that part ends."""

    def arrived(self, name: str) -> Stored | None:
        """How much there is of a file that arrives in pieces."""

    def assembled(self, name: str) -> AbstractContextManager[Path]:
        """A file that arrived in pieces, alone in its folder."""

    def require_room(self, size: int) -> None: ...

    def check(self) -> None:
        """Raise if files cannot be reached."""
