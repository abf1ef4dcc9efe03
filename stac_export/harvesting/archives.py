"""Unpacking an archive that a stranger made."""

import shutil
import tarfile
import zlib
from pathlib import Path, PurePosixPath

from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.files import require_room
from hub.progress import Progress

MOST_MEMBERS = 2_000_000


def unpack(archive: Path, folder: Path, most_bytes: int, progress: Progress, suffix: str = "") -> None:
    """Only plain files with this suffix, and only inside the folder. Links, modes and owners are dropped."""
    size = 0
    try:
        with tarfile.open(archive, "r|*") as members:
            for count, member in enumerate(members):
                progress(0, f"Unpacking: {count:,} files")
                size += member.size
                if size > most_bytes or count >= MOST_MEMBERS:
                    raise HubError(_("%(file)s holds too much to be unpacked.") % {"file": archive.name})
                name = PurePosixPath(member.name.replace("\\", "/"))
                if name.is_absolute() or ".." in name.parts or ":" in member.name:
                    raise HubError(_("%(file)s names a file outside itself.") % {"file": archive.name})
                content = members.extractfile(member) if member.isfile() else None
                if content and member.name.endswith(suffix):
                    require_room(folder, member.size)
                    (folder / name).parent.mkdir(parents=True, exist_ok=True)
                    with (folder / name).open("wb") as file:
                        shutil.copyfileobj(content, file)
    except (tarfile.TarError, EOFError, zlib.error, OSError) as error:
        text = _("%(file)s could not be unpacked: it is damaged, cut short, or not a tar.gz.")
        raise HubError(text % {"file": archive.name}) from error
