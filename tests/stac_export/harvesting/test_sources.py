import io
import json
import tarfile

import pytest
from django.core.management import call_command

from hub.accounts.people import create_key
from hub.errors import Conflict, HubError
from hub.progress import silent
from hub.projects.lifecycle import change_project
from stac_export.flags import flags_on
from stac_export.harvesting import listing
from stac_export.harvesting.as_project import import_as_project
from stac_export.harvesting.jobs import queue_labels
from stac_export.harvesting.models import Dataset, Source
from stac_export.harvesting.sources import add_source, refresh_source, remove_source
from stac_export.withdrawing import withdraw
from tests.stac_export.harvesting.catalogs import editing
from tests.stac_export.releasing import body_of, publish
from tests.web import serving


@pytest.fixture
def hub(transactional_db, live_server, settings):
    """This hub stands in for the other one."""
    settings.ALLOWED_SOURCES = [live_server.url.removeprefix("http://")]
    return f"{live_server.url}/stac/"


def test_a_hubs_private_releases_need_a_key_and_stay_with_organisers(
    hub, worked, organiser, mapper, api, client, caplog, monkeypatch
):
    monkeypatch.setattr("stac_export.harvesting.reader.PAGE", 2)
    caplog.set_level("DEBUG")
    public, key = publish(worked), create_key(organiser)
    publish(worked, public=False)
    listed = add_source(hub, "open").datasets.get()
    assert (listed.title, listed.licences, listed.shape) == ("Town, version 1", ["CC-BY-4.0"], "outline")
    assert listed.credits == [public.summary["citation"], "Generated"]
    assert listed.origin == hub.replace("/stac/", "/releases/town_v1/")
    with pytest.raises(HubError, match="does not know this one"):
        add_source(hub, key="wrong")

    import_as_project(add_source(f"{hub}?key={key}", "keyed").datasets.get(name="town_v2"), "copy", silent)
    assert Dataset.objects.get(name="town_v2").harvests.get().project.labels.count() == 2
    assert [each["source"] for each in api(mapper).get("/api/datasets/").json()] == ["open"]
    page = client.get("/releases/").text
    assert ("See it at open" in page, "keyed" in page, "version 2" in page) == (True, False, False)
    client.force_login(organiser)
    shown = [client.get(path).text for path in ("/releases/", "/sources/", "/api/sources/")]
    assert all("version 2" in each and key not in each for each in shown)
    assert key not in caplog.text
    assert key not in str(list(Source.objects.values()))


def test_a_withdrawn_release_is_said_to_be_and_flags_what_was_made_from_it(hub, worked, client):
    release = publish(worked)
    source = add_source(hub, "other")
    import_as_project(stale := source.datasets.get(), "copy", silent)
    later = publish(stale.harvests.get().project)
    assert flags_on(later) == []
    withdraw(release)
    with pytest.raises(Conflict, match="withdrawn by its source"):
        import_as_project(stale, "again", silent)
    refresh_source(source)
    assert dict(source.datasets.values_list("name", "state")) == {"town_v1": "withdrawn", "copy_v1": "listed"}
    assert "/releases/town_v1/" not in client.get("/releases/").text
    assert source.datasets.get(name="copy_v1").flags == flags_on(later)
    remove_source(source)
    assert flags_on(later) == ["It holds labels from town_v1, which its source has withdrawn."]
    assert release.summary["citation"] in publish(later.project).summary["label_credits"]


def test_commands_take_an_archive_and_a_key_from_a_pipe(worked, client, tmp_path, capsys, monkeypatch):
    release, archive = publish(worked), tmp_path / "town.tar.gz"
    archive.write_bytes(body_of(client.get(f"/stac/files/{release}_labels/{release}.tar.gz")))
    for line in [f"add {archive}", "refresh town", "import town town_v1 --new-project copy", "remove town"]:
        call_command("source", *line.split())
    said = capsys.readouterr().out
    for sentence in ["1 dataset, shown to organisers only", "Imported 2 labels", "checksum (8 in all)"]:
        assert sentence in said
    (tmp_path / "catalog.json").write_text('{"type": "Catalog", "id": "empty"}')
    monkeypatch.setattr("sys.stdin", io.StringIO("secret\n"))
    with serving(tmp_path) as server:
        call_command("source", "add", f"{server.url}/catalog.json", "--ask-key")
    call_command("source", "list")
    assert (server.requests, "secret" in capsys.readouterr().out) == (
        [("/catalog.json", "Bearer secret")],
        False,
    )


def test_a_failed_refresh_keeps_the_list_and_a_dropped_dataset_goes(folder, site):
    source = add_source(f"{site.url}/catalog/catalog.json")
    site.answers["/catalog/catalog.json"] = 503, {}, b""
    with pytest.raises(HubError, match="answered 503"):
        refresh_source(source)
    assert (source.datasets.count(), "503" in Source.objects.get().problem) == (1, True)
    site.answers["/catalog/catalog.json"] = 200, {}, b'{"type": "Catalog", "id": "empty"}'
    refresh_source(source)
    assert (source.datasets.count(), Source.objects.get().problem) == (0, "")


