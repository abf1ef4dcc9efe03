import datetime
import html
import re

import numpy as np
import pytest
import rasterio
import shapely
from django.core.files.uploadedfile import SimpleUploadedFile
from playwright.sync_api import expect

from hub.geo.vectors import read_area
from hub.imagery.importing import import_imagery
from hub.progress import silent
from hub.projects.lifecycle import change_project, setting_up
from hub.uploads import store
from tests.mock_imagery import serving_imagery
from tests.play import run_jobs, small_project

STEP = "/projects/new/set-up/"


@pytest.fixture
def new(db):
    with setting_up(name="New", recipe="buildings") as project:
        return project


@pytest.fixture
def client(client, organiser):
    client.force_login(organiser)
    return client


@pytest.fixture
def catalog(town, settings):
    with serving_imagery(town, settings) as server:
        yield server


@pytest.fixture
def middle(town):
    """A circle of 50 m around it has imagery all over."""
    point = read_area(town / "train.geojson")[0].centroid
    return {"place": f"{point.y:.6f}, {point.x:.6f}", "radius": "0.05"}


def value(page, name):
    return html.unescape(re.search(rf'name="{name}" value="([^"]*)"', page.text)[1])


def test_from_a_typed_place_to_tasks_by_way_of_a_search(client, new, catalog, middle):
    catalog.add_item("image.tif", "2023-01-01", title="Before <b>", gsd=5)
    catalog.add_item("image.tif", "2024-05-01", title="After")
    assert "Say where to look" in client.post(f"{STEP}?from=search").text
    assert "no imagery there" in client.post(f"{STEP}?from=search", middle | {"since": "2025-01-01"}).text

    page = client.post(f"{STEP}?from=search", middle)
    after, before = page.text.split("2. Before &lt;b&gt;")
    for fact in ("1. After", "May 1, 2024", "0.30 m a pixel", "covers 100%", "CC-BY-4.0 · OpenAerialMap"):
        assert fact in after
    assert ("Too coarse" in after, "Too coarse" in before) == (False, True)

    asked, form = len(catalog.requests), middle | {"found": value(page, "found"), "import": ""}
    page = client.post(f"{STEP}?from=search", form)
    assert ("Tick the imagery" in page.text, "1. After" in page.text) == (True, True)
    assert len(catalog.requests) == asked
    assert (
        "Preparing the imagery"
        in client.post(f"{STEP}?from=search", form | {"chosen": "1"}, follow=True).text
    )
    run_jobs()
    layer = new.layers.get()
    assert (layer.licence, layer.credit, layer.date) == (
        "CC-BY-4.0",
        "OpenAerialMap",
        datetime.date(2024, 5, 1),
    )

    assert value(client.get(STEP), "place") == middle["place"]
    figures = dict(client.post(f"{STEP}preview/", middle).json()["figures"])
    assert (figures["km²"], new.tasks.count()) == ("0.008", 0)
    client.post(STEP, middle | {"make": "", "from_osm": "on"})
    assert new.tasks.count() == int(figures["Tasks"]) > 0
    assert new.jobs.first().kind == "overpass"


def test_an_import_that_fails_gives_the_form_back_as_it_was(client, new, catalog, middle):
    typed = middle | {"urls": f"{catalog.url}/files/missing.tif", "credit": "Our drone"}
    client.post(f"{STEP}?from=address", typed)
    run_jobs()
    page = client.get(STEP)
    assert html.escape(new.jobs.get().message) in page.text
    assert (typed["urls"] in page.text, value(page, "credit")) == (True, "Our drone")

    client.post(STEP, typed | {"urls": f" {catalog.url}/files/image.tif\r\n\r\n"})
    run_jobs()
    assert new.layers.get().credit == "Our drone"
    # The same form, sent again from another tab, makes no tasks.
    client.post(STEP, typed)
    assert not new.tasks.exists()
    page = client.post(f"{STEP}other-imagery/", follow=True)
    assert (value(page, "place"), "Our drone" in page.text) == (middle["place"], False)
    assert not new.layers.exists()


