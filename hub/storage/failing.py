"""What the hub does when its S3 store fails."""

import contextlib
import logging
import math
import threading
import time
from collections.abc import Iterator

from boto3.exceptions import Boto3Error
from botocore.exceptions import BotoCoreError, ClientError
from django.utils.translation import gettext as _
from urllib3.exceptions import HTTPError

from hub.storage.base import StorageUnavailable

WARY_SECONDS, PATIENCE_SECONDS = 15, 0.1
logger = logging.getLogger(__name__)


@contextlib.contextmanager
def explained() -> Iterator[None]:
    try:
        yield
    except (BotoCoreError, Boto3Error, ClientError, HTTPError) as error:
        if isinstance(error, ClientError) and error.response["Error"]["Code"] in ("NoSuchKey", "404"):
            raise FileNotFoundError(str(error)) from error
        logger.warning("The S3 store failed: %s", error)
        raise _unavailable() from error


def _unavailable() -> StorageUnavailable:
    return StorageUnavailable(_("The hub's file store does not answer. Try again shortly."))


class Breaker:
    """While the store is failing, one call at a time tries it. Otherwise a hung store would hold every
    thread of the web server, and submissions, which need no files, would wait too."""

    def __init__(self) -> None:
        self.failed_at, self.trying = -math.inf, threading.Lock()

    @contextlib.contextmanager
    def passing(self) -> Iterator[None]:
        with contextlib.ExitStack() as held:
            if self.trying.locked() or time.monotonic() - self.failed_at < WARY_SECONDS:
                if not self.trying.acquire(timeout=PATIENCE_SECONDS):
                    raise _unavailable()
                held.callback(self.trying.release)
            try:
                with explained():
                    yield
            except StorageUnavailable:
                self.failed_at = time.monotonic()
                raise
            self.failed_at = -math.inf
