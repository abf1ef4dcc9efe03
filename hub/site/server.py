"""The web server."""

import os

# How long requests in flight have to finish.
GRACE_SECONDS = 3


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
    ).serve()
