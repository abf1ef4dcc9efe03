import errno
import json
import logging
import os
import subprocess
import sys
import threading
from datetime import timedelta
from pathlib import Path
from types import SimpleNamespace
from unittest import mock

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from hub.jobs.models import Job
from hub.site.celery import run_job
from hub.site.logs import JsonLines
from hub.site.monitoring import metrics, readiness, sharing
from hub.site.monitoring.readings import Reading
from tests.services import free_port

TOKEN = "a-token-of-some-length"
KEY = "0123456789abcdef" * 3


@pytest.fixture(autouse=True)
def no_stale_readings(monkeypatch):
    for reading in [*readiness.WATCHED.values(), metrics.CACHE]:
        monkeypatch.setattr(reading, "fresh_seconds", 0)
        monkeypatch.setattr(reading, "wait_seconds", 60)


@pytest.fixture
def lines(caplog):
    caplog.handler.setFormatter(JsonLines())
    return lambda: [json.loads(line) for line in caplog.text.splitlines()]


@pytest.fixture
def visitor(transactional_db, mapper):
    client = Client(raise_request_exception=False)
    client.force_login(mapper)
    return client


@pytest.fixture
def no_database(visitor):
    connection.close()
    gone = {"NAME": "/no/such/folder/hub"} if connection.vendor == "sqlite" else {"PORT": free_port()}
    with mock.patch.dict(connection.settings_dict, gone):
        yield


def scraped(client):
    reply = client.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}", "Host": "10.0.0.7:8000"})
    families = text_string_to_metric_families(reply.text)
    return {
        (each.name.removeprefix("trainathon_"), *sorted(each.labels.values())): each.value
        for family in families
        for each in family.samples
    }


def test_a_process_that_can_store_submissions_stays_in_service(db, client, settings, monkeypatch):
    reply = client.get("/readyz", headers={"Host": "10.0.0.7:8000"})
    assert reply.json() == dict.fromkeys(["status", "database", "broker", "store", "disk"], "ok")
    settings.REDIS_URL, settings.MEDIA_ROOT = (
        f"redis://127.0.0.1:{free_port()}",
        settings.DATA_DIR / "secret_key",
    )
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=10**8))
    reply = client.get("/readyz")
    assert (reply.status_code, *reply.json().values()) == (200, "degraded", "ok", "down", "down", "low")
    monkeypatch.setattr("shutil.disk_usage", lambda path: SimpleNamespace(free=0))
    assert client.get("/readyz").status_code == (503 if connection.vendor == "sqlite" else 200)


def test_a_service_that_hangs_is_asked_once_and_holds_up_nobody():
    answer, asked = threading.Event(), []
    reading = Reading(lambda: asked.append(1) or answer.wait(), fresh_seconds=600, wait_seconds=0)
    assert [reading.get(), reading.get()] == [None, None]
    answer.set()
    reading.done.wait()
    assert (reading.get(), asked) == (True, [1])


def test_without_the_database_each_request_is_told_to_come_back(no_database, visitor, lines, settings):
    page, api = visitor.get("/"), visitor.get("/api/me/", headers={"X-Request-ID": "from-the-proxy"})
    assert "database does not answer" in page.text
    assert api.json()["code"] == "database_unavailable"
    assert [(each["request_id"], "traceback" in each) for each in lines()] == [
        (page["X-Request-ID"], False),
        ("from-the-proxy", False),
    ]
    stac, health, ready = map(visitor.get, ["/stac/collections", "/healthz", "/readyz"])
    assert {(each.status_code, each["Retry-After"]) for each in (page, api, stac, health, ready)} == {
        (503, "5")
    }
    assert (stac.json()["code"], ready.json()["database"]) == ("database_unavailable", "down")
    settings.METRICS_TOKEN = TOKEN
    assert scraped(Client())["up", "database"] == 0


