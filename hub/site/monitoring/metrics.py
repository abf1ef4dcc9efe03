"""Prometheus metrics. No label takes its value from a request, so their number is bounded."""

import functools
import os
import shutil
import subprocess
from collections.abc import Iterator

from django.conf import settings
from django.db.models import Count, Min
from django.http import HttpRequest, HttpResponse
from django.utils import timezone
from django.utils.crypto import constant_time_compare
from prometheus_client import CollectorRegistry, Counter, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily as Gauge
from prometheus_client.exposition import CONTENT_TYPE_PLAIN_0_0_4
from prometheus_client.multiprocess import MultiProcessCollector
from prometheus_client.registry import Collector

from hub.jobs.models import Job
from hub.site.monitoring import readiness, sharing
from hub.site.monitoring.readings import Reading
from hub.site.supervisor import QUEUES

OWN = CollectorRegistry()
REQUESTS = Counter("trainathon_requests", "Requests answered.", ["route", "method", "status"], registry=OWN)
LATENCY = Histogram(
    "trainathon_request_seconds",
    "Time until the answer began.",
    ["route"],
    buckets=(0.005, 0.02, 0.05, 0.1, 0.2, 0.5, 1, 3, 10),
    registry=OWN,
)
# Stands for the queue of a job that a command runs itself.
COMMAND = "command"


@functools.cache
def _series(route: str, method: str, status: int) -> tuple[Counter, Histogram]:
    return REQUESTS.labels(route, method, status), LATENCY.labels(route)


def count(route: str, method: str, status: int, seconds: float) -> None:
    requests, latency = _series(route, method, status)
    requests.inc()
    latency.observe(seconds)


def _cache_bytes() -> int:
    """Walking a full cache in Python would slow this process's requests for seconds."""
    found = subprocess.run(["du", "-sk", settings.CACHE_DIR], capture_output=True, check=False).stdout
    return 1024 * int(found.split()[0]) if found else 0


CACHE = Reading(_cache_bytes, fresh_seconds=300, wait_seconds=1)


class State(Collector):
    """What is read when Prometheus asks."""

    def collect(self) -> Iterator[Gauge]:
        CACHE.start()
        states = readiness.states()
        up = Gauge("trainathon_up", "Whether this machine has what it needs.", labels=["service"])
        for name, state in states.items():
            up.add_metric([name], int(state == readiness.OK))
        yield up
        if states["database"] == readiness.OK:
            yield from self._jobs()
        disk = shutil.disk_usage(settings.DATA_DIR)
        yield Gauge("trainathon_disk_free_bytes", "Room on the data folder's disk.", disk.free)
        yield Gauge("trainathon_disk_bytes", "The size of that disk.", disk.total)
        yield Gauge("trainathon_cache_limit_bytes", "What the cache may take.", settings.CACHE_BYTES)
        if (size := CACHE.get()) is not None:
            yield Gauge("trainathon_cache_bytes", "What this machine's cache takes.", size)

    def _jobs(self) -> Iterator[Gauge]:
        rows = Job.objects.order_by().values_list("queue", "state").annotate(Count("pk"), Min("created_at"))
        now = timezone.now()
        found = {(queue or COMMAND, state): (number, first) for queue, state, number, first in rows}
        jobs = Gauge("trainathon_jobs", "Jobs in the whole hub.", labels=["queue", "state"])
        oldest = Gauge("trainathon_oldest_waiting_job_seconds", "Since it was asked for.", labels=["queue"])
        for queue in [*QUEUES, COMMAND]:
            for state in Job.State.values:
                number, first = found.get((queue, state), (0, now))
                jobs.add_metric([queue, state], number)
                if state == Job.State.QUEUED:
                    oldest.add_metric([queue], (now - first).total_seconds())
        yield from (jobs, oldest)


def metrics(request: HttpRequest) -> HttpResponse:
    if not constant_time_compare(
        request.headers.get("Authorization", ""), f"Bearer {settings.METRICS_TOKEN}"
    ):
        return HttpResponse("Give the token.\n", "text/plain", 401, headers={"WWW-Authenticate": "Bearer"})
    requests = MultiProcessCollector(None) if os.environ.get(sharing.VARIABLE) else OWN
    return HttpResponse(generate_latest(requests) + generate_latest(State()), CONTENT_TYPE_PLAIN_0_0_4)
