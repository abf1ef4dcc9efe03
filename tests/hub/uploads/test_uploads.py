import base64
import io
import os
import shutil
from types import SimpleNamespace

import pytest
from django import forms
from django.http import QueryDict
from django.utils.datastructures import MultiValueDict

from hub.errors import HubError
from hub.files import SPARE_DISK_BYTES
from hub.footprints.jobs import footprints
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.jobs.runner import run_queued
from hub.pages.forms import FilesField
from hub.storage.files import storage
from hub.uploads import store
from hub.uploads.keeping import expire, keep_uploads, opened, reading

pytestmark = pytest.mark.usefixtures("either_storage")
TUS = {"Tus-Resumable": "1.0.0"}


@pytest.fixture
def tus(api, organiser):
    client = api(organiser)

    def begin(name, size):
        metadata = f"filetype, filename {base64.b64encode(name.encode()).decode()}"
        return client.post(
            "/api/uploads/", headers={**TUS, "Upload-Length": size, "Upload-Metadata": metadata}
        )

    def add(url, offset, data, kind="application/offset+octet-stream"):
        return client.patch(url, data, content_type=kind, headers={**TUS, "Upload-Offset": str(offset)})

    return SimpleNamespace(
        client=client, begin=begin, add=add, head=lambda url: client.head(url, headers=TUS)
    )


def held(name, data):
    upload = store.begin(name, len(data))
    store.append(upload, 0, io.BytesIO(data), len(data))
    return store.find(upload.key)


def test_an_upload_goes_on_from_what_has_arrived(tus):
    url = tus.begin("Bhaktapur ward 7.tif", "10")["Location"]
    assert tus.add(url, 0, b"0123")["Upload-Offset"] == "4"
    with pytest.raises(HubError, match=r"Only part of Bhaktapur_ward_7\.tif"):
        store.received(url)
    state = tus.head(url)
    assert (state["Upload-Offset"], state["Upload-Length"], state["Cache-Control"]) == ("4", "10", "no-store")
    assert tus.add(url, 0, b"0123").status_code == 409
    assert tus.add(url, 4, b"4567890").status_code == 413
    assert tus.add(url, 4, b"456789", "text/plain").status_code == 415
    assert tus.add(url, 4, b"456789").status_code == 204
    with reading(store.received(url)) as path:
        assert path.read_bytes() == b"0123456789"
    assert tus.client.delete(url, headers=TUS).status_code == 204
    assert tus.head(url).status_code == 404


def test_a_request_that_lingers_on_a_dead_connection_spoils_nothing(monkeypatch):
    monkeypatch.setattr(store, "PIECE_BYTES", 2**14)
    data = os.urandom(2**16)
    upload = store.begin("a.tif", len(data))

    class Lingering(io.BytesIO):
        def read(self, size):
            if self.tell() == 2**14:
                now = store.find(upload.key)
                store.append(now, now.offset, io.BytesIO(data[now.offset :]), len(data) - now.offset)
            if self.tell() == 2**15:
                raise ConnectionResetError
            return super().read(size)

    assert store.append(upload, 0, Lingering(data), len(data)) == 2**15
    with reading(store.received(upload.key)) as path:
        assert path.read_bytes() == data


def test_what_cannot_be_taken_is_refused_before_a_byte_is_sent(tus, monkeypatch):
    assert tus.client.post("/api/uploads/").status_code == 412
    assert tus.client.options("/api/uploads/")["Tus-Max-Size"] == str(store.MOST_BYTES)
    assert "larger than 200.0\xa0GB" in tus.begin("a.tif", str(store.MOST_BYTES + 1)).json()["detail"]
    for name, size in [("a.tif", "-1"), ("a.tif", "many"), ("", "1"), ("..", "1")]:
        assert tus.begin(name, size).status_code == 400
    assert not storage().listed(store.FOLDER)
    if not storage().is_local:
        return

    url = tus.begin("a.tif", "10")["Location"]
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=SPARE_DISK_BYTES + 9))
    for reply in (tus.begin("b.tif", "10"), tus.add(url, 0, b"0")):
        assert "disk is nearly full" in reply.json()["detail"]


@pytest.mark.parametrize("name", ["../../outside.tif", "काठमाडौं" * 40 + ".tif", "a\0b.tif"])
def test_any_name_stays_in_its_folder_and_keeps_its_suffix(name):
    upload = held(name, b"x")
    assert upload.file.split("/") == [store.FOLDER, upload.key, "file", upload.name]
    with opened(upload.file) as (path,):
        assert (path.suffix, path.read_bytes()) == (".tif", b"x")


def test_a_file_is_never_copied_and_a_refusal_gives_it_back():
    upload = held("a.tif", b"pixels")
    with pytest.raises(HubError), keep_uploads([store.received(upload.key)]):
        raise HubError("The licence is unknown.")
    with keep_uploads([store.received(upload.key)]) as (name,):
        assert name == upload.file
    with pytest.raises(HubError, match="has been used"):
        store.received(upload.key)


def test_a_form_that_comes_back_still_holds_its_files():
    class Form(forms.Form):
        files = FilesField()
        date = forms.DateField()

    keys = f"{held('a.png', b'x').key} {held('a.pgw', b'y').key}"
    form = Form({"files-held": keys, "date": "soon"}, MultiValueDict())
    assert list(form.errors) == ["date"]
    assert [each.name for each in form.cleaned_data["files"]] == ["a.png", "a.pgw"]
    assert f'value="{keys}"' in str(form)
    assert "required" in Form(QueryDict(), MultiValueDict()).errors["files"][0]
    assert "expired" in Form({"files-held": "0" * 32}, MultiValueDict()).errors["files"][0]


def test_the_api_takes_an_uploads_address_for_a_file(tus, town):
    data = (town / "image.tif").read_bytes()
    url = tus.begin("image.tif", str(len(data)))["Location"]
    tus.add(url, 0, data)
    tus.client.post("/api/projects/", {"name": "New", "recipe": "buildings"})
    assert tus.client.post("/api/projects/new/imagery/", {"files": [url]}).status_code == 202
    assert "has been used" in tus.client.post("/api/projects/new/imagery/", {"files": [url]}).json()["detail"]


def test_only_abandoned_uploads_expire(project, monkeypatch):
    abandoned, waiting = store.begin("a.tif", 9), held("b.geojson", b"{}")
    expire()
    assert store.find(abandoned.key)
    enqueue(footprints, project, upload=waiting.file, whole=False)
    monkeypatch.setattr(store, "KEPT", -store.KEPT)
    expire()
    assert {each.name.split("/")[1] for each in storage().listed(store.FOLDER)} == {waiting.key}


def test_an_upload_stays_until_its_job_is_done(project, town):
    uploads = [held("a.geojson", data) for data in (b"{}", (town / "labels.geojson").read_bytes())]
    for upload in uploads:
        run_queued(enqueue(footprints, project, upload=upload.file, whole=False).pk)
    assert [job.state for job in Job.objects.order_by("pk")] == ["failed", "done"]
    assert [bool(storage().arrived(each.file)) for each in uploads] == [True, False]
