"""What the hub does with no one asking. It needs no worker, so it goes on while all of them are busy."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

from django.contrib.sessions.backends.db import SessionStore
from django.db import close_old_connections

from hub.jobs.queue import recover
from hub.outages import outage_behind
from hub.storage.sharing import trim_shared
from hub.uploads.keeping import expire
from stac_export.schedules import ask_for_due_releases
from training import scheduling
from training.tracing import scheduling as tracing

CHORES: list[tuple[Callable[[], object], float]] = [
    (recover, 2),
    (scheduling.schedule, 2),
    (tracing.schedule, 2),
    (ask_for_due_releases, 10),
    (trim_shared, 300),
    (expire, 600),
    (SessionStore.clear_expired, 3600),
]
logger = logging.getLogger(__name__)


def beat() -> None:
    """Each chore has a thread, so that one which is slow or failing holds up no other."""
    with ThreadPoolExecutor(len(CHORES)) as pool:
        for chore, seconds in CHORES:
            pool.submit(_repeat, chore, seconds)


def _repeat(chore: Callable[[], object], seconds: float) -> None:
    name = f"{chore.__module__}.{chore.__name__}"
    while True:
        began = time.monotonic()
        try:
            close_old_connections()
            chore()
        except Exception as error:
            logger.error("%s failed: %s", name, error, exc_info=not outage_behind(error))
        # A chore that is slow, on a large project or a busy machine, is done less often.
        time.sleep(max(seconds, min(9 * (time.monotonic() - began), 5 * seconds)))
