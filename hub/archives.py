"""Zip files that someone else made."""

import contextlib
import shutil
import zipfile
import zlib
from collections.abc import Collection, Iterator
from pathlib import Path, PurePosixPath, PureWindowsPath

from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.files import require_file, require_room, scratch_folder
from hub.wording import number

MOST_MEMBERS = 200_000
DAMAGE = (OSError, ValueError, EOFError, zipfile.BadZipFile, zlib.error, NotImplementedError)
ENCRYPTED = 1


def open_zip(path: Path) -> zipfile.ZipFile:
    require_file(path)
    with _explained(path):
        archive = zipfile.ZipFile(path)
    if any(each.flag_bits & ENCRYPTED for each in archive.infolist()):
        archive.close()
        raise HubError(_("%(file)s has a password. Zip its files again without one.") % {"file": path.name})
    return archive


def is_hidden(name: str) -> bool:
    """What an operating system leaves among people's files."""
    parts = PurePosixPath(name).parts
    return any(part.startswith(".") or part in ("__MACOSX", "Thumbs.db", "desktop.ini") for part in parts)


@contextlib.contextmanager
def unpacked(path: Path, suffixes: Collection[str], most_bytes: int) -> Iterator[list[Path]]:
    """The members with these lower-case suffixes, as plain files in a temporary folder."""
    with open_zip(path) as archive, scratch_folder() as folder:
        names = {
            _name(path, member): member
            for member in archive.infolist()
            if member.filename and not member.is_dir()
        }
        wanted = {
            folder / name: member
            for name, member in names.items()
            if name.lower().endswith(tuple(suffixes)) and not is_hidden(name)
        }
        # A member never yields more than the size that it states.
        size = sum(member.file_size for member in wanted.values())
        if size > most_bytes or len(wanted) > MOST_MEMBERS:
            raise HubError(
                _("%(file)s unpacks to more than %(size)s MB or %(count)s files. Split it into parts.")
                % {"file": path.name, "size": number(most_bytes / 1e6), "count": number(MOST_MEMBERS)}
            )
        require_room(folder, size)
        with _explained(path):
            for target, member in wanted.items():
                target.parent.mkdir(parents=True, exist_ok=True)
                with archive.open(member) as content, target.open("wb") as file:
                    shutil.copyfileobj(content, file, 1 << 20)
        yield sorted(wanted)


def _name(path: Path, member: zipfile.ZipInfo) -> str:
    name = PureWindowsPath(member.filename)
    if name.anchor or ".." in name.parts:
        raise HubError(_("%(file)s names a file outside itself.") % {"file": path.name})
    return name.as_posix()


@contextlib.contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except DAMAGE as error:
        text = _("%(file)s could not be read: it is damaged, cut short, or not a zip file. Zip it again.")
        raise HubError(text % {"file": path.name}) from error
