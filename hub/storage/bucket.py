"""Files in an S3 bucket. Each machine keeps copies of those that it reads in its cache."""

import contextlib
import functools
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath
from typing import IO, Any

import boto3
from botocore.config import Config
from django.conf import settings
from rasterio.io import DatasetReader

from hub.files import replacing, require_room, scratch_folder
from hub.pieces import PiecedRaster
from hub.storage.base import Stored, under
from hub.storage.failing import Breaker, explained

AT_ONCE = 8
BLOCK_BYTES = 2**19
# A page that needs a store which is down must give up its thread soon.
CONFIG = Config(
    connect_timeout=3,
    read_timeout=10,
    retries={"total_max_attempts": 2, "mode": "standard"},
    max_pool_connections=4 * AT_ONCE,
    # Many stores other than Amazon's do not know its newer checksums.
    request_checksum_calculation="when_required",
    response_checksum_validation="when_required",
)


def _for_each(call: Callable[[Any], object], things: Iterable[Any]) -> None:
    with ThreadPoolExecutor(AT_ONCE) as pool:
        list(pool.map(call, things))


class Bucket:
    is_local = False

    def __init__(self, bucket: str, endpoint: str) -> None:
        self.bucket, self.breaker = bucket, Breaker()
        self.client = boto3.Session().client("s3", endpoint_url=endpoint or None, config=CONFIG)
        self._size = functools.lru_cache(maxsize=4096)(self.size)

    def path(self, name: str) -> Path:
        copy = self._copy(name)
        try:
            os.utime(copy)
        except FileNotFoundError:
            with (
                contextlib.suppress(FileNotFoundError),
                self.open(name) as body,
                replacing(copy) as draft,
                draft.open("wb") as file,
                explained(),
            ):
                shutil.copyfileobj(body, file)
        return copy

    def folder(self, name: str) -> Path:
        _for_each(self.path, [each.name for each in self.listed(name)])
        return self._copy(name)

    def open(self, name: str, **part: str) -> IO[bytes]:
        with self.breaker.passing():
            return self.client.get_object(Bucket=self.bucket, Key=name, **part)["Body"]

    def read(self, name: str, **part: str) -> bytes:
        with contextlib.closing(self.open(name, **part)) as body, explained():
            return body.read()

    def write(self, name: str, content: bytes) -> None:
        with self.breaker.passing():
            self.client.put_object(Bucket=self.bucket, Key=name, Body=content)

    def size(self, name: str) -> int:
        with self.breaker.passing():
            return self.client.head_object(Bucket=self.bucket, Key=name)["ContentLength"]

    def raster(self, name: str) -> contextlib.AbstractContextManager[DatasetReader]:
        return PiecedRaster(self._size(name), functools.partial(self._piece, name)).opened()

    def put(self, source: Path, name: str) -> None:
        def send(file: Path) -> None:
            key = str(PurePosixPath(name, file.relative_to(source)))
            if file.stat().st_size < BLOCK_BYTES * AT_ONCE:
                self.write(key, file.read_bytes())
            else:
                with explained():
                    self.client.upload_file(str(file), self.bucket, key)
            file.unlink()

        _for_each(send, filter(Path.is_file, [source, *source.rglob("*")]))

    def listed(self, folder: str) -> list[Stored]:
        pages = self.client.get_paginator("list_objects_v2").paginate(
            Bucket=self.bucket, Prefix=folder and f"{folder}/"
        )
        with self.breaker.passing():
            found = [each for page in pages for each in page.get("Contents", [])]
        return [Stored(each["Key"], each["Size"], each["LastModified"]) for each in found]

    def discard(self, name: str) -> None:
        self.delete([name, *(each.name for each in self.listed(name))])
        for copy in (self._copy(name), self._blocks(name)):
            if copy.is_file():
                copy.unlink(missing_ok=True)
            shutil.rmtree(copy, ignore_errors=True)

    def delete(self, names: Iterable[str]) -> None:
        # One at a time, since stores disagree on the checksum that deleting many at once needs.
        with explained():
            _for_each(lambda name: self.client.delete_object(Bucket=self.bucket, Key=name), names)

    def extend(self, name: str, offset: int, blocks: Iterable[bytes]) -> int:
        """An object cannot grow, so each piece is one. Its name says where it begins and ends."""
        with scratch_folder() as scratch:
            with (scratch / "piece").open("wb") as file:
                file.writelines(blocks)
                end = offset + file.tell()
            self.put(scratch / "piece", f"{name}/{offset}-{end}")
        return end

    def arrived(self, name: str) -> Stored | None:
        if not (pieces := self.listed(name)):
            return None
        return Stored(name, max(_span(each)[1] for each in pieces), max(each.changed for each in pieces))

    @contextlib.contextmanager
    def assembled(self, name: str) -> Iterator[Path]:
        """In scratch, since it may be larger than the cache."""

        def fetch(piece: Stored) -> None:
            with self.open(piece.name) as body, path.open("r+b") as file, explained():
                file.seek(_span(piece)[0])
                shutil.copyfileobj(body, file)

        with scratch_folder() as scratch:
            path, pieces = scratch / PurePosixPath(name).name, self.listed(name)
            require_room(scratch, sum(each.size for each in pieces))
            path.touch()
            _for_each(fetch, pieces)
            yield path

    def require_room(self, size: int) -> None:
        """A bucket does not say how much it can take."""

    def check(self) -> None:
        with self.breaker.passing():
            self.client.list_objects_v2(Bucket=self.bucket, MaxKeys=1)

    def _copy(self, name: str) -> Path:
        return under(settings.CACHE_DIR / "copies", name)

    def _blocks(self, name: str) -> Path:
        return settings.CACHE_DIR / "blocks" / name

    def _piece(self, name: str, start: int, count: int) -> bytes:
        """As much of it as lies in one block."""
        number, within = divmod(start, BLOCK_BYTES)
        path = self._blocks(name) / str(number)
        with contextlib.suppress(FileNotFoundError), path.open("rb") as file:
            file.seek(within)
            if piece := file.read(count):
                return piece
        block = self.read(name, Range=f"bytes={number * BLOCK_BYTES}-{(number + 1) * BLOCK_BYTES - 1}")
        # A full disk costs only time.
        with contextlib.suppress(OSError), replacing(path) as draft:
            draft.write_bytes(block)
        return block[within : within + count]


def _span(piece: Stored) -> tuple[int, int]:
    start, end = PurePosixPath(piece.name).name.split("-")
    return int(start), int(end)
