"""Uploads that arrive in pieces, and wait in storage for the form or request that names them.

Storage is the only record: how much has arrived is what it holds, so nothing can drift after a crash.
"""

import datetime
import json
import re
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO

from django.core.exceptions import SuspiciousFileOperation
from django.core.files.uploadedfile import UploadedFile
from django.template.defaultfilters import filesizeformat
from django.utils.text import get_valid_filename
from django.utils.translation import gettext as _

from hub.errors import Conflict, HubError
from hub.storage.files import storage, storing

MOST_BYTES = 200 * 2**30
MOST_FILES = 2000
KEPT = datetime.timedelta(days=3)
PIECE_BYTES = 2**20
NAME_BYTES = 200
FOLDER = "uploads"
KEY = re.compile(r"[0-9a-f]{32}")


class TooLarge(HubError):
    status = 413
    code = "too_large"


@dataclass(frozen=True)
class Upload:
    key: str
    name: str
    size: int
    offset: int = 0
    expires: datetime.datetime | None = None

    @property
    def file(self) -> str:
        # Alone in its folder, so that GDAL finds no sidecar.
        return f"{FOLDER}/{self.key}/file/{self.name}"

    @property
    def is_whole(self) -> bool:
        return self.offset == self.size


class HeldFile(UploadedFile):
    """An upload that came ahead of its form, and is in storage already."""

    def __init__(self, upload: Upload) -> None:
        self.upload, self.name, self.size = upload, upload.name, upload.size


def facts_of(key: str) -> str:
    """The name of a file that an upload has until it is used."""
    return f"{FOLDER}/{key}/facts.json"


def new_upload(name: str, size: int) -> Upload:
    upload = Upload(secrets.token_hex(16), safe_name(name), size)
    if size > MOST_BYTES:
        raise TooLarge(
            _("%(file)s is larger than %(most)s. Split it, or import it by command.")
            % {"file": upload.name, "most": filesizeformat(MOST_BYTES)}
        )
    storage().require_room(size)
    return upload


def begin(name: str, size: int) -> Upload:
    upload = new_upload(name, size)
    storage().extend(upload.file, 0, [])
    with storing(facts_of(upload.key)) as draft:
        draft.write_text(json.dumps({"name": upload.name, "size": size}))
    return find(upload.key) or upload


def safe_name(name: str) -> str:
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
        with storage().open(facts_of(key)) as file:
            facts = json.load(file)
    except FileNotFoundError:
        return None
    arrived = storage().arrived(Upload(key, **facts).file)
    return arrived and Upload(key, **facts, offset=arrived.size, expires=arrived.changed + KEPT)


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
    storage().require_room(upload.size - offset)
    return storage().extend(upload.file, offset, _pieces(body))


def _pieces(body: IO[bytes]) -> Iterator[bytes]:
    try:
        while piece := body.read(PIECE_BYTES):
            yield piece
    except OSError:  # The connection dropped.
        return


def received(given: str | UploadedFile) -> UploadedFile:
    """A file that came with its request, or the finished upload of this key or address."""
    if not isinstance(given, str):
        return given
    upload = find(given.rstrip("/").rpartition("/")[2])
    if upload is None:
        raise gone()
    if not upload.is_whole:
        raise HubError(
            _("Only part of %(file)s has arrived. Choose it again to go on.") % {"file": upload.name}
        )
    return HeldFile(upload)


def gone() -> HubError:
    return HubError(_("That upload has been used, or has expired. Choose the file again."))


def discard(key: str) -> None:
    storage().discard(f"{FOLDER}/{key}")
