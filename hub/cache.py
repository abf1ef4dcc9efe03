"""One folder for everything that can be made again: map tiles and embeddings."""

import contextlib
from pathlib import Path

from django.conf import settings


def cache_dir(name: str) -> Path:
    path = settings.CACHE_DIR / name
    path.mkdir(parents=True, exist_ok=True)
    return path


def trim_cache() -> None:
    """Delete the oldest files until the cache fits its limit."""
    files = []
    for path in settings.CACHE_DIR.rglob("*"):
        with contextlib.suppress(FileNotFoundError):
            if path.is_file():
                status = path.stat()
                files.append((status.st_mtime, status.st_size, path))
    excess = sum(size for _, size, _ in files) - settings.CACHE_BYTES
    for _, size, path in sorted(files):
        if excess <= 0:
            break
        path.unlink(missing_ok=True)
        excess -= size
