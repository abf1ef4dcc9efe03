"""One hub's run of faults."""

import contextlib
import itertools
import os
import random
import sys
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import django
import psutil
from django.db import connection

from benchmarks.havoc import arenas
from benchmarks.havoc.room import TOWN, Client, Room
from tests.hubs import wait_for

ARENAS = {"embedded": arenas.embedded, "services": arenas.services}
MAPPERS, VALIDATORS = 12, 4
COLUMNS, ROWS = 12, 10
# For each time that a kind of job has been struck, a kill waits this long for another kind.
CHOOSING_SECONDS = 4


@dataclass
class Outcome:
    faults: Counter[str] = field(default_factory=Counter)
    checked: Counter[str] = field(default_factory=Counter)
    wrongs: dict[str, list[str]] = field(default_factory=dict)
    longest_wait: float = 0


def trial(name: str, count: int, seed: int, logs: Path | None) -> Outcome:
    random.seed(seed)
    with tempfile.TemporaryDirectory() as folder, ARENAS[name](Path(folder)) as arena:
        os.environ.update(arena.hub.environment, DJANGO_SETTINGS_MODULE="hub.site.settings")
        django.setup()
        try:
            return Trial(arena, Path(folder) / "scene").run(count)
        finally:
            if logs:
                Path(logs, f"{name}.log").write_text("".join(part.log.read_text() for part in arena.parts))


class Trial:
    def __init__(self, arena: arenas.Arena, scene: Path) -> None:
        from benchmarks.havoc import audit
        from hub.site.demo.town import write_town

        scene.mkdir()
        write_town(scene, COLUMNS, ROWS)
        audit.set_up(scene)
        self.arena, self.audit, self.room, self.outcome = arena, audit, Room(scene), Outcome()
        self.models: dict[int, str] = {}

    def client(self, name: str, role: str) -> Client:
        return Client(self.arena.urls, self.audit.key_for(name, role))

    def run(self, count: int) -> Outcome:
        room = self.room
        for number in range(MAPPERS):
            room.employ(room.map, self.client(f"simulated-mapper-{number}", "mapper"))
        for number in range(VALIDATORS):
            room.employ(room.review, self.client(f"simulated-validator-{number}", "validator"), 0.3)
        for step, pause in [(room.set_up, 8), (room.publish, 8), (room.count, 20), (room.download, 0.5)]:
            room.employ(step, self.client("organiser", "organiser"), pause)
        room.employ(
            lambda _: self.audit.check_new_models(self.models), self.client("organiser", "organiser"), 0.3
        )
        # Suggestions and counts need a champion.
        wait_for(lambda: self.models, 600)
        others = itertools.cycle(self.arena.faults)
        for number in range(count):
            if number % 2:
                self.arena.faults[fault := next(others)]()
            else:
                fault = self._kill_a_worker()
            self.outcome.faults[fault] += 1
            print(f"{number + 1:3} {fault}", file=sys.stderr, flush=True)
            self.outcome.longest_wait = max(self.outcome.longest_wait, self._wait_for_work())
            time.sleep(random.uniform(1, 4))
        room.close()
        return self._settle()

    def _wait_for_work(self) -> float:
        began, before = time.monotonic(), len(self.room.submissions)

        def goes_on() -> bool:
            for part in self.arena.parts:
                if part.process.poll() is not None:
                    self.outcome.wrongs.setdefault("crashes", []).append(part.log.read_text()[-300:])
                    part.start()
            return len(self.room.submissions) > before

        try:
            wait_for(goes_on, 180)
        except AssertionError:
            raise TimeoutError(
                f"No submission was stored. The last refusal: {self.room.last_refusal}"
            ) from None
        return time.monotonic() - began

    def _kill_a_worker(self) -> str:
        """In the middle of whichever kind of job has been struck least."""
        began, struck = time.monotonic(), self.outcome.faults
        while time.monotonic() - began < 300:
            # A job whose worker is dead already has a lease that is no longer renewed.
            alive = {
                f"worker killed in the job {job.kind}": job
                for job in self.audit.running_jobs()
                if _beats(job)
            }
            fault = min(alive, key=struck.__getitem__, default=None)
            if fault and struck[fault] <= (time.monotonic() - began) // CHOOSING_SECONDS:
                job = alive[fault]
                for worker in self.arena.running("worker", job.queue):
                    with contextlib.suppress(psutil.NoSuchProcess):
                        worker.kill()
                # It counts only if the job had not ended first.
                if (job.pk, job.attempt) in {(each.pk, each.attempt) for each in self.audit.running_jobs()}:
                    return fault
            time.sleep(0.2)
        raise TimeoutError("No job ran.")

    def _settle(self) -> Outcome:
        audit, room, outcome = self.audit, self.room, self.outcome
        connection.close()
        last, ask = audit.last_job(), self.client("organiser", "organiser")
        # Noted as the wait ends, since beat starts some jobs that failed again, in the same rows.
        deadline = time.monotonic() + 300
        while (stuck := audit.unfinished(last)) and time.monotonic() < deadline:
            time.sleep(0.2)
        ends = [ask.finish(ask("POST", f"{TOWN}models/", json={})), room.publish(ask)]
        room.download(ask)
        audit.check_new_models(self.models)
        outcome.wrongs |= audit.work_wrongs(room) | {
            "stuck": stuck,
            "imports": audit.import_wrongs(room),
            "models": list(filter(None, self.models.values())),
            "releases": [f"{name}: {faults[0]}" for name, faults in room.releases.items() if faults],
            "unwell": [each["message"] for each in ends if each["state"] != "done"][:1],
        }
        outcome.checked = audit.jobs_by_end() + Counter(
            {
                "Submissions acknowledged": len(room.submissions),
                "Reviews acknowledged": len(room.reviews),
                "Imports checked": sum(map(len, room.imports.values())),
                "Models read as they were listed": len(self.models),
                "Releases downloaded as they were listed": len(room.releases),
            }
        )
        return outcome


def _beats(job: Any) -> bool:
    from hub.jobs.queue import lease_end

    return (lease_end() - job.due_at).total_seconds() < 1.5
