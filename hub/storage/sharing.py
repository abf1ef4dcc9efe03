"""Embeddings that one machine makes and others read. With a bucket, they pass through it."""

import contextlib
import time
from dataclasses import dataclass
from typing import TYPE_CHECKING

from django.conf import settings

from hub.cache import cache_dir, oldest_beyond
from hub.shelves import Shelf
from hub.storage.files import bucket

if TYPE_CHECKING:
    from hub.storage.bucket import Bucket

FOLDER = "cache"
TRUSTED_SECONDS = 60
MOST_REMEMBERED = 100_000

_seen: dict[str, float] = {}


@dataclass(frozen=True)
class SharedShelf(Shelf):
    bucket: "Bucket"

    def has(self, name: str) -> bool:
        """Whether every machine can read it."""
        key = self._key(name)
        if time.monotonic() > _seen.get(key, 0):
            try:
                self.bucket.size(key)
            except FileNotFoundError:
                return False
            if len(_seen) > MOST_REMEMBERED:
                _seen.clear()
            _seen[key] = time.monotonic() + TRUSTED_SECONDS
        return True

    def read(self, name: str, changes: bool = False) -> bytes:
        if changes:
            return self.bucket.read(self._key(name))
        with contextlib.suppress(FileNotFoundError):
            return super().read(name)
        content = self.bucket.read(self._key(name))
        with contextlib.suppress(OSError):
            super().write(name, content)
        return content

    def write(self, name: str, content: bytes) -> None:
        self.bucket.write(self._key(name), content)
        with contextlib.suppress(OSError):
            super().write(name, content)

    def _key(self, name: str) -> str:
        return f"{FOLDER}/{self.folder.name}/{name}"


def shelf(name: str) -> Shelf:
    shared = bucket()
    return SharedShelf(cache_dir(name), shared) if shared else Shelf(cache_dir(name))


def trim_shared() -> None:
    if shared := bucket():
        files = [(each.changed.timestamp(), each.size, each.name) for each in shared.listed(FOLDER)]
        shared.delete(oldest_beyond(files, settings.CACHE_BYTES))
