"""Ground photos, matched to footprints by where they were taken or by their names."""

import hashlib
import re
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

import numpy as np

from hub.attachments.kinds.found import Found, some
from hub.attachments.kinds.keys import best_pairing, key_text, keys_named, on_offer
from hub.attachments.kinds.nearby import NONE, Nearby
from hub.attachments.kinds.pictures import Unusable, files_in, read_picture
from hub.attachments.models import Attachment, Photo
from hub.errors import HubError
from hub.progress import Progress
from hub.storage.files import storing

NEAR_METRES = 25
LONGEST_NAME = 300


def store(attachment: Attachment, path: Path, progress: Progress) -> None:
    key, photos = attachment.options["key"], []
    if key and attachment.project.footprints.exists() and not keys_named(attachment, key):
        raise HubError(f"No footprint has {key}. They have {on_offer(attachment)}.")
    skipped: dict[str, list[str]] = {}
    with files_in(path) as files, storing(attachment.folder) as folder:
        folder.mkdir()
        for done, (name, opener) in enumerate(files.items()):
            progress(done / len(files), f"Reading photos: {done:,} of {len(files):,}")
            name = name.encode(errors="replace").decode()[-LONGEST_NAME:]
            try:
                picture = read_picture(opener)
                if not key and picture.longitude is None:
                    raise Unusable("with no position, so that only a key can match them")
            except Unusable as why:
                skipped.setdefault(str(why), []).append(name)
                continue
            file = f"{hashlib.sha256(picture.jpeg).hexdigest()[:32]}.jpg"
            (folder / file).write_bytes(picture.jpeg)
            photos.append(Photo(name=name, file=f"{attachment.folder}/{file}"))
            if not key:
                photos[-1].longitude, photos[-1].latitude = picture.longitude, picture.latitude
                photos[-1].heading = picture.heading
    notes = [f"Files {why}: {len(names):,} ({some(names)})." for why, names in skipped.items()]
    if not photos:
        raise HubError(" ".join([f"{path.name} holds no photos that can be attached.", *notes]))
    attachment.options["notes"] = notes
    attachment.new_photos = photos


def find(attachment: Attachment, progress: Progress) -> Found:
    key, photos = attachment.options["key"], attachment.new_photos or list(attachment.photos.order_by("pk"))
    pairs = _by_name(attachment, photos) if key else _by_position(attachment, photos)
    # The same picture under two names is shown once.
    once = {(photo.file, footprint): photo for photo, footprint in pairs}
    found = Found(photos=[(photo, footprint) for (_file, footprint), photo in once.items()])
    found.matched = len({footprint for _photo, footprint in pairs})
    used = {photo.name for photo, _footprint in pairs}
    found.notes.append(f"Photos matched by {key or 'position'}: {len(used):,}.")
    if strays := [photo.name for photo in photos if photo.name not in used]:
        why = "that no footprint names" if key else f"with no footprint in view or within {NEAR_METRES} m"
        found.notes.append(f"Photos {why}: {len(strays):,} ({some(strays)}).")
    return found


def _by_position(attachment: Attachment, photos: Sequence[Photo]) -> list[tuple[Photo, int]]:
    nearby = Nearby(attachment.project)
    poses = np.array([[each.longitude, each.latitude, each.heading] for each in photos], float)
    found, is_aimed = nearby.nearest(poses[:, :2], NEAR_METRES), np.isfinite(poses[:, 2])
    found[is_aimed] = nearby.faced(poses[is_aimed, :2], poses[is_aimed, 2])
    return [(photo, key) for photo, key in zip(photos, found.tolist(), strict=True) if key != NONE]


def _by_name(attachment: Attachment, photos: Sequence[Photo]) -> list[tuple[Photo, int]]:
    """A footprint may name several files, or a folder. A name that is in two folders names neither."""
    named: dict[str, list[Photo]] = {}
    folders: dict[str, list[Photo]] = {}
    for photo in photos:
        path = PurePosixPath(key_text(photo.name))
        for name in {path.stem, *_endings(path)}:
            named.setdefault(name, []).append(photo)
        if path.parent.name:
            folders.setdefault(path.parent.name, []).append(photo)
    named = folders | {
        name: each
        for name, each in named.items()
        if len({PurePosixPath(one.name).parent for one in each}) == 1
    }
    keys = keys_named(attachment, attachment.options["key"])
    whole = best_pairing([keys], named)
    pairs = [(photo, footprint) for footprint, name in whole.items() for photo in named[name]]
    for footprint, text in keys.items():
        for part in re.split(r"\s*[;,|]\s*|(?<=\.jpg|\.png) |(?<=\.jpeg|\.webp) ", text) * (
            footprint not in whole
        ):
            endings = _endings(PurePosixPath(part.replace("\\", "/")))
            pairs += [(photo, footprint) for photo in next(filter(None, map(named.get, endings)), [])]
    return pairs


def _endings(path: PurePosixPath) -> list[str]:
    """The longest first, since a table may give a path on another computer."""
    return ["/".join(path.parts[start:]) for start in range(len(path.parts))]
