"""Stored files on their way into a backup, and out of one."""

import contextlib
import shutil
from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path, PurePosixPath
from typing import Any

from django.db.models import CharField, Q

from hub.errors import HubError
from hub.files import scratch_folder
from hub.progress import Progress
from hub.site.backups.archive import BLOCK_BYTES, Part, Reader, Writer, blocks_of, matches
from hub.site.backups.columns import fields_of
from hub.storage import sharing
from hub.storage.base import Stored
from hub.storage.files import storage
from hub.uploads import store as uploads

PASSING = (f"{uploads.FOLDER}/", f"{sharing.FOLDER}/")
# A release has many small files, and a bucket is slow to answer for each.
AT_ONCE, GROUP_FILES, GROUP_BYTES = 8, 64, 2**26
# A column that is narrower than this holds no file's name.
NAME_CHARACTERS = 100


def lasting() -> list[Stored]:
    return [each for each in storage().listed("") if not each.name.startswith(PASSING)]


def named(models: Collection[Any], files: Collection[Stored]) -> set[str]:
    """The files and folders that rows name. How they begin tells them, so no model declares them."""
    # A first project's files may come only after the listing.
    tops = {"projects", *(each.name.partition("/")[0] for each in files)}
    names: set[str] = set()
    for model in models:
        for field in fields_of(model):
            if isinstance(field, CharField) and (field.max_length or 0) >= NAME_CHARACTERS:
                begins = Q(*((f"{field.name}__startswith", f"{top}/") for top in tops), _connector=Q.OR)
                names.update(model._base_manager.filter(begins).values_list(field.name, flat=True))
    return names


def with_folders(name: str) -> set[str]:
    return {name, *map(str, PurePosixPath(name).parents)}


def _in_groups(sizes: dict[Any, int], progress: Progress) -> Iterator[list[Any]]:
    group, held, done, total = [], 0, 0, sum(sizes.values()) + 1
    for number, (each, size) in enumerate(sizes.items(), 1):
        group.append(each)
        held += size
        if len(group) == GROUP_FILES or held > GROUP_BYTES or number == len(sizes):
            progress(done / total, "Copying files")
            yield group
            group, held, done = [], 0, done + held


def copy_in(files: Collection[Stored], writer: Writer, progress: Progress) -> dict[Stored, Part]:
    """Those that have been deleted since they were listed are passed over."""

    def fetch_small(file: Stored) -> bytes | None:
        if file.size <= BLOCK_BYTES:
            with (
                contextlib.suppress(FileNotFoundError),
                contextlib.closing(storage().open(file.name)) as body,
            ):
                return body.read()
        return None

    parts = {}
    with ThreadPoolExecutor(AT_ONCE) as pool:
        for group in _in_groups({each: each.size for each in files}, progress):
            for file, content in zip(group, pool.map(fetch_small, group), strict=True):
                if content is not None:
                    parts[file] = writer.add(f"files/{file.name}", [content])
                    continue
                with (
                    contextlib.suppress(FileNotFoundError),
                    contextlib.closing(storage().open(file.name)) as body,
                ):
                    parts[file] = writer.add(f"files/{file.name}", blocks_of(body))
    return parts


def still_to_restore(files: dict[str, Part]) -> dict[str, Part]:
    """The store may have some already, from a restore that was killed. It must have nothing else."""
    present = {each.name for each in lasting()}
    for name in present:
        with contextlib.closing(storage().open(name)) as body:
            if name not in files or not matches(body, files[name]):
                raise HubError(f"This hub already has files, such as {name}. Restore into an empty one.")
    return {name: part for name, part in files.items() if name not in present}


def copy_out(files: dict[str, Part], reader: Reader, progress: Progress) -> None:
    storage().require_room(sum(each.size for each in files.values()))
    with scratch_folder() as scratch, ThreadPoolExecutor(AT_ONCE) as pool:
        for group in _in_groups({name: part.size for name, part in files.items()}, progress):
            drafts: list[Path] = [scratch / str(number) for number in range(len(group))]
            for name, draft in zip(group, drafts, strict=True):
                with reader.open(files[name]) as source, draft.open("wb") as target:
                    shutil.copyfileobj(source, target, BLOCK_BYTES)
            list(pool.map(storage().put, drafts, group))
