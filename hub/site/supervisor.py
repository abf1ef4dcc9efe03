"""Runs a hub's processes on this machine: the web server, workers and beat, or some of them."""

import contextlib
import ipaddress
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from collections.abc import Collection, Iterator
from dataclasses import dataclass

from django.conf import settings
from filelock import FileLock, Timeout

from hub.cache import keep_cache_trimmed
from hub.errors import HubError
from hub.jobs.kinds import GENERAL, LEARNING, RELEASES, TRACING
from hub.pages.access import LISTENING
from hub.site.server import GRACE_SECONDS

# A process that fails this soon, this many times running, will not be cured by another start.
SETTLED_SECONDS = 15
FAILED_STARTS = 3
# Each worker's queues, threads and niceness. Learning is niced most, so that mappers never wait for it.
# Tracing has two threads, so that ground is got ready for clicks even while the tracer is being tuned.
WORKERS = [((GENERAL, RELEASES), 4, 5), (LEARNING, 1, 10), ((TRACING,), 2, 10)]
QUEUES = [queue for group, _threads, _niceness in WORKERS for queue in group]
ONE_CORE = {"OMP_NUM_THREADS": "1"}


@dataclass(frozen=True)
class Role:
    arguments: list[str]
    defaults: dict[str, str]
    """Environment variables, for those that the operator has not set."""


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


def web(address: Address, processes: int | None = None) -> list[Role]:
    # People in the room may know this machine by any name or address.
    is_open = not address.is_loopback and not settings.PUBLIC_URL
    hosts = "*" if is_open else ",".join([*settings.ALLOWED_HOSTS, address.host])
    environment = {"TRAINATHON_ALLOWED_HOSTS": hosts, LISTENING: f"{address.ip} {address.port}"}
    return [Role(["web", address.ip, str(address.port), str(processes or "")], environment | ONE_CORE)]


def workers(queues: Collection[str] = QUEUES) -> list[Role]:
    return [
        # Only learning may spread one calculation over every core.
        Role(["worker", ",".join(chosen), str(threads), str(niceness)], {} if group == LEARNING else ONE_CORE)
        for group, threads, niceness in WORKERS
        if (chosen := [each for each in group if each in queues])
    ]


def beat() -> list[Role]:
    return [Role(["beat"], ONE_CORE)]


def supervise(roles: list[Role]) -> None:
    """Run until interrupted, start again any process that dies, and keep this machine's cache in bounds."""
    if not settings.REDIS_URL:
        _reset_broker()
    threading.Thread(target=keep_cache_trimmed, daemon=True).start()
    inherited = {**os.environ, "PYTHONPATH": os.pathsep.join(sys.path)}
    with contextlib.ExitStack() as running, contextlib.suppress(KeyboardInterrupt):
        children = []
        for role in roles:
            children.append(Child(role.arguments, role.defaults | inherited))
            running.callback(children[-1].stop)
        while True:
            time.sleep(0.5)
            for child in children:
                child.keep_alive()


def _reset_broker() -> None:
    """Start from an empty broker, made here because the children would race to make it."""
    from hub.site.celery import app

    settings.BROKER_FILE.unlink(missing_ok=True)
    with app.connection_for_write() as connection:
        for queue in QUEUES:
            connection.default_channel.queue_declare(queue)
