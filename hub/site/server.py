"""The web server."""

import gc
import os
import pkgutil
import sys
from typing import Any

# How long requests in flight have to finish.
GRACE_SECONDS = 3


def _load(target: str) -> Any:
    """In each web process."""
    # A request lets go of the interpreter at every query and every shape. By default it then waits 5 ms
    # behind any thread that is busy, and it may be holding the write lock.
    sys.setswitchinterval(0.0005)
    # A request makes thousands of objects that its end frees. Looking for cycles among them is wasted.
    gc.set_threshold(20_000)
    return pkgutil.resolve_name(target)


def web(host: str, port: str, processes: str = "") -> None:
    from granian import Granian
    from granian.constants import Interfaces
    from granian.log import LogLevels

    Granian(
        "hub.site.wsgi:application",
        address=host,
        port=int(port),
        interface=Interfaces.WSGI,
        workers=int(processes) if processes else min(os.cpu_count() or 1, 4),
        blocking_threads=4,
        # This counts open connections, and every browser in the room keeps several.
        backpressure=4096,
        websockets=False,
        respawn_failed_workers=True,
        workers_kill_timeout=GRACE_SECONDS - 1,
        log_level=LogLevels.error,
    ).serve(target_loader=_load)
