"""Uploads that arrive in pieces, and wait on the disk for the form or request that names them.

The disk is the only record: how much has arrived is the file's size, so nothing can drift after a crash.
"""

import contextlib
import datetime
import json
import os
import re
import secrets
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from django.core.exceptions import SuspiciousFileOperation
from django.core.files.uploadedfile import UploadedFile
from django.template.defaultfilters import filesizeformat
from django.utils import timezone
from django.utils.text import get_valid_filename
from django.utils.translation import gettext as _

from hub.errors import Conflict, HubError
from hub.files import HeldFile, replacing, require_room, stored_path

MOST_BYTES = 200 * 2**30
MOST_FILES = 2000
KEPT = datetime.timedelta(days=3)
PIECE_BYTES = 2**20
NAME_BYTES = 200
FOLDER = "arriving"
KEY = re.compile(r"[0-9a-f]{32}")


class TooLarge(HubError):
    status = 413
    code = "too_large"


@dataclass(frozen=True)
class Upload:
    key: str
    name: str
    size: int

    @property
    def path(self) -> Path:
        # Alone in its folder, so that GDAL finds no sidecar.
        return _folder(self.key) / "file" / self.name

    @property
    def offset(self) -> int:
        return self.path.stat().st_size

    @property
    def is_whole(self) -> bool:
        return self.offset == self.size

    @property
    def expires(self) -> datetime.datetime:
        return datetime.datetime.fromtimestamp(self.path.stat().st_mtime, datetime.UTC) + KEPT


def _folder(key: str) -> Path:
    return stored_path(FOLDER) / key


def begin(name: str, size: int) -> Upload:
    upload = Upload(secrets.token_hex(16), _safe_name(name), size)
    if size > MOST_BYTES:
        raise TooLarge(
            _("%(file)s is larger than %(most)s. Split it, or import it by command.")
            % {"file": upload.name, "most": filesizeformat(MOST_BYTES)}
        )
    stored_path(FOLDER).mkdir(parents=True, exist_ok=True)
    require_room(stored_path(FOLDER), size)
    upload.path.parent.mkdir(parents=True)
    upload.path.touch()
    with replacing(_folder(upload.key) / "facts.json") as draft:
        draft.write_text(json.dumps({"name": upload.name, "size": size}))
    return upload


def _safe_name(name: str) -> str:
    """The end of a long name is kept, since it says what kind of file this is."""
    try:
        return get_valid_filename(name.encode()[-NAME_BYTES:].decode(errors="ignore"))
    except SuspiciousFileOperation:
        raise HubError(_("The file needs a name, such as scene.tif.")) from None


def find(key: str) -> Upload | None:
    """None once it has been used, or has expired."""
    if not KEY.fullmatch(key):
        return None
    try:
        upload = Upload(key, **json.loads((_folder(key) / "facts.json").read_text()))
    except (FileNotFoundError, ValueError):  # A power cut can leave a new file empty.
        return None
    return upload if upload.path.exists() else None


def append(upload: Upload, offset: int, body: IO[bytes], length: int) -> int:
    """Store as much of the body as arrives, and give the new offset.

    It takes no lock, which a request on a dead connection would hold against the one that resumes it. Each
    writes at its own place, so two that overlap write the same bytes.
    """
    if offset != upload.offset:
        raise Conflict(
            _("The upload has reached byte %(offset)s. Go on from there.") % {"offset": upload.offset}
        )
    if offset + length > upload.size:
        raise TooLarge(_("That is more than the upload's stated length."))
    require_room(upload.path.parent, upload.size - offset)
    with upload.path.open("r+b") as file:
        file.seek(offset)
        while piece := _next_piece(body):
            file.write(piece)
        file.flush()
        os.fsync(file.fileno())
        return file.tell()


def _next_piece(body: IO[bytes]) -> bytes:
    try:
        return body.read(PIECE_BYTES)
    except OSError:  # The connection dropped.
        return b""


def received(given: str | UploadedFile) -> UploadedFile:
    """A file that came with its request, or the finished upload of this key or address."""
    if not isinstance(given, str):
        return given
    upload = find(given.rstrip("/").rpartition("/")[2])
    if upload is None:
        raise HubError(_("That upload has been used, or has expired. Choose the file again."))
    if not upload.is_whole:
        raise HubError(
            _("Only part of %(file)s has arrived. Choose it again to go on.") % {"file": upload.name}
        )
    return HeldFile(upload.path)


def discard(key: str) -> None:
    shutil.rmtree(_folder(key), ignore_errors=True)


def expire() -> None:
    """Delete the uploads to which nothing has been added for long, and what is left of used ones."""
    oldest = (timezone.now() - KEPT).timestamp()
    for folder in stored_path(FOLDER).glob("*"):
        with contextlib.suppress(FileNotFoundError):
            if all(path.stat().st_mtime < oldest for path in [folder, *folder.rglob("*")]):
                discard(folder.name)