def test_totals_and_predictions_are_never_labels(worked, folder, tmp_path):
    with editing(folder / "town_v1_labels/collection.json") as collection:
        collection["trainathon:kind"] = "predictions"
    dataset = add_source(str(folder), by_operator=True).datasets.get()
    with pytest.raises(Conflict, match="has no labels"):
        queue_labels(dataset, worked)
    change_project(worked, is_sensitive=True)
    call_command("release", "export", publish(worked).name, "--out", tmp_path / "totals")
    assert list(add_source(str(tmp_path / "totals"), by_operator=True).datasets.get().collections) == [
        "totals"
    ]


def test_bad_addresses_get_a_sentence_and_store_nothing(mlhub, site, tmp_path, monkeypatch):
    site.answers = {
        "/page": (200, {}, b"<html>"),
        "/odd": (200, {}, b'{"id": "x", "links": [{"href": 5}]}'),
        "/deep": (200, {}, b"[" * 100_000),
        "/a.tar.gz": (200, {}, b"\x1f\x8b"),
    }
    monkeypatch.setattr(listing, "MOST_COLLECTIONS", 2)
    for location, key, cause in [
        (str(mlhub), "", "start with http"),
        (f"{mlhub.as_uri()}/catalog.json", "", "start with http"),
        ("http://", "", "name a host"),
        (f"http://me:secret@{site.address}/", "", "Leave the name and password out"),
        (f"{site.url}/page", "two\nlines", "odd characters"),
        (f"{site.url}/page", "", "not a STAC document"),
        (f"{site.url}/deep", "", "not a STAC document"),
        (f"{site.url}/odd", "", "links.0.href is not as STAC has it"),
        (f"{site.url}/a.tar.gz", "", "That is an archive"),
        (f"{site.url}/mlhub/catalog.json", "", "too large or too slow"),
    ]:
        with pytest.raises(HubError, match=cause):
            add_source(location, key=key)
    assert not Source.objects.exists()


@pytest.mark.parametrize("by_operator", [False, True])
def test_a_remote_link_reaches_neither_the_disk_nor_the_private_network(mlhub, site, tmp_path, by_operator):
    with serving(mlhub) as private:
        for href, cause in [
            (f"{mlhub.as_uri()}/catalog.json", "not a web address"),
            (f"{mlhub}/catalog.json", "answered 404"),
            (f"{private.url}/catalog.json", "private network"),
        ]:
            (tmp_path / "c.json").write_text(
                json.dumps({"id": "c", "links": [{"rel": "child", "href": href}]})
            )
            with pytest.raises(HubError, match=cause):
                add_source(f"{site.url}/c.json", by_operator=by_operator)
    assert private.requests == []


def test_a_catalog_may_have_absolute_paths_and_names_that_mention_a_source(mlhub):
    with editing(mlhub / "catalog.json") as catalog:
        catalog["links"] = [{"rel": "child", "href": f"{mlhub}/ref_roofs_labels/collection.json"}]
    with editing(mlhub / "ref_roofs_labels/collection.json") as collection:
        collection["id"] = "open_source_roofs_test_labels"
    dataset = add_source(str(mlhub / "catalog.json"), by_operator=True).datasets.get()
    assert (dataset.name, list(dataset.collections), dataset.origin) == ("open_source_roofs", ["labels"], "")


def test_a_local_catalog_stays_in_its_folder(mlhub, tmp_path):
    (folder := tmp_path / "given").mkdir()
    (folder / "link").symlink_to(mlhub)
    for href in [
        "../mlhub/catalog.json",
        "%2e%2e/mlhub/catalog.json",
        "link/catalog.json",
        f"{mlhub}/catalog.json",
    ]:
        (folder / "catalog.json").write_text(
            json.dumps({"id": "c", "links": [{"rel": "child", "href": href}]})
        )
        with pytest.raises(HubError, match="missing from the catalog's folder"):
            add_source(str(folder), by_operator=True)


@pytest.mark.parametrize(
    ("name", "kind", "size", "cause"),
    [
        ("../../../escaped.json", tarfile.REGTYPE, 2, "outside itself"),
        ("catalog.json", tarfile.SYMTYPE, 0, "holds no catalog.json"),
        ("catalog.json", tarfile.REGTYPE, 2000, "holds too much"),
    ],
)
def test_an_archive_is_not_trusted(mlhub, tmp_path, monkeypatch, name, kind, size, cause):
    monkeypatch.setattr("stac_export.harvesting.reader.TOTAL_BYTES", 1000)
    member = tarfile.TarInfo(name)
    member.type, member.size, member.linkname = kind, size, str(mlhub / "catalog.json")
    with tarfile.open(tmp_path / "a.tar.gz", "w:gz") as archive:
        archive.addfile(member, io.BytesIO(bytes(size)))
    with pytest.raises(HubError, match=cause):
        add_source(str(tmp_path / "a.tar.gz"), by_operator=True)
