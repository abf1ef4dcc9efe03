"""One supervised process: the web server, a worker or beat."""

import os
import signal
import sys
import threading
import time
import warnings

import django

from hub.site.server import GRACE_SECONDS, web


def _follow_supervisor(grace: float) -> None:
    """End this process group when standard input closes, which it does even if the supervisor is killed."""
    os.read(0, 1)
    if grace:
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(grace)
    os.killpg(0, signal.SIGKILL)


def worker(queues: str, threads: str, niceness: str) -> None:
    from celery.exceptions import SecurityWarning

    # In a container the hub may run as root. Celery's alarm is about pickle, which this app never accepts.
    warnings.simplefilter("ignore", SecurityWarning)
    os.nice(int(niceness))
    django.setup()
    from hub.site.celery import app

    pool = [f"--queues={queues}", "--pool=threads", f"--concurrency={threads}"]
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat", "--loglevel=WARNING"]
    app.start(["--quiet", "worker", *pool, *quiet])


def beat() -> None:
    os.nice(5)
    django.setup()
    from hub.site import beat

    beat.beat()


if __name__ == "__main__":
    role, *options = sys.argv[1:]
    # Requests in flight may finish. A job need not: it runs again when its lease ends.
    threading.Thread(target=_follow_supervisor, args=[GRACE_SECONDS * (role == "web")], daemon=True).start()
    if role == "web":
        web(*options)
    elif role == "worker":
        worker(*options)
    else:
        beat()
