import contextlib
import os
import re
import secrets
from pathlib import Path
from unittest import mock

import pytest
from django.core.management import call_command
from django.core.management.base import SystemCheckError
from django.db import connection

from hub.errors import HubError, Unavailable
from hub.site import secret
from hub.site.checks import services, starting
from hub.site.checks.environment import check_variables
from hub.site.variables import FORMS
from tests.hubs import Hub
from tests.services import Redis, free_port


@pytest.fixture(scope="module")
def redis():
    with Redis() as server:
        yield server


def faults():
    return [(each.id, each.msg) for each in services.check_services()]


@pytest.mark.parametrize(
    ("name", "value", "said"),
    [
        ("DATABASE_URL", "mysql://hub:hunter2@db/hub", "DATABASE_URL must be like postgres://"),
        ("DATABASE_URL", "postgres://hub:hun/ter2@db/hub", "percent-encoded"),
        ("REDIS_URL", "redis://:hunter2@redis/first", "REDIS_URL must be like redis://"),
        ("TRAINATHON_SECRET_KEY", "hunter2", "at least 50 random characters"),
        ("TRAINATHON_CACHE_GB", "8 GB", "a number of gigabytes"),
        ("TRAINATHON_S3_BUCKET", "s3://hub", "name alone"),
        ("TRAINATHON_S3_ENDPOINT", "http://127.0.0.1:1", "needs TRAINATHON_S3_BUCKET"),
        ("TRAINATHON_ALLOWED_HOSTS", "https://hub.example.org", "no scheme"),
        ("TRAINATHON_OSM_SECRET", "hunter2", "needs TRAINATHON_OSM_CLIENT_ID"),
        ("TRAINATHON_SECRET", "hunter2", "Did you mean TRAINATHON_SECRET_KEY?"),
        ("TRAINATHON_S3_BUKET", "hub", "Did you mean TRAINATHON_S3_BUCKET?"),
    ],
)
def test_a_wrong_variable_is_named_and_stops_a_start(monkeypatch, name, value, said):
    monkeypatch.setenv(name, value)
    with pytest.raises(SystemCheckError, match=re.escape(said)) as checked:
        call_command("check")
    with pytest.raises(HubError, match=re.escape(said)) as started:
        starting.wait_until_fit()
    assert "ter2" not in f"{checked.value} {started.value}"


def test_what_does_no_harm_is_only_a_warning(monkeypatch):
    monkeypatch.setenv("TRAINATHON_SERVICE_HOST", "10.0.0.1")
    monkeypatch.setenv("TRAINATHON_TRACER", "/no/such/folder")
    assert [each.id for each in check_variables()] == ["trainathon.W001", "trainathon.W002"]


def test_every_variable_that_is_documented_or_read_is_known():
    root = Path(__file__).parents[3]
    paths = [*root.glob("docs/*.md"), *root.glob("hub/site/**/*.py"), *root.glob("deploy/**/*.*")]
    named = {each for path in paths for each in re.findall(r"TRAINATHON_[A-Z0-9_]+", path.read_text())}
    assert named <= set(FORMS)


def test_a_part_says_in_one_line_why_it_will_not_start(tmp_path):
    done = Hub(tmp_path, DATABASE_URL="postgres://hub:hunter2@127.0.0.1:port/hub").attempt("web")
    assert (done.returncode, done.stderr.count("\n"), "hunter2" in done.stderr) == (1, 1, False)
    assert "DATABASE_URL must be" in done.stderr


def test_another_secret_key_is_refused_until_it_is_accepted(db, settings):
    secret.agree()
    assert faults() == []
    settings.SECRET_KEY = secrets.token_hex()
    assert faults() == [(services.REFUSED, secret.DIFFERS)]
    with pytest.raises(HubError, match="secret key differs"):
        secret.agree()
    secret.rekey()
    assert faults() == []


def test_redis_is_waited_for_unless_it_refuses(db, redis, settings, monkeypatch, caplog):
    right, nowhere = redis.environment["REDIS_URL"], f"redis://:hunter2@127.0.0.1:{free_port()}"
    settings.REDIS_URL = right.replace(redis.password, "hunter2")
    with pytest.raises(HubError, match="Redis at REDIS_URL refuses"):
        starting.wait_until_fit()

    settings.REDIS_URL = nowhere
    monkeypatch.setattr(starting, "PATIENCE_SECONDS", 0)
    starting.wait_until_fit(can_spare=["broker"])
    assert "Starting all the same" in caplog.text
    with monkeypatch.context() as patch:
        patch.setattr(starting.time, "sleep", lambda seconds: setattr(settings, "REDIS_URL", right))
        starting.wait_until_fit()
    assert "Waiting to start. Redis at REDIS_URL does not answer" in caplog.text
    assert "hunter2" not in caplog.text


def test_a_bucket_that_is_missing_refuses_or_is_silent(in_bucket, settings, monkeypatch):
    services.ask_store()
    settings.S3_BUCKET = "absent"
    with pytest.raises(HubError, match="does not exist"):
        services.ask_store()
    monkeypatch.setenv("AWS_SECRET_ACCESS_KEY", "hunter2")
    settings.S3_BUCKET = "other"
    with pytest.raises(HubError, match="refuses: SignatureDoesNotMatch"):
        services.ask_store()
    settings.S3_ENDPOINT = f"http://127.0.0.1:{free_port()}"
    with pytest.raises(Unavailable, match="does not answer"):
        services.ask_store()


@pytest.mark.skipif(connection.vendor == "sqlite", reason="it is about PostgreSQL")
def test_a_database_that_refuses_lacks_postgis_or_is_silent(transactional_db):
    name = f"plain_{os.getpid()}"

    def with_settings(**changed):
        with mock.patch.dict(connection.settings_dict, changed):
            ((kind, message),) = faults()
        assert "hunter2" not in message
        return f"{kind} {message}"

    assert re.match(f"{services.REFUSED} .* password authentication", with_settings(PASSWORD="hunter2"))
    assert re.match(f"{services.REFUSED} .* does not exist", with_settings(NAME="absent"))
    assert re.match(f"{services.SILENT} .* does not answer", with_settings(PORT=free_port()))
    with connection.cursor() as cursor, contextlib.ExitStack() as tidying:
        cursor.execute(f"CREATE ROLE {name} LOGIN PASSWORD 'hunter2'")
        tidying.callback(cursor.execute, f"DROP ROLE {name}")
        assert "CREATE EXTENSION postgis" in with_settings(NAME="template1", USER=name, PASSWORD="hunter2")
