import contextlib
import io
import json
import math
import stat
import threading
import zipfile
from datetime import UTC, datetime

import pytest
import shapely
from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from hub.accounts.models import User
from hub.accounts.people import create_key
from hub.errors import HubError
from hub.footprints.models import Footprint
from hub.jobs.models import Job
from hub.jobs.queue import enqueue, recover
from hub.progress import silent
from hub.projects.models import Project
from hub.site import secret
from hub.site.backups import columns, files, tables
from hub.site.backups.restoring import restore
from hub.site.backups.saving import back_up
from hub.storage.files import storage, storing
from hub.storage.slots import filling, in_slot
from tests.hubs import Hub
from tests.play import add_footprint, box_in, finish, task_at
from tests.stac_export.releasing import publish
from training import jobs

MODELS = apps.get_models(include_auto_created=True)
AWKWARD = "tab\t, line\n, \\N, 'é' %s 🏠"


def state():
    """Every row as Django reads it, and every file."""

    def exact(value):
        if isinstance(value, shapely.Geometry):
            return shapely.to_wkb(value, include_srid=True)
        return bytes(value) if isinstance(value, memoryview) else value

    rows = {
        each._meta.label: [list(map(exact, row)) for row in each._base_manager.order_by("pk").values_list()]
        for each in MODELS
    }
    return rows | {each.name: storage().path(each.name).read_bytes() for each in files.lasting()}


def wipe():
    call_command("flush", interactive=False, verbosity=0)
    for each in storage().listed(""):
        storage().discard(each.name)


def elsewhere(change):
    """As another process would, on a connection of its own."""

    def run():
        with contextlib.closing(connection):
            change()

    thread = threading.Thread(target=run)
    thread.start()
    thread.join()


def fill_slot(project, content):
    with filling(project, "test", "file") as draft:
        draft.write_bytes(content)


def rewritten(path, change):
    """A copy of a backup, with a change to its manifest."""
    copy = path.with_name("rewritten.zip")
    with zipfile.ZipFile(path) as old, zipfile.ZipFile(copy, "w") as new:
        manifest = json.loads(old.read("manifest.json"))
        change(manifest)
        for name in old.namelist():
            new.writestr(name, json.dumps(manifest) if name == "manifest.json" else old.read(name))
    return copy


@pytest.fixture
def path(tmp_path):
    return tmp_path / "backups/hub.zip"


@pytest.fixture
def small(transactional_db, mapper):
    project = Project.objects.create(slug="small", name="Small")
    fill_slot(project, b"first" * 100)
    return project


@pytest.fixture
def busy(transactional_db, project, mapper, validator):
    """A hub in use, with the values that are easiest to get wrong."""
    secret.agree()
    task = task_at(project, 0, 0)
    finish(task, mapper, validator, [box_in(task, 20, 30)])
    publish(project)
    add_footprint(project, shapely.Point(math.pi, -5e-324), note=AWKWARD, share=0.1 + 0.2, nothing=None)
    points = (shapely.Point(50 + number / 1000, 1) for number in range(1300))
    Footprint.objects.bulk_create(
        Footprint(project=project, source_id=each.x, geometry=each) for each in [*points]
    )
    Footprint.objects.create(project=project, source_id="row", geometry=None)
    Footprint.objects.create(project=project, source_id="gone", geometry=None).delete()
    Project.objects.update(description=AWKWARD)
    on_the_second = datetime(2020, 1, 2, 3, 4, 5, tzinfo=UTC)
    Job.objects.filter(pk=enqueue(jobs.train, project).pk).update(
        state="running", progress=1 / 3, created_at=on_the_second, due_at=on_the_second
    )
    fill_slot(project, bytes(range(256)) * 5000)
    return project


def assert_works(project, client, key):
    mapper, validator = (User.objects.get(username=name) for name in ("mapper", "validator"))
    last = Footprint.objects.latest("pk").pk
    assert add_footprint(project, shapely.Point(0, 0)).pk == last + 2
    assert Footprint.objects.filter(geometry__intersects=shapely.box(50.0995, 0, 51.1995, 2)).count() == 1100
    assert Job.objects.filter(created_at=datetime(2020, 1, 2, 3, 4, 5, tzinfo=UTC)).exists()
    recover()
    assert Job.objects.get(kind=jobs.train.name).state == "queued"
    task = task_at(project, 1, 0)
    finish(task, mapper, validator, [box_in(task, 20, 30)])
    status = client.get("/api/projects/town/status/", headers={"Authorization": f"Bearer {key}"}).json()
    assert (status["labels"], status["releases"]) == (2, 1)
    assert client.get("/stac/search").json()["features"]


def test_a_restored_hub_is_the_same_and_works(busy, mapper, path, client):
    key, before = create_key(mapper), state()
    with storing("uploads/passing") as draft:
        draft.touch()
    saved = back_up(path, silent)
    assert (saved.missing, stat.S_IMODE(path.stat().st_mode)) == ([], 0o600)
    wipe()
    restore(path, silent)
    assert state() == before
    assert storage().listed("uploads") == []
    assert_works(busy, client, key)


@pytest.mark.skipif(connection.vendor == "sqlite", reason="the PostGIS run has both databases")
def test_a_hub_moves_between_postgis_with_a_bucket_and_a_laptop(
    in_bucket, busy, mapper, path, client, settings
):
    key, before = create_key(mapper), state()
    back_up(path, silent)
    unset = dict.fromkeys(["TRAINATHON_S3_BUCKET", "TRAINATHON_S3_ENDPOINT", "TRAINATHON_SECRET_KEY"], "")
    laptop = Hub(path.parent, **unset)
    assert laptop.run("restore", path).startswith("Restored")
    assert (path.parent / "data/secret_key").read_text() == settings.SECRET_KEY
    laptop.run("backup", "back.zip")
    wipe()
    restore(path.with_name("back.zip"), silent)
    assert state() == before
    assert_works(busy, client, key)


