"""This machine's own files: those that appear whole, scratch folders, and room on the disk."""

import contextlib
import os
import secrets
import shutil
from collections.abc import Iterator
from pathlib import Path

from django.conf import settings
from django.utils.translation import gettext as _
from filelock import FileLock, Timeout

from hub.errors import HubError

SPARE_DISK_BYTES = 200_000_000


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a draft to write to. It takes the place of `path` only if the block succeeds."""
    if path.is_dir():
        raise HubError(f"{path} is a folder. Name a file to write.")
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{secrets.token_hex(6)}.{path.name}")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextlib.contextmanager
def scratch_folder() -> Iterator[Path]:
    """On the data folder's disk, since the system's own temporary folder may be held in memory.

    Each is locked while it is in use, so those that killed processes left can be told, and are removed.
    """
    parent = settings.DATA_DIR / "scratch"
    parent.mkdir(exist_ok=True)
    for left in parent.glob("*/"):
        with contextlib.suppress(Timeout), _locked(left):
            pass
    with _locked(parent / secrets.token_hex(8)) as folder:
        folder.mkdir()
        yield folder


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[Path]:
    """The folder is gone afterwards."""
    with FileLock(folder.with_suffix(".lock"), timeout=0):
        try:
            yield folder
        finally:
            shutil.rmtree(folder, ignore_errors=True)
            folder.with_suffix(".lock").unlink(missing_ok=True)


def require_room(folder: Path, size: int) -> None:
    if shutil.disk_usage(folder).free < size + SPARE_DISK_BYTES:
        raise HubError(_("The hub's disk is nearly full. Make room, and try again."))


def require_file(path: Path) -> None:
    if not path.is_file():
        raise HubError(f"There is no file at {path}.")
    if not os.access(path, os.R_OK):
        raise HubError(f"There is no permission to read {path}.")
    if path.stat().st_size == 0:
        raise HubError(_("%(file)s is empty. Save or download it again.") % {"file": path.name})
