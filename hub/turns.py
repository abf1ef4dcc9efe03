"""Short requests that take turns within a web process, as they must for SQLite's write lock in any case.

Threads that run side by side hand the interpreter back and forth at every query and every shape. That wastes
CPU time, and keeps the one that has the write lock, and so the whole room, waiting.
"""

import contextlib
import threading
from collections.abc import Iterator

from django.db import connection

# Whoever has had the turn for this long is waiting for something, and is no reason for others to.
PATIENCE_SECONDS = 0.1

_turn = threading.Lock()


@contextlib.contextmanager
def in_turn() -> Iterator[None]:
    # With a database server, one thread works while another waits for its answer.
    has_turn = connection.vendor == "sqlite" and _turn.acquire(timeout=PATIENCE_SECONDS)
    try:
        yield
    finally:
        if has_turn:
            _turn.release()
