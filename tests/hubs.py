"""Real `trainathon` processes, with a data folder of their own."""

import contextlib
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import requests

from tests.services import free_port

PROGRAM = [sys.executable, str(Path(__file__).parents[1] / "manage.py")]
# Environments for tests that are not about how well a model learns, or about click to trace.
HURRIED = {"PYTHONPATH": os.pathsep.join([str(Path(__file__).with_name("hurrying")), *sys.path])}
NO_TRACER = {"TRAINATHON_TRACER": "/no/such/folder"}


def wait_for(check, seconds=120):
    deadline = time.monotonic() + seconds
    while not (result := check()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.2)
    return result


class Hub:
    def __init__(self, folder, program=PROGRAM, **environment):
        self.folder, self.program = folder, program
        ours = ("DATABASE_URL", "DJANGO_SETTINGS_MODULE", "DJANGO_ALLOW_ASYNC_UNSAFE")
        inherited = {name: value for name, value in os.environ.items() if name not in ours}
        self.environment = {**inherited, "TRAINATHON_DATA_DIR": str(folder / "data"), **environment}

    def start(self, *arguments, **options):
        command = [*self.program, *map(str, arguments)]
        return subprocess.Popen(command, env=self.environment, cwd=self.folder, text=True, **options)

    def attempt(self, *arguments):
        process = self.start(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        out, errors = process.communicate()
        return subprocess.CompletedProcess(arguments, process.returncode, out, errors)

    def run(self, *arguments):
        done = self.attempt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    @contextlib.contextmanager
    def serving(self, *arguments):
        port, self.log = free_port(), self.folder / "serve.log"
        self.url = f"http://127.0.0.1:{port}"
        with self.log.open("w") as log:
            self.process = self.start(*arguments, "--port", port, stdout=log, stderr=log)
        try:
            wait_for(self._is_ready)
            yield self
        finally:
            self.process.send_signal(signal.SIGINT)
            self.process.wait(30)

    def _is_ready(self):
        assert self.process.poll() is None, self.log.read_text()
        with contextlib.suppress(requests.ConnectionError):
            return requests.get(f"{self.url}/healthz", timeout=60).ok
        return False

    def link(self, role):
        return re.search(rf"{role} +(http\S+)", self.log.read_text())[1]

    def children(self):
        return psutil.Process(self.process.pid).children(recursive=True)

    def session(self, name, role):
        """An API client for a new user."""
        session = requests.Session()
        key = self.run("user", "create", name, "--role", role).splitlines()[-1]
        session.headers["Authorization"] = f"Bearer {key}"
        return session
