import datetime
import json

import numpy as np
import pytest
import rasterio
import rasterio.shutil
import shapely
from hypothesis import given
from hypothesis import strategies as st

from hub import fetching
from hub.errors import HubError
from hub.geo.geojson import geometry_json
from hub.geo.plane import area_km2, grown, to_plane
from hub.imagery.coverage import extent
from hub.imagery.layer import layer_of
from hub.imagery.search import search
from hub.imagery.tile_servers import Template
from hub.projects.lifecycle import setting_up
from hub.projects.models import Project
from hub.storage.files import stored_path
from tests.hub.imagery.rasters import GRID, imported, noise, raster
from tests.mock_imagery import serving_imagery
from tests.play import run_jobs

pytestmark = pytest.mark.django_db


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    values = noise(side=2048) // 4 + (np.arange(2048) // 40 % 2 * 100).astype("uint8")
    rasterio.shutil.copy(raster(folder / "plain.tif", values), folder / "big.tif", driver="COG", level=1)
    raster(folder / "small.tif", noise(side=200))
    raster(folder / "far.tif", noise(side=200), transform=rasterio.Affine.translation(90_000, 0) * GRID)
    for name, low in [("vv", 10), ("vh", 110)]:
        raster(folder / f"{name}.tif", noise(1, "uint16", low, low + 50, 200))
    return folder


@pytest.fixture
def server(folder, settings):
    with serving_imagery(folder, settings) as server:
        yield server


@pytest.fixture
def area(folder):
    with rasterio.open(folder / "small.tif") as file:
        return grown(extent(file, ""), -20)


def seen(imagery, area):
    return layer_of(imagery.project).render(to_plane(area).bounds, 48, 48).astype(int)


@pytest.mark.parametrize("has_ranges", [True, False])
def test_a_whole_cog_is_copied_as_it_is(server, folder, has_ranges):
    server.has_ranges = has_ranges
    imagery = imported(f" {server.url}/files/big.tif?token=x ")
    assert stored_path(imagery.rasters.get().file).read_bytes() == (folder / "big.tif").read_bytes()


def test_only_the_area_of_a_cog_is_fetched_and_a_dropped_connection_loses_nothing(server, folder, area):
    server.troubles = [None, "drop", 503, None, "drop"]
    imagery = imported(f"{server.url}/files/big.tif", area=area)
    assert server.sent < (folder / "big.tif").stat().st_size / 4
    with (
        rasterio.open(stored_path(imagery.rasters.get().file)) as part,
        rasterio.open(folder / "big.tif") as file,
    ):
        assert np.array_equal(part.read(), file.read(window=file.window(*part.bounds)))
    assert imagery.coverage.contains(area)


def test_a_server_that_goes_away_is_named_and_leaves_nothing(server, area, settings):
    server.troubles = [None, *["drop"] * 9]
    with pytest.raises(HubError, match=r"big\.tif could not be fetched"):
        imported(f"{server.url}/files/big.tif", area=area)
    assert (Project.objects.exists(), list(settings.DATA_DIR.glob("scratch/*"))) == (False, [])


def test_an_address_names_its_fault(server, folder, area):
    (folder / "page.html").write_text("<html>Sign in</html>")
    server.documents["/catalog.json"] = {"type": "Catalog"}
    for url, cause in [
        (f"{server.url}/files/gone.tif", "answered 404"),
        (f"{server.url}/files/page.html", "could not be read as imagery"),
        (f"{server.url}/catalog.json", "not a STAC item"),
        (f"{server.url}/files/far.tif", "does not overlap"),
        (f"{server.url}/xyz/far.tif/{{z}}/{{x}}/{{y}}.png", "has no tiles of the area"),
        (f"{server.url}/files/page.html?{{z}}/{{x}}/{{y}}", "something other than"),
        (f"{server.url}/{{z}}/{{x}}/{{y}}?key={{apikey}}", r"Replace \{apikey\}"),
        (f"{server.url}/{{z}}/{{x}}", "needs {z}, {x} and {y}"),
        ((folder / "small.tif").as_uri(), "start with http"),
        (f"/vsicurl/{server.url}/files/small.tif", "start with http"),
    ]:
        with pytest.raises(HubError, match=cause):
            imported(url, area=area)


def test_nothing_is_fetched_from_a_private_host_unless_it_is_allowed(
    server, folder, area, settings, tmp_path
):
    item = server.add_item("small.tif")
    with serving_imagery(folder) as other:
        server.items[0]["assets"]["visual"]["href"] = f"{other.url}/files/small.tif"
        for url in (item, f"{other.url}/files/small.tif", f"{other.url}/xyz/small.tif/{{z}}/{{x}}/{{y}}.png"):
            with pytest.raises(HubError, match="private network"):
                imported(url, area=area)
        with pytest.raises(HubError, match="private network"):
            search(area, f"{other.url}/stac")
        assert other.requests == []
    for href in (str(folder / "small.tif"), (folder / "small.tif").as_uri(), f"../{folder.name}/small.tif"):
        server.items[0]["assets"]["visual"]["href"] = href
        (tmp_path / "item.json").write_text(json.dumps(server.items[0]))
        with pytest.raises(HubError, match=r"own folder|start with http"):
            imported(tmp_path / "item.json")


