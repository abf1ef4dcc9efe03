"""Claiming and submitting as fast as possible, against Label Studio's next task and submit."""

import argparse
import contextlib
import json
import os
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import requests

from benchmarks.load_running import Samples, stocked_hub, swarm
from benchmarks.table import Table
from tests.hubs import wait_for
from tests.services import PostGIS, free_port

VENV = Path(sys.prefix) / "label-studio"
PACKAGES = ["label-studio==1.23.2", "granian"]
RACERS, WARM_UP, SECONDS = 8, 5, 20
# Label Studio looks over a project's open tasks for the next one, so it is given only those that it needs.
HUB_TASKS, STUDIO_TASKS = 7000, 1500
# Its settings have no switch for keeping connections open, or for SQLite's log.
TUNED = """
import sys
sys.path.append({package!r})
from django.conf import settings
database = settings.DATABASES["default"]
database["CONN_MAX_AGE"] = None
if "sqlite" in database["ENGINE"]:
    database["OPTIONS"] = dict(transaction_mode="IMMEDIATE", timeout=60)
    database["OPTIONS"]["init_command"] = "PRAGMA journal_mode=WAL"
from core.wsgi import application
"""


def race(table: Table, shared: Path, folder: Path, options: argparse.Namespace) -> None:
    plan = {"shared": shared, "shapes": options.race_shapes}
    with stocked_hub(folder / "hub", "room", shared=shared, tasks=HUB_TASKS, volunteers=RACERS) as (
        hub,
        stock,
    ):
        ours = swarm(hub.url, hub.folder, {"Racer": RACERS}, WARM_UP, SECONDS, **plan, **stock)
    with _studio(folder / "studio", options) as (url, stock):
        theirs = swarm(url, folder / "studio", {"StudioRacer": RACERS}, WARM_UP, SECONDS, **plan, **stock)
    rates = []
    for name, samples in [("The hub", ours), (f"Label Studio on {options.studio_database}", theirs)]:
        rates.append(_rate(samples))
        table.row(f"{name}: cycles a second", rates[-1], "{:.1f}")
        # A peer's errors are shown, but are no miss of the hub's.
        table.row("  Errors", len(samples.noted("errors")), "{:,}", 0 if samples is ours else None)
    if not rates[1]:
        raise RuntimeError("Label Studio finished no task, so there is nothing to compare with.")
    table.row("Claim and submit cycles, against Label Studio's", rates[0] / rates[1], "{:.1f}x", 5, 20)


def _rate(samples: Samples) -> float:
    return sum(samples.noted("cycles")) / SECONDS


@contextlib.contextmanager
def _studio(folder: Path, options: argparse.Namespace) -> Iterator[tuple[str, dict[str, Any]]]:
    python, port = _installed(options.studio.resolve()), free_port()
    folder.mkdir()
    (package,) = python.parents[1].glob("lib/python*/site-packages/label_studio")
    (folder / "tuned.py").write_text(TUNED.format(package=str(package)))
    environment = {
        **dict.fromkeys(["COLLECT_ANALYTICS", "LATEST_VERSION_CHECK", "DEBUG"], "false"),
        **dict.fromkeys(["SENTRY_DSN", "FRONTEND_SENTRY_DSN"], ""),
        **dict.fromkeys(["HOME", "LABEL_STUDIO_BASE_DATA_DIR"], str(folder)),
        "PATH": os.environ["PATH"],
        "PYTHONPATH": str(folder),
        "DJANGO_SETTINGS_MODULE": "core.settings.label_studio",
        "DJANGO_DB": options.studio_database,
        "LOG_LEVEL": "ERROR",
    }
    with contextlib.ExitStack() as running:
        if options.studio_database == "postgresql":
            database = running.enter_context(PostGIS())
            login = {
                "HOST": "127.0.0.1",
                "PORT": str(database.port),
                "USER": "hub",
                "PASSWORD": database.password,
            }
            environment |= {f"POSTGRE_{name}": value for name, value in login.items()}
        log = running.enter_context((folder / "log").open("w"))
        script = Path(__file__).with_name("load_studio_stock.py")
        made = subprocess.check_output(
            [python, "-P", script, str(RACERS), str(STUDIO_TASKS)], env=environment, cwd=folder, timeout=600
        )
        serve = ["--interface=wsgi", "--host=127.0.0.1", f"--port={port}", "--log-level=error", "--no-ws"]
        serve += [f"--workers={options.studio_workers}", "--blocking-threads=1", "--backpressure=64"]
        server = subprocess.Popen(
            [python, "-m", "granian", *serve, "tuned:application"],
            env=environment,
            cwd=folder,
            stdout=log,
            stderr=log,
        )
        running.callback(server.wait)
        running.callback(server.terminate)

        def is_up() -> bool:
            assert server.poll() is None, (folder / "log").read_text()[-2000:]
            with contextlib.suppress(requests.ConnectionError):
                # Each worker loads its views at its first request.
                return all(requests.get(f"http://127.0.0.1:{port}/health", timeout=120).ok for _ in range(30))
            return False

        wait_for(is_up)
        yield f"http://127.0.0.1:{port}", json.loads(made.splitlines()[-1])


def _installed(venv: Path) -> Path:
    if not all((venv / "bin" / name).exists() for name in ("label-studio", "granian")):
        print(f"Installing Label Studio into {venv}. That takes a few minutes.", flush=True)
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([venv / "bin/pip", "install", "--quiet", *PACKAGES], check=True)
    return venv / "bin/python"
