import contextlib
import shutil

import numpy as np
import pytest
import rasterio
from botocore.exceptions import ReadTimeoutError
from django.db import OperationalError

from hub.errors import Unavailable
from hub.imagery.tiles import preview_url
from hub.storage import slots
from hub.storage.failing import Breaker
from hub.storage.files import discard, discarded_on_failure, folders_in, storage, stored_path, storing
from tests.play import new_project
from tests.services import free_port


def store(name, content=b"x"):
    with storing(name) as draft:
        draft.write_bytes(content)


def test_files_and_folders_are_stored_listed_and_discarded(either_storage):
    with storing("a/1") as folder:
        (folder / "deep").mkdir(parents=True)
        (folder / "deep/é +%.txt").write_bytes(b"abc")
    store("a/10/other")
    assert [(each.name, each.size) for each in storage().listed("a/1")] == [("a/1/deep/é +%.txt", 3)]
    assert (storage().folder("a/1") / "deep/é +%.txt").read_bytes() == b"abc"
    assert folders_in("a") == {"a/1", "a/10"}
    discard("a/1", "a/never")
    assert not stored_path("a/1/deep/é +%.txt").exists()
    assert [each.name for each in storage().listed("")] == ["a/10/other"]


def test_a_block_that_fails_stores_nothing(either_storage):
    with contextlib.suppress(KeyError), storing("half") as draft:
        draft.write_bytes(b"x")
        raise KeyError
    assert storage().listed("") == []


@pytest.mark.parametrize(("error", "is_kept"), [(KeyError, False), (OperationalError, True)])
def test_files_stay_if_the_commit_that_names_them_may_have_happened(error, is_kept):
    store("weights")
    with pytest.raises(error), discarded_on_failure("weights"):
        raise error
    assert stored_path("weights").exists() == is_kept


@pytest.mark.parametrize("name", ["../secret_key", "a/../../secret_key", "/etc/hostname"])
def test_no_name_leads_out_of_the_store(either_storage, name):
    with pytest.raises(FileNotFoundError):
        stored_path(name)


def test_a_raster_is_read_in_blocks_and_an_outage_is_not_taken_for_damage(
    in_bucket, town, settings, monkeypatch
):
    monkeypatch.setattr("hub.storage.bucket.BLOCK_BYTES", 2**14)
    store("image.tif", (town / "image.tif").read_bytes())
    corner = ((0, 300), (0, 300))
    with storage().raster("image.tif") as stored, rasterio.open(town / "image.tif") as original:
        assert np.array_equal(stored.read(window=corner), original.read(window=corner))
    fetched = sum(each.stat().st_size for each in (settings.CACHE_DIR / "blocks/image.tif").iterdir())
    assert fetched < (town / "image.tif").stat().st_size / 2

    with monkeypatch.context() as down:
        settings.S3_ENDPOINT, endpoint = f"http://127.0.0.1:{free_port()}", settings.S3_ENDPOINT
        nowhere, settings.S3_ENDPOINT = storage().client, endpoint
        down.setattr(storage(), "client", nowhere)
        with pytest.raises(Unavailable), storage().raster("image.tif") as cut_off:
            cut_off.read()
    with storage().raster("image.tif") as stored:
        assert stored.read().any()


def test_another_machine_draws_the_same_tile(in_bucket, api, organiser, town, settings):
    address = preview_url(new_project("town", town / "image.tif"))
    first = api(organiser).get(address).content
    shutil.rmtree(settings.CACHE_DIR)
    assert len(first) > 1000
    assert api(organiser).get(address).content == first


def test_a_slot_holds_only_its_latest_file(project, django_capture_on_commit_callbacks):
    with django_capture_on_commit_callbacks(execute=True):
        for content in (b"old", b"new"):
            with slots.filling(project, "notes", "notes.txt") as draft:
                draft.write_bytes(content)
    assert stored_path(slots.in_slot(project, "notes")).read_bytes() == b"new"
    assert len(storage().listed(f"{project.folder}/notes")) == 1


def test_while_the_store_fails_only_one_call_at_a_time_waits_for_it():
    breaker = Breaker()
    with breaker.passing(), breaker.passing():
        pass
    with pytest.raises(Unavailable), breaker.passing():
        raise ReadTimeoutError(endpoint_url="store")
    with breaker.passing(), pytest.raises(Unavailable), breaker.passing():
        pytest.fail("A second call got through.")
    with breaker.passing(), breaker.passing():
        pass
