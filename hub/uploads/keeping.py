"""Handing uploads to the job that imports them, which may run on another machine."""

import contextlib
import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from hub.files import scratch_folder
from hub.jobs.models import Job
from hub.storage.files import discard, storage
from hub.uploads import store
from hub.uploads.store import HeldFile

FOLDER_OF_UPLOAD = re.compile(f"{store.FOLDER}/{store.KEY.pattern}")
# A page can wait for this much to come back from a bucket.
QUICK_BYTES = 100_000_000


@contextlib.contextmanager
def keep_uploads(files: Sequence[UploadedFile]) -> Iterator[list[str]]:
    """Yield their names, for a job's arguments. If the block fails, those that were held stay so."""
    names, new = [], []
    try:
        for file in files:
            if isinstance(file, HeldFile):
                names.append(file.upload.file)
            else:
                new.append(store.new_upload(file.name or "", file.size or 0))
                storage().extend(new[-1].file, 0, file.chunks())
                names.append(new[-1].file)
        yield names
    except BaseException:
        discard(*(f"{store.FOLDER}/{each.key}" for each in new))
        raise
    discard(*(store.facts_of(each.upload.key) for each in files if isinstance(each, HeldFile)))


@contextlib.contextmanager
def opened(*names: str) -> Iterator[list[Path]]:
    """Where these uploads can be read during the block. Empty names are passed over."""
    with contextlib.ExitStack() as stack:
        paths = []
        for name in filter(None, names):
            if storage().arrived(name) is None:
                raise store.gone()
            paths.append(stack.enter_context(storage().assembled(name)))
        yield paths


def are_at_hand(files: Sequence[UploadedFile]) -> bool:
    """Whether they can be opened while someone waits."""
    return storage().is_local or sum(each.size or 0 for each in files) < QUICK_BYTES


@contextlib.contextmanager
def reading(file: UploadedFile) -> Iterator[Path]:
    """Where an upload that needs no job can be read during the block. One that is held stays so."""
    if isinstance(file, HeldFile):
        with opened(file.upload.file) as (path,):
            yield path
        return
    with scratch_folder() as scratch:
        path = scratch / store.safe_name(file.name or "")
        with path.open("wb") as copy:
            copy.writelines(file.chunks())
        yield path


def _named_by(arguments: object) -> set[str]:
    return set(FOLDER_OF_UPLOAD.findall(json.dumps(arguments)))


def discard_used(job: Job, **signal: Any) -> None:
    """Only once the job is done, since until then it may be run again."""
    discard(*_named_by(job.arguments))


def expire() -> None:
    """Delete the uploads to which nothing has been added for long, unless a job is waiting to read them."""
    oldest = timezone.now() - store.KEPT
    files = storage().listed(store.FOLDER)
    kept = _named_by([each.name for each in files if each.changed >= oldest])
    kept |= _named_by(list(Job.objects.filter(state__in=Job.ACTIVE).values_list("arguments", flat=True)))
    discard(*_named_by([each.name for each in files]) - kept)
