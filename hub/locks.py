"""Locks that hold across all of a hub's processes and machines, and end with their holder."""

import contextlib
import hashlib
from collections.abc import Iterator

from django.conf import settings
from django.db import DatabaseError, connection
from filelock import FileLock, Timeout

from hub.errors import Conflict


@contextlib.contextmanager
def alone(name: str, refusal: str = "") -> Iterator[None]:
    """Wait for the lock or, given a refusal, raise that if it is held."""
    digest = hashlib.sha256(name.encode()).digest()[:8]
    if connection.vendor == "sqlite":
        try:
            lock = FileLock(settings.DATA_DIR / f"locks/{digest.hex()}").acquire(blocking=not refusal)
        except Timeout:
            raise Conflict(refusal) from None
        with lock:
            yield
        return
    key = int.from_bytes(digest, signed=True)
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT pg_{'try_' * bool(refusal)}advisory_lock(%s)", [key])
        if refusal and not cursor.fetchone()[0]:
            raise Conflict(refusal)
    try:
        yield
    finally:
        # A connection that has broken holds no locks.
        with contextlib.suppress(DatabaseError), connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