def test_a_full_disk_is_an_outage_and_a_wrong_query_is_not(visitor, monkeypatch, lines):
    def fill_disk(*arguments):
        raise OSError(errno.ENOSPC, "No space left on device")

    def fill_sqlite(*arguments):
        with connection.cursor() as cursor:
            cursor.execute("PRAGMA temp.max_page_count = 1")
            cursor.execute("CREATE TEMP TABLE large AS SELECT zeroblob(100000)")

    for fault in [fill_disk, *[fill_sqlite] * (connection.vendor == "sqlite")]:
        monkeypatch.setattr("hub.site.views.project_for", fault)
        reply = visitor.get("/api/projects/town/status/")
        assert (reply.status_code, reply.json()["code"]) == (503, "disk_full")
    connection.close()
    monkeypatch.setattr(
        "hub.site.views.project_for", lambda *_: connection.cursor().execute("SELECT nothing_such")
    )
    reply = visitor.get("/api/projects/town/status/")
    assert (reply.status_code, reply.json()["code"]) == (500, "fault")
    assert "nothing_such" in lines()[-1]["traceback"]
    assert lines()[-1]["request_id"] == reply["X-Request-ID"]


def test_a_jobs_line_has_its_id_and_no_secret(lines, monkeypatch):
    def fail(job_id):
        raise ValueError(f"with\n{KEY} at redis://:hunter2@redis/0?key=open")

    monkeypatch.setattr("hub.jobs.runner._start", fail)
    run_job.apply([7])
    (line,) = lines()
    assert set(line) == {"time", "level", "logger", "message", "traceback", "job_id"}
    assert (line["level"], line["job_id"]) == ("ERROR", 7)
    assert line["traceback"].endswith("with\n*** at redis://:***@redis/0?key=***")


def test_requests_are_logged_by_route_when_asked_for(db, client, lines, caplog):
    caplog.set_level(logging.INFO, "hub")
    client.get("/api/projects/private-name/status/?q=1")
    (line,) = lines()
    assert (line["route"], line["status"]) == ("/api/projects/<slug:slug>/status/", 401)
    assert "private-name" not in caplog.text


def test_metrics_need_the_token(db, settings):
    assert Client().get("/metrics", headers={"Authorization": "Bearer "}).status_code == 404
    settings.METRICS_TOKEN = TOKEN
    assert [Client().get("/metrics", headers=each).status_code for each in ({}, {"Authorization": "é"})] == [
        401
    ] * 2


def test_metrics_count_requests_jobs_and_the_cache(db, client, settings):
    settings.METRICS_TOKEN = TOKEN
    settings.CACHE_DIR.mkdir()
    (settings.CACHE_DIR / "tile").write_bytes(os.urandom(100_000))
    for state in ("queued", "queued", "failed"):
        Job.objects.create(queue="training", state=state, due_at=timezone.now())
    Job.objects.update(created_at=timezone.now() - timedelta(hours=1))
    before = scraped(client)
    for name in ("one", "two"):
        client.get(f"/api/projects/{name}/status/")
        client.generic(name, f"/{name}")
    after = scraped(client)
    grown = {key: after[key] - before.get(key, 0) for key in after if key[0] == "requests_total"}
    assert {key[1:]: number for key, number in grown.items() if number} == {
        ("/api/projects/<slug:slug>/status/", "401", "GET"): 2,
        ("404", "other", "other"): 2,
    }
    assert (after["jobs", "queued", "training"], after["jobs", "general", "queued"]) == (2, 0)
    assert after["oldest_waiting_job_seconds", "training"] >= 3600
    assert after["cache_bytes",] >= 100_000


def test_the_requests_of_several_processes_are_added_up(db, client, settings, monkeypatch):
    settings.METRICS_TOKEN = TOKEN
    monkeypatch.setenv("TRAINATHON_METRICS_TOKEN", TOKEN)
    monkeypatch.setenv(sharing.VARIABLE, "")
    count = "import prometheus_client as p; p.Counter('trainathon_requests', '', ['route']).labels('/').inc()"
    with sharing.shared_metrics():
        for _ in range(2):
            subprocess.run([sys.executable, "-c", count], check=True)
        assert scraped(client)["requests_total", "/"] == 2
    assert not Path(os.environ[sharing.VARIABLE]).exists()
