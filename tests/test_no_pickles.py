"""Ruff bans the modules that unpickle. This finds what is only an argument or a setting."""

import re
from pathlib import Path

PACKAGES = ("hub", "labeling", "training", "stac_export")


def test_nothing_turns_pickles_on():
    files = [path for package in PACKAGES for path in Path(__file__).parents[1].glob(f"{package}/**/*.py")]
    turned_on = re.compile(r"""allow_pickle(?!=False)|weights_only|read_pickle|["'][\w/-]*pickle["']""")
    assert len(files) > 100
    assert [path for path in files if turned_on.search(path.read_text("utf-8"))] == []


def test_sessions_and_messages_between_processes_are_json(settings):
    from hub.site.celery import app

    assert settings.SESSION_SERIALIZER.endswith(".JSONSerializer")
    assert set(app.conf.accept_content) == {"json"}
    # Django's caches store pickles, so none may be configured that another process could write to.
    assert [each["BACKEND"].rpartition(".")[2] for each in settings.CACHES.values()] == ["LocMemCache"]