@pytest.mark.parametrize(
    "path",
    ["xyz/big.tif/{z}/{x}/{y}.png", "tms/big.tif/{zoom}/%7Bx%7D/{-y}.jpeg", "tms/big.tif/{z}/{x}/{y}.png"],
)
def test_tiles_show_what_the_raster_behind_them_does(server, folder, area, path):
    server.deepest, server.has_placeholder = 18, path.startswith("xyz")
    imagery = imported(f"tms[19]:{server.url}/{path}", area=area)
    assert "at zoom 18" in imagery.report
    assert np.abs(seen(imagery, area) - seen(imported(folder / "big.tif"), area)).mean() < 6
    assert area_km2(imagery.coverage) < 0.2


def test_tiles_need_an_area_of_a_size_that_can_be_copied(server, area):
    url = f"{server.url}/xyz/big.tif/{{z}}/{{x}}/{{y}}.png"
    with pytest.raises(HubError, match="Give the area"):
        imported(url)
    with pytest.raises(HubError, match="more than 250,000 tiles"):
        imported(url, area=area.centroid.buffer(5))
    assert server.requests == []


@given(st.integers(1, 24), st.integers(0, 2**24), st.integers(0, 2**24))
def test_every_way_of_writing_a_tile_names_the_same_one(zoom, x, y):
    x, y = x % 2**zoom, y % 2**zoom
    host, *place, up, key = (
        Template.parse("http://{switch:b,c}/{Z}/${x}/{y}/{-y}/{q}").url(zoom, x, y).split("/")[2:]
    )
    assert (host, [int(each) for each in place], int(up) + y + 1) == ("b", [zoom, x, y], 2**zoom)
    assert [int("".join(str(int(digit) >> bit & 1) for digit in key), 2) for bit in (0, 1)] == [x, y]


def test_an_item_brings_its_licence_credit_and_date(server):
    own = server.add_item("small.tif", license="CC BY-NC 4.0", **{"oam:producer_name": "Kites"})
    bare = server.add_item("far.tif", "2023-01-02")

    def facts(*urls, **given):
        imagery = imported(*urls, **given)
        return imagery.licence, imagery.credit, str(imagery.date), imagery.date_is_assumed

    assert facts(bare) == ("CC-BY-4.0", "OpenAerialMap", "2023-01-02", False)
    assert facts(own, bare) == ("CC-BY-NC-4.0", "Kites; OpenAerialMap", "2024-05-01", False)
    assert facts(own, licence="CC0-1.0", credit="Us")[:2] == ("CC0-1.0", "Us")
    for other in (server.add_item("far.tif", license="CC-BY-SA-4.0"), f"{server.url}/files/far.tif"):
        with pytest.raises(HubError, match="different licences"):
            imported(own, other)


def test_an_item_may_have_an_asset_for_each_band_or_lie_beside_its_picture(server, folder):
    imagery = imported(server.add_item("vv.tif", assets={"vh": "vh.tif", "vv": "vv.tif"}))
    assert (imagery.bands, imagery.look["stretch"][1][0] >= 110) == (["vv", "vh"], True)
    item = server.items[0] | {"assets": {"image": {"href": "./small.tif"}}, "links": []}
    (folder / "item.json").write_text(json.dumps(item), "utf-8-sig")
    assert imported(folder / "item.json").date == datetime.date(2024, 5, 1)


def test_a_search_reads_every_page_and_waits_when_it_is_told_to(server, area):
    assert search(area) == []
    for day in range(1, 6):
        server.add_item("small.tif", f"2024-05-0{day}", title=f"Flight {day}", license="public-domain")
    server.add_item("far.tif")
    server.add_item("small.tif", collection="cop-dem-glo-30")
    server.troubles = [None, 429]
    scenes = search(grown(area, 70))
    assert [scene.title for scene in scenes] == [f"Flight {day}" for day in (5, 4, 3, 2, 1)]
    assert (scenes[0].licence, scenes[0].credit, round(scenes[0].share, 2)) == (
        "CC-PDM-1.0",
        "OpenAerialMap",
        0.25,
    )
    days = {"since": datetime.date(2024, 5, 2), "until": datetime.date(2024, 5, 3)}
    assert len(search(area, f"{server.url}/stac/collections/openaerialmap/", **days)) == 2
    assert search(area, f"{server.url}/stac/collections/other") == []


def test_a_search_says_when_the_catalog_is_busy_silent_or_none(server, area, monkeypatch):
    monkeypatch.setattr(fetching.Fetcher.__init__, "__defaults__", ("", "", "", 0.2))
    for troubles, cause in [([429] * 4, "too busy"), (["silence"], "took too long"), ([200], "nor a STAC")]:
        server.troubles = troubles
        with pytest.raises(HubError, match=cause):
            search(area)


def test_the_api_finds_imagery_and_imports_it(server, area, organiser, api):
    server.add_item("big.tif")
    client, where = api(organiser), {"area": geometry_json(area)}
    (scene,) = client.post("/api/imagery/search/", where, format="json").json()
    with setting_up(name="Found", recipe="buildings") as project:
        reply = client.post("/api/projects/found/imagery/", {"urls": [scene["url"]], **where}, format="json")
    assert reply.status_code == 202
    run_jobs()
    imagery = project.layers.get()
    assert (imagery.licence, imagery.coverage.contains(area)) == ("CC-BY-4.0", True)
    assert imagery.coverage.area < shapely.geometry.shape(scene["footprint"]).area / 4
