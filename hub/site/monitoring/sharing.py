"""The folder through which a web server's processes add up their metrics."""

import contextlib
import os
import tempfile
from collections.abc import Iterator

VARIABLE = "PROMETHEUS_MULTIPROC_DIR"
MEMORY = "/dev/shm"


@contextlib.contextmanager
def shared_metrics() -> Iterator[None]:
    """For the processes that start in the block."""
    if not os.environ.get("TRAINATHON_METRICS_TOKEN") or os.environ.get(VARIABLE):
        yield
        return
    # Its files are mapped into memory, and on a disk that is full, writing to one would kill the process.
    parent = MEMORY if os.access(MEMORY, os.W_OK) else None
    with tempfile.TemporaryDirectory(prefix="trainathon-metrics-", dir=parent) as os.environ[VARIABLE]:
        yield
