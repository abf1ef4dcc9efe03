"""Files that appear whole, and uploads that wait for their job."""

import contextlib
import functools
import os
import secrets
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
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


def stored_path(name: str) -> Path:
    """Where a stored file, or a folder of them, can be read."""
    return Path(default_storage.path(name))


class HeldFile(UploadedFile):
    """An upload that came ahead of its form, and is on the hub's disk already."""

    def __init__(self, path: Path) -> None:
        self.path, self.name, self.size = path, path.name, path.stat().st_size

    @functools.cached_property
    def file(self) -> IO[bytes]:  # type: ignore[override]
        """Opened only if it is read, since a folder may have more files than a process may open."""
        return self.path.open("rb")

    def temporary_file_path(self) -> str:
        """Storage moves a file that has this, and makes no copy."""
        return str(self.path)


@contextlib.contextmanager
def keep_uploads(uploads: Sequence[UploadedFile], folder: str) -> Iterator[list[str]]:
    """Store uploads and yield their names. If the block fails they are discarded, or held once more."""
    names = []
    try:
        for upload in uploads:
            # Each is alone in its folder, so that GDAL never takes one for another's sidecar.
            name = default_storage.generate_filename(f"{folder}/uploads/{secrets.token_hex(8)}/{upload.name}")
            names.append(default_storage.save(name, upload))
        yield names
    except BaseException:
        for upload, name in zip(uploads, names, strict=False):
            if isinstance(upload, HeldFile) and stored_path(name).exists():
                stored_path(name).rename(upload.path)
            discard_upload(name)
        raise


@contextlib.contextmanager
def reading(upload: UploadedFile, folder: str) -> Iterator[Path]:
    """Where an upload can be read during the block. One that is held stays so."""
    if isinstance(upload, HeldFile):
        yield upload.path
        return
    with keep_uploads([upload], folder) as (name,):
        yield stored_path(name)
    discard_upload(name)


def discard_upload(name: str) -> None:
    shutil.rmtree(stored_path(name).parent, ignore_errors=True)


def require_file(path: Path) -> None:
    if not path.is_file():
        raise HubError(f"There is no file at {path}.")
    if not os.access(path, os.R_OK):
        raise HubError(f"There is no permission to read {path}.")
    if path.stat().st_size == 0:
        raise HubError(_("%(file)s is empty. Save or download it again.") % {"file": path.name})
