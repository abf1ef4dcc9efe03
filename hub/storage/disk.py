"""Files in the data folder."""

import contextlib
import datetime
import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import IO

import rasterio
from rasterio.io import DatasetReader

from hub.files import require_room
from hub.storage.base import Stored, under

# Past this many files, flushing the whole disk is quicker than flushing each.
MANY = 200


class Disk:
    is_local = True

    def __init__(self, root: Path) -> None:
        self.root = root

    def path(self, name: str) -> Path:
        return under(self.root, name)

    def folder(self, name: str) -> Path:
        return self.path(name)

    def open(self, name: str) -> IO[bytes]:
        return self.path(name).open("rb")

    def raster(self, name: str) -> DatasetReader:
        return rasterio.open(self.path(name), driver="GTiff")

    def put(self, source: Path, name: str) -> None:
        target = self.path(name)
        target.parent.mkdir(parents=True, exist_ok=True)
        shutil.move(source, target)
        # The database is about to name these files, so they must outlast a power cut as its rows do.
        written = [target, *target.rglob("*"), target.parent]
        if len(written) > MANY:
            os.sync()
            return
        for path in written:
            descriptor = os.open(path, os.O_RDONLY)
            try:
                os.fsync(descriptor)
            finally:
                os.close(descriptor)

    def listed(self, folder: str) -> list[Stored]:
        found = (
            self._described(Path(parent, file))
            for parent, _folders, files in os.walk(self.path(folder))
            for file in files
        )
        return [each for each in found if each]

    def discard(self, name: str) -> None:
        if (path := self.path(name)).is_dir():
            shutil.rmtree(path, ignore_errors=True)
        else:
            path.unlink(missing_ok=True)

    def extend(self, name: str, offset: int, blocks: Iterable[bytes]) -> int:
        path = self.path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
        with path.open("r+b") as file:
            file.seek(offset)
            file.writelines(blocks)
            file.flush()
            os.fsync(file.fileno())
            return file.tell()

    def arrived(self, name: str) -> Stored | None:
        return self._described(self.path(name))

    @contextlib.contextmanager
    def assembled(self, name: str) -> Iterator[Path]:
        yield self.path(name)

    def require_room(self, size: int) -> None:
        self.check()
        require_room(self.root, size)

    def check(self) -> None:
        self.root.mkdir(parents=True, exist_ok=True)

    def _described(self, path: Path) -> Stored | None:
        try:
            status = path.stat()
        except FileNotFoundError:
            return None
        changed = datetime.datetime.fromtimestamp(status.st_mtime, datetime.UTC)
        return Stored(path.relative_to(self.root).as_posix(), status.st_size, changed)
