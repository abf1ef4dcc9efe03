"""A hub whose parts run apart on real services, each with a disk of its own."""

import contextlib
import signal
import subprocess

import requests

from tests.hubs import Hub, wait_for
from tests.services import Services, free_port, kill_tree

# So that one machine's model has to reach the other.
WORKERS = [("general", "releases", "training"), ("embedding", "prediction", "tracing")]


class Part:
    """One `trainathon` command that runs until it is stopped, and can be started again."""

    def __init__(self, hub, *arguments):
        self.hub, self.arguments, self.log, self.url = hub, arguments, hub.folder / "log", None
        if arguments[0] in ("web", "serve"):
            port = free_port()
            self.arguments, self.url = (*arguments, "--port", port), f"http://127.0.0.1:{port}"

    def start(self):
        with self.log.open("a") as log:
            self.process = self.hub.start(*self.arguments, stdout=log, stderr=log)

    def is_ready(self):
        assert self.process.poll() is None, self.log.read_text()[-3000:]
        with contextlib.suppress(requests.RequestException):
            return not self.url or requests.get(f"{self.url}/healthz", timeout=60).ok
        return False

    def kill(self):
        kill_tree(self.process)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *failure):
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.wait(30)
        except subprocess.TimeoutExpired:
            self.kill()


class Cluster(contextlib.ExitStack):
    """Two web processes, two workers and beat. `hub` runs commands, from yet another disk."""

    def __init__(self, folder, durable=True, **environment):
        super().__init__()
        self.folder, self.services, self.environment = folder, Services(durable), environment

    def __enter__(self):
        with contextlib.ExitStack() as starting:
            starting.enter_context(self.services)
            self.hub = self._machine("commands")
            self.organiser = self.hub.session("organiser", "organiser")
            self.webs = [Part(self._machine(f"web-{n}"), "web", "--processes", 1) for n in (1, 2)]
            self.workers = [Part(self._machine(queues[0]), "worker", *queues) for queues in WORKERS]
            self.parts = [*self.webs, *self.workers, Part(self._machine("beat"), "beat")]
            for part in self.parts:
                starting.enter_context(part)
            for part in self.parts:
                wait_for(part.is_ready)
            self.push(starting.pop_all())
        return self

    def _machine(self, name):
        (self.folder / name).mkdir()
        return Hub(self.folder / name, **self.services.environment, **self.environment)
