"""Starting a stocked hub, and setting Locust on a server."""

import contextlib
import json
import os
import resource
import subprocess
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from tests.hubs import Hub
from tests.services import PostGIS

ROOT = Path(__file__).parents[1]
STOCKING_SECONDS = 600


@dataclass(frozen=True)
class Samples:
    milliseconds: dict[str, list[float]]
    notes: dict[str, list[Any]]

    def p95(self, *names: str) -> float | None:
        values = [value for name in names for value in self.milliseconds.get(name, ())]
        return float(np.percentile(values, 95)) if values else None

    def noted(self, name: str) -> list[Any]:
        return self.notes.get(name, [])


@contextlib.contextmanager
def stocked_hub(
    folder: Path, what: str, on_postgis: bool = False, **wishes: Any
) -> Iterator[tuple[Hub, dict[str, Any]]]:
    """`trainathon serve`, and what `load_stock`'s function of this name has filled it with."""
    folder.mkdir(exist_ok=True)
    _allow_connections()
    with PostGIS() if on_postgis else contextlib.nullcontext() as server:
        hub = Hub(folder, **(server.environment if server else {}))
        command = [sys.executable, "-m", "benchmarks.load_stock", what, json.dumps(wishes, default=str)]
        environment = hub.environment | {"DJANGO_SETTINGS_MODULE": "hub.site.settings"}
        stock = subprocess.check_output(command, env=environment, cwd=ROOT, timeout=STOCKING_SECONDS)
        if wishes.get("model") == "real":
            # The room opens with a champion, so that it can have suggestions while the next one trains.
            hub.run("train", "room")
        # Otherwise the first writes of the test would wait for all of these.
        os.sync()
        with hub.serving("serve"):
            yield hub, json.loads(stock.splitlines()[-1])


def swarm(
    url: str, folder: Path, people: dict[str, int], warm_up: float, seconds: float, **plan: Any
) -> Samples:
    """Run so many of each class in `load_crowd`. Requests are timed once the warm-up is over."""
    assert url.startswith("http://127.0.0.1:")
    out, file, count = folder / "samples.json", folder / "plan.json", sum(people.values())
    file.write_text(json.dumps(plan | {"out": out, "warm_up": warm_up, "seconds": seconds}, default=str))
    options = [
        f"--host={url}",
        f"--users={count}",
        f"--spawn-rate={count}",
        f"--run-time={round(warm_up + seconds) + 1}",
    ]
    command = [
        sys.executable,
        "-m",
        "locust",
        "-f",
        ROOT / "benchmarks/load_crowd.py",
        "--headless",
        "--only-summary",
    ]
    done = subprocess.run(
        [*command, *options, *(name for name, number in people.items() if number)],
        env=os.environ | {"LOAD_PLAN": str(file)},
        cwd=ROOT,
        capture_output=True,
        text=True,
        timeout=warm_up + seconds + 120,
    )
    if "Traceback" in done.stderr or not out.exists():
        raise RuntimeError(f"Locust failed:\n{done.stderr[:4000]}")
    samples = Samples(**json.loads(out.read_text()))
    for error in list(dict.fromkeys(samples.noted("errors")))[:5]:
        print(error, file=sys.stderr)
    return samples


def _allow_connections() -> None:
    """Both ends of every connection are on this machine. Child processes inherit the limit."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = 2**15 if hard == resource.RLIM_INFINITY else min(2**15, hard)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
