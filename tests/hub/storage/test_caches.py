import os
import shutil
from types import SimpleNamespace

import pytest

from hub import cache
from hub.storage import sharing
from hub.storage.files import storage


@pytest.fixture
def five_tiles():
    for age in range(5):
        path = cache.cache_dir("tiles") / str(age)
        path.write_bytes(b"x" * 100)
        os.utime(path, (1000 - age, 1000 - age))
    return lambda: sorted(path.name for path in cache.cache_dir("tiles").iterdir())


def test_the_cache_drops_its_oldest_files_first(settings, five_tiles):
    settings.CACHE_BYTES = 250
    cache.trim_cache()
    assert five_tiles() == ["0", "1"]


def test_the_cache_gives_way_as_the_disk_fills(five_tiles, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=cache.FREE_BYTES - 150))
    cache.trim_cache()
    assert five_tiles() == ["0", "1", "2"]


def test_what_one_machine_embeds_another_reads_and_the_bucket_stays_within_the_limit(
    in_bucket, settings, tmp_path
):
    worker = sharing.shelf("tracing")
    settings.CACHE_DIR = tmp_path / "other"
    web = sharing.shelf("tracing")
    assert not web.has("a")
    worker.write("a", b"first")
    assert (web.has("a"), web.read("a")) == (True, b"first")
    worker.write("a", b"again")
    assert web.read("a", changes=True) == b"again"

    worker.write("b", b"newer")
    settings.CACHE_BYTES = 7
    sharing.trim_shared()
    assert [each.name for each in storage().listed("")] == ["cache/tracing/b"]
