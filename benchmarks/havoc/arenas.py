"""The two kinds of hub, and what can befall each."""

import contextlib
import os
import random
import signal
import subprocess
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import psutil

from tests.cluster import Cluster, Part
from tests.hubs import HURRIED, Hub
from tests.services import Service

OUTAGE_SECONDS = 6
DISK = "1200m"


@dataclass
class Arena:
    hub: Hub
    parts: list[Part]
    faults: dict[str, Callable[[], object]] = field(default_factory=dict)

    @property
    def urls(self) -> list[str]:
        return [part.url for part in self.parts if part.url]

    def running(self, role: str, queue: str = "") -> list[psutil.Process]:
        """The supervised processes of this role, and for a worker of this queue."""
        found = []
        for child in (each for part in self.parts for each in psutil.Process(part.process.pid).children()):
            with contextlib.suppress(psutil.Error):
                arguments = [*child.cmdline()[4:], "", ""]
                if arguments[0] == role and queue in ["", *arguments[1].split(",")]:
                    found.append(child)
        return found

    def kill_web(self) -> None:
        """The server as a whole, or one of its processes."""
        server = random.choice(self.running("web"))
        random.choice([server, *server.children()]).kill()

    def kill_all(self) -> None:
        for part in self.parts:
            part.kill()
        for part in self.parts:
            part.start()


@contextlib.contextmanager
def embedded(folder: Path) -> Iterator[Arena]:
    with _small_disk(folder / "data") as is_small:
        hub = Hub(folder, **HURRIED)
        hub.run("user", "create", "organiser", "--role", "organiser")
        with Part(hub, "serve") as part:
            arena = Arena(hub, [part])
            arena.faults = {"web server killed": arena.kill_web, "whole hub killed": arena.kill_all}
            if is_small:
                arena.faults["disk filled"] = lambda: _fill(folder / "data", lambda: None)
                arena.faults["whole hub killed on a full disk"] = lambda: (
                    _fill(folder / "data", part.kill) or part.start()
                )
            else:
                print("The disk is not filled: mounting a small one needs root, on Linux.")
            yield arena


@contextlib.contextmanager
def services(folder: Path) -> Iterator[Arena]:
    with Cluster(folder, **HURRIED) as cluster:
        arena, on = Arena(cluster.hub, cluster.parts), cluster.services
        arena.faults = {
            "web server killed": arena.kill_web,
            "whole hub killed": arena.kill_all,
            "Redis killed and restarted": lambda: _outage(on.redis, on.redis.kill),
            "PostgreSQL restarted": lambda: _outage(on.postgis, on.postgis.stop),
            "PostgreSQL killed and restarted": lambda: _outage(on.postgis, on.postgis.kill),
            "S3 store frozen": lambda: _freeze(on.s3),
            "S3 store stopped": lambda: _outage(on.s3, on.s3.kill),
        }
        yield arena


def _outage(service: Service, end: Callable[[], None]) -> None:
    end()
    time.sleep(random.uniform(1, OUTAGE_SECONDS))
    service.start()


def _freeze(service: Service) -> None:
    """It takes connections, and answers none."""
    service.process.send_signal(signal.SIGSTOP)
    time.sleep(4 * OUTAGE_SECONDS)
    service.process.send_signal(signal.SIGCONT)


@contextlib.contextmanager
def _small_disk(folder: Path) -> Iterator[bool]:
    folder.mkdir()
    command = ["mount", "-t", "tmpfs", "-o", f"size={DISK}", "tmpfs", folder]
    is_mounted = subprocess.run(command, capture_output=True).returncode == 0
    try:
        yield is_mounted
    finally:
        if is_mounted:
            subprocess.run(["umount", "--lazy", folder], check=True)


def _fill(folder: Path, then: Callable[[], object]) -> None:
    """Whatever room the hub makes for itself is taken too."""
    ballast = os.open(folder / "ballast", os.O_WRONLY | os.O_CREAT)
    try:
        deadline = time.monotonic() + OUTAGE_SECONDS
        while time.monotonic() < deadline:
            try:
                os.write(ballast, bytes(2**22))
            except OSError:
                time.sleep(0.01)
        then()
    finally:
        os.close(ballast)
        (folder / "ballast").unlink()
