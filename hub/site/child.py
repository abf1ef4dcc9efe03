"""One process of `trainathon serve`: the web server, a worker or beat."""

import os
import signal
import sys
import threading
import time
import warnings

from hub.site.server import GRACE_SECONDS, web


def _follow_supervisor(grace: float) -> None:
    """End this process group when standard input closes, which it does even if the supervisor is killed."""
    os.read(0, 1)
    if grace:
        os.kill(os.getpid(), signal.SIGTERM)
        time.sleep(grace)
    os.killpg(0, signal.SIGKILL)


def celery(*arguments: str) -> None:
    import django

    django.setup()
    from hub.site.celery import app

    app.start(["--quiet", *arguments, "--loglevel=WARNING"])


def worker(queue: str, threads: str, niceness: str) -> None:
    from celery.exceptions import SecurityWarning

    # In a container the hub runs as root. Celery's alarm is about pickle, which this app never accepts.
    warnings.simplefilter("ignore", SecurityWarning)
    os.nice(int(niceness))
    quiet = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    celery("worker", f"--queues={queue}", "--pool=threads", f"--concurrency={threads}", *quiet)


if __name__ == "__main__":
    role, *options = sys.argv[1:]
    # Requests in flight may finish. A job need not: it runs again when its lease ends.
    threading.Thread(target=_follow_supervisor, args=[GRACE_SECONDS * (role == "web")], daemon=True).start()
    if role == "web":
        web(*options)
    elif role == "worker":
        worker(*options)
    else:
        celery("beat")