def test_the_preview_gives_the_effort_and_says_what_is_wrong(client, new, town, middle):
    def preview(**given):
        reply = client.post(f"{STEP}preview/", given).json()
        return dict(reply["figures"]), " ".join(text for _, text in reply["lines"])

    assert preview(**middle) == ({}, "The area is 0.008 km².")
    import_imagery(new, [town / "image.tif"], silent)
    area = shapely.to_geojson(read_area(town / "train.geojson")[0])
    assert preview(area=area)[0] == {"Tasks": "12", "km²": "0.070", "Volunteer-hours": "≈ 1.0"}
    change_project(new, policy="consensus")
    assert preview(area=area)[0]["Volunteer-hours"] == "≈ 3.0"
    assert "Another 3.1 km² of the area has no imagery" in preview(place=middle["place"])[1]
    assert "does not overlap" in preview(place="27.63, 85.52")[1]
    assert "Give one of them" in preview(area=area, **middle)[1]
    assert "not a place" in preview(place="Banepa")[1]
    assert "a.kml" in preview(area_file=SimpleUploadedFile("a.kml", b"<kml"))[1]


def test_bands_are_chosen_without_losing_the_area(client, new, tmp_path):
    transform = rasterio.Affine(1, 0, 350_000, 0, -1, 3_057_000)
    with rasterio.open(
        tmp_path / "a.tif", "w", "GTiff", 64, 64, 4, "EPSG:32645", transform, "uint16"
    ) as file:
        file.write(np.random.default_rng(0).integers(1, 2000, (4, 64, 64), np.uint16))
    import_imagery(new, [tmp_path / "a.tif"], silent)
    page = client.post(STEP, {"show-bands": "", "red": 4, "green": 1, "blue": 2, "place": "27.63, 85.48"})
    layer = new.layers.get()
    assert (layer.look["bands"], value(page, "place"), new.tasks.count()) == ([4, 1, 2], "27.63, 85.48", 0)
    assert layer.key in page.text


def test_earlier_imagery_is_found_for_the_projects_own_area(client, town, catalog):
    project, address = small_project("hit", town, "damage"), "/projects/hit/earlier-imagery/?from=search"
    assert "no imagery from before" in client.get("/projects/hit/").text
    catalog.add_item("image.tif", "2020-02-02")
    client.post(address, {"found": value(client.post(address), "found"), "import": "", "chosen": "1"})
    run_jobs()
    assert project.layers.get(role="before").date == datetime.date(2020, 2, 2)
    assert "no imagery from before" not in client.get("/projects/hit/").text
    assert client.post("/projects/hit/fetch-osm/")["Location"] == project.jobs.first().get_absolute_url()


def test_a_folder_survives_a_dropped_connection_and_a_reload(
    open_page, organiser, new, town, tmp_path, monkeypatch
):
    scene = tmp_path / "flight/north/image.tif"
    scene.parent.mkdir(parents=True)
    scene.write_bytes((town / "image.tif").read_bytes())
    scene.with_name("notes.txt").write_text("Windy")
    offsets, append = [], store.append

    def cut_short(upload, offset, body, length):
        offsets.append(offset)
        if len(offsets) < 3:
            append(upload, offset, SimpleUploadedFile("part", body.read()[:1000]), length)
            raise store.Conflict("The connection dropped.")
        return append(upload, offset, body, length)

    monkeypatch.setattr(store, "append", cut_short)
    page = open_page(organiser, STEP)
    page.locator("[webkitdirectory]").set_input_files(tmp_path / "flight")
    expect(page.get_by_text("The upload will go on by itself.")).to_be_visible()
    page.reload()
    expect(page.get_by_text("Choose this file again")).to_be_visible()
    page.locator("[webkitdirectory]").set_input_files(tmp_path / "flight")
    page.get_by_role("button", name="Upload and continue").click()
    expect(page.get_by_text("Preparing the imagery")).to_be_visible(timeout=20_000)
    assert offsets == [0, 1000, 2000]
    (kept,) = (tmp_path / "files").rglob("*image.tif")
    assert (kept.name, kept.read_bytes()) == ("north_image.tif", scene.read_bytes())
