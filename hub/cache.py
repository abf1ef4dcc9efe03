"""One folder for everything that can be made again: map tiles, embeddings and copies of stored files."""

import contextlib
import math
import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings

from hub.files import SPARE_DISK_BYTES

# The cache gives way before the disk is so full that uploads are refused.
FREE_BYTES = 3 * SPARE_DISK_BYTES
LOOK_SECONDS, TRIM_SECONDS = 2, 300
OVERSHOOT = 0.03


def cache_dir(name: str) -> Path:
    path = settings.CACHE_DIR / name
    # On a full disk there is nothing in it to read, and whoever writes there will hear of it.
    with contextlib.suppress(OSError):
        path.mkdir(parents=True, exist_ok=True)
    return path


def oldest_beyond(files: list[tuple[float, int, str]], limit: float) -> Iterator[str]:
    """Of files, each with its time and its size, those that must go for the rest to fit."""
    excess = sum(size for _, size, _ in files) - limit
    for _, size, name in sorted(files):
        if excess <= 0:
            return
        yield name
        excess -= size


def keep_cache_trimmed() -> None:
    """Walking a full cache takes seconds, so it is done only now and then, or as the disk fills."""
    trimmed_at, free_then = time.monotonic(), math.inf
    while True:
        time.sleep(LOOK_SECONDS)
        free = _free_bytes()
        has_grown = free_then - free > OVERSHOOT * settings.CACHE_BYTES or free < SPARE_DISK_BYTES
        if has_grown or time.monotonic() - trimmed_at > TRIM_SECONDS:
            trim_cache()
            trimmed_at, free_then = time.monotonic(), _free_bytes()


def _free_bytes() -> int:
    return shutil.disk_usage(settings.DATA_DIR).free


def trim_cache() -> None:
    """Delete the oldest files until the cache fits its limit, and leaves the database room to grow."""
    files = []
    for parent, _folders, names in os.walk(settings.CACHE_DIR):
        for path in (f"{parent}/{name}" for name in names):
            with contextlib.suppress(FileNotFoundError):
                status = os.lstat(path)
                files.append((status.st_mtime, status.st_size, path))
    room = sum(size for _, size, _ in files) + _free_bytes() - FREE_BYTES
    for path in oldest_beyond(files, min(settings.CACHE_BYTES, room)):
        Path(path).unlink(missing_ok=True)