def test_every_kind_of_column_has_a_form():
    assert all(columns.form_of(field) for each in MODELS for field in columns.fields_of(each))


@pytest.mark.parametrize("replaced_in_rounds", [{1}, {1, 2, 3}])
def test_files_are_replaced_and_rows_written_as_it_runs(small, path, monkeypatch, replaced_in_rounds):
    copy_in, dump, rounds = files.copy_in, tables.dump, []

    def copy_too_late(*arguments):
        rounds.append(len(rounds) + 1)
        if rounds[-1] in replaced_in_rounds:
            elsewhere(lambda: fill_slot(small, b"round %d" % rounds[-1]))
        return copy_in(*arguments)

    def dump_beside_a_writer(model, writer):
        if model._meta.db_table == "accounts_user":
            elsewhere(lambda: (User.objects.create(username="late"), fill_slot(small, b"late")))
        return dump(model, writer)

    monkeypatch.setattr(files, "copy_in", copy_too_late)
    monkeypatch.setattr(tables, "dump", dump_beside_a_writer)
    assert back_up(path, silent).missing == []
    assert User.objects.filter(username="late").exists()
    wipe()
    restore(path, silent)
    assert not User.objects.filter(username="late").exists()
    assert storage().path(in_slot(small, "test")).read_bytes() == b"round %d" % max(replaced_in_rounds)


def test_a_lost_file_is_named_and_a_failed_backup_leaves_the_last_one(small, path, settings):
    storage().discard(lost := in_slot(small, "test"))
    call_command("backup", path, stdout=(said := io.StringIO()))
    assert lost in said.getvalue()
    earlier = path.read_bytes()

    def interrupt(share, message):
        if share > 0.8:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        back_up(path, interrupt)
    assert [each.read_bytes() for each in path.parent.iterdir()] == [earlier]
    with pytest.raises(HubError, match="among the hub's own files"):
        back_up(settings.MEDIA_ROOT / "hub.zip", silent)


def test_what_cannot_be_restored_is_refused_and_changes_nothing(small, path, monkeypatch):
    back_up(path, silent)
    before, whole = state(), path.read_bytes()
    with pytest.raises(HubError, match="already has data"):
        restore(path, silent)
    assert state() == before
    wipe()
    empty, bad = state(), path.with_name("bad.zip")
    for content in (
        whole[:-30],
        whole[: len(whole) // 2],
        whole.replace(b"firstfirst", b"firstFirst", 1),
        b"?",
    ):
        bad.write_bytes(content)
        with pytest.raises(HubError, match="damaged or cut short"):
            restore(bad, silent)
    for change, cause in [
        (lambda it: it["tables"]["accounts_user"]["part"].update(sha256="0"), "damaged"),
        (lambda it: it["files"].update({"../outside": next(iter(it["files"].values()))}), "damaged"),
        (lambda it: it.update(format=2), "later version"),
        (lambda it: it["migrations"].append(["jobs", "9999_later"]), "later version"),
        (lambda it: it["tables"]["jobs_job"]["columns"].pop(), "jobs_job is not as its migrations"),
    ]:
        with pytest.raises(HubError, match=cause):
            restore(rewritten(path, change), silent)

    def interrupt(share, message):
        if message == "Building indexes":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        restore(path, interrupt)
    assert state() == empty

    with storing("projects/9/other") as draft:
        draft.touch()
    with pytest.raises(HubError, match="already has files, such as projects/9/other"):
        restore(path, silent)
    storage().discard("projects/9")
    # What a restore that was killed would leave.
    with storing(next(name for name in before if name.startswith("projects/"))) as draft:
        draft.write_bytes(b"first" * 100)
    restore(path, silent)
    assert state() == before


def test_another_secret_key_is_taken_only_on_purpose(small, path, settings, monkeypatch):
    secret.agree()
    back_up(path, silent)
    first, settings.SECRET_KEY = settings.SECRET_KEY, "another"
    monkeypatch.setenv("TRAINATHON_SECRET_KEY", "another")
    with pytest.raises(HubError, match="secret key differs"):
        back_up(path, silent)
    wipe()
    with pytest.raises(HubError, match="not the backup's key"):
        restore(path, silent)
    call_command("restore", path, "--show-secret", stdout=(said := io.StringIO()))
    assert said.getvalue() == f"{first}\n"
    call_command("restore", path, "--new-secret", stdout=said)
    assert (Project.objects.count(), secret.differs()) == (1, False)


def test_a_backup_from_before_a_migration_is_migrated(small, path):
    def before_sources(manifest):
        manifest["migrations"] = [each for each in manifest["migrations"] if each[0] != "harvesting"]
        manifest["tables"] = {
            name: it for name, it in manifest["tables"].items() if it["app"] != "harvesting"
        }

    small.footprints.create(geometry=shapely.Point(1, 1))
    before, migrations = state(), set(MigrationRecorder(connection).applied_migrations())
    back_up(path, silent)
    wipe()
    restore(rewritten(path, before_sources), silent)
    assert state() == before
    assert set(MigrationRecorder(connection).applied_migrations()) == migrations
    assert Footprint.objects.filter(geometry__intersects=shapely.box(0, 0, 2, 2)).count() == 1
