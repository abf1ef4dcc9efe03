"""Files that appear whole, and uploads that wait for their job."""

import contextlib
import os
import secrets
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from django.conf import settings
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils.translation import gettext as _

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
    """On the data folder's disk, since the system's own temporary folder may be held in memory."""
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=settings.DATA_DIR) as folder:
        yield Path(folder)


def require_room(folder: Path, size: int) -> None:
    if shutil.disk_usage(folder).free < size + SPARE_DISK_BYTES:
        raise HubError(_("The hub's disk is nearly full. Make room, and try again."))


def stored_path(name: str) -> Path:
    """Where a stored file, or a folder of them, can be read."""
    return Path(default_storage.path(name))


@contextlib.contextmanager
def keep_uploads(uploads: Sequence[UploadedFile], folder: str) -> Iterator[list[str]]:
    """Store uploads and yield their names. They are discarded if the block fails."""
    names = []
    try:
        for upload in uploads:
            # Each is alone in its folder, so that GDAL never takes one for another's sidecar.
            name = default_storage.generate_filename(f"{folder}/uploads/{secrets.token_hex(8)}/{upload.name}")
            names.append(default_storage.save(name, upload))
        yield names
    except BaseException:
        for name in names:
            discard_upload(name)
        raise


def discard_upload(name: str) -> None:
    shutil.rmtree(stored_path(name).parent, ignore_errors=True)


def require_file(path: Path) -> None:
    if not path.is_file():
        raise HubError(f"There is no file at {path}.")
    if not os.access(path, os.R_OK):
        raise HubError(f"There is no permission to read {path}.")
    if path.stat().st_size == 0:
        raise HubError(_("%(file)s is empty. Save or download it again.") % {"file": path.name})
