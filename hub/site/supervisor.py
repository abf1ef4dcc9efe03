"""Runs a whole hub: the web server, three workers and beat."""

import contextlib
import ipaddress
import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass

from django.conf import settings
from filelock import FileLock, Timeout

from hub.errors import HubError
from hub.jobs.kinds import GENERAL, MODEL, TRACING
from hub.pages.access import LISTENING
from hub.site.celery import app
from hub.site.server import GRACE_SECONDS

# A process that fails this soon, this many times running, will not be cured by another start.
SETTLED_SECONDS = 15
FAILED_STARTS = 3


@dataclass(frozen=True)
class Address:
    ip: str
    port: int

    @classmethod
    def free(cls, host: str, port: int) -> "Address":
        try:
            family, _, _, _, address = socket.getaddrinfo("127.0.0.1" if host == "localhost" else host, port)[
                0
            ]
            with socket.create_server((str(address[0]), port), family=family) as probe:
                return cls(*probe.getsockname()[:2])
        except (OSError, OverflowError) as error:
            cause = (getattr(error, "strerror", None) or str(error)).partition(" (")[0].rstrip(".")
            raise HubError(
                f"Cannot listen on {host} port {port}: {cause}. Try another --host or --port."
            ) from error

    @property
    def is_loopback(self) -> bool:
        return ipaddress.ip_address(self.ip).is_loopback

    @property
    def host(self) -> str:
        """The host as this machine's browser reaches it."""
        if ipaddress.ip_address(self.ip).is_unspecified:
            return "127.0.0.1"
        return f"[{self.ip}]" if ":" in self.ip else self.ip

    @property
    def url(self) -> str:
        return f"http://{self.host}:{self.port}"


class Child:
    def __init__(self, arguments: list[str], environment: dict[str, str]) -> None:
        self.arguments, self.environment = arguments, environment
        self.failed_starts = 0
        self.start()

    def start(self) -> None:
        self.started = time.monotonic()
        # -P keeps a folder named "hub" or "training" in the working directory from shadowing ours.
        command = [sys.executable, "-P", "-m", "hub.site.child", *self.arguments]
        # Its own group keeps Ctrl-C for us. In its own session, Linux would ignore its niceness.
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, env=self.environment, process_group=0)

    def keep_alive(self) -> None:
        code = self.process.poll()
        if code is None:
            return
        self.stop()
        failed = code > 0 and time.monotonic() - self.started < SETTLED_SECONDS
        self.failed_starts = self.failed_starts + 1 if failed else 0
        if self.failed_starts == FAILED_STARTS:
            raise HubError(
                f"The {self.arguments[0]} process keeps failing as it starts; its errors are above."
            )
        self.start()

    def stop(self) -> None:
        assert self.process.stdin
        self.process.stdin.close()
        try:
            with contextlib.suppress(subprocess.TimeoutExpired):
                self.process.wait(GRACE_SECONDS)
        finally:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()


@contextlib.contextmanager
def only_hub() -> Iterator[None]:
    try:
        lock = FileLock(settings.DATA_DIR / "serve.lock").acquire(timeout=0)
    except Timeout as error:
        raise HubError(f"A hub is already running on {settings.DATA_DIR}.") from error
    with lock:
        yield


def supervise(address: Address) -> None:
    """Run until interrupted, and start again any process that dies."""
    _reset_broker()
    # People in the room may know this machine by any name or address.
    hosts = ",".join([*settings.ALLOWED_HOSTS, address.host]) if address.is_loopback else "*"
    environment = {"TRAINATHON_ALLOWED_HOSTS": hosts, **os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    environment[LISTENING] = f"{address.ip} {address.port}"
    roles = [
        ["web", address.ip, str(address.port)],
        ["worker", GENERAL, "4", "5"],
        # Learning is niced most, so that people who are mapping never wait for it.
        ["worker", MODEL, "1", "10"],
        # Two threads, so that ground is got ready for clicks even while the tracer is being tuned.
        ["worker", TRACING, "2", "10"],
        ["beat"],
    ]
    with contextlib.ExitStack() as running, contextlib.suppress(KeyboardInterrupt):
        children = []
        for arguments in roles:
            # Only learning may spread one calculation over every core.
            threads = {} if MODEL in arguments else {"OMP_NUM_THREADS": "1"}
            children.append(Child(arguments, threads | environment))
            running.callback(children[-1].stop)
        while True:
            time.sleep(0.5)
            for child in children:
                child.keep_alive()


def _reset_broker() -> None:
    """Start from an empty broker, made here because the children would race to make it."""
    settings.BROKER_FILE.unlink(missing_ok=True)
    with app.connection_for_write() as connection:
        for queue in (GENERAL, MODEL, TRACING):
            connection.default_channel.queue_declare(queue)
