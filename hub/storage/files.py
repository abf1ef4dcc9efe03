"""The hub's files, on its disk or in a bucket. The database names them, and none is ever changed."""

import contextlib
import functools
import logging
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING

from django.conf import settings
from django.db import InterfaceError, OperationalError

from hub.files import scratch_folder
from hub.storage.base import StorageUnavailable, Store
from hub.storage.disk import Disk

if TYPE_CHECKING:
    from hub.storage.bucket import Bucket

logger = logging.getLogger(__name__)


def bucket() -> "Bucket | None":
    return _bucket(settings.S3_BUCKET, settings.S3_ENDPOINT) if settings.S3_BUCKET else None


@functools.cache
def _bucket(name: str, endpoint: str) -> "Bucket":
    # A laptop need not wait for boto3.
    from hub.storage.bucket import Bucket

    return Bucket(name, endpoint)


def storage() -> Store:
    return bucket() or Disk(settings.MEDIA_ROOT)


def stored_path(name: str) -> Path:
    """Where a stored file can be read. Nothing is there if it is not stored."""
    return storage().path(name)


@contextlib.contextmanager
def storing(name: str) -> Iterator[Path]:
    """Yield where to make a file or a folder. It is stored if the block succeeds."""
    with scratch_folder() as scratch:
        draft = scratch / PurePosixPath(name).name
        yield draft
        storage().put(draft, name)


@contextlib.contextmanager
def discarded_on_failure(name: str) -> Iterator[None]:
    """For a block that stores files, and ends by naming them in the database."""
    try:
        yield
    except (OperationalError, InterfaceError):
        # A connection that broke as it committed may have committed all the same.
        raise
    except BaseException:
        discard(name)
        raise


def folders_in(folder: str) -> set[str]:
    depth = folder.count("/") + 2
    return {"/".join(each.name.split("/")[:depth]) for each in storage().listed(folder)}


def discard(*names: str) -> None:
    """Remove files or folders that nothing names any more. That is never worth failing for."""
    for name in filter(None, names):
        try:
            storage().discard(name)
        except StorageUnavailable:
            logger.warning("%s is no longer needed, and could not be removed", name)
