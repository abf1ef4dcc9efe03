import io
import sqlite3
import zipfile

import numpy as np
import pytest
import rasterio
import shapely
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image
from rasterio.crs import CRS
from rasterio.enums import ColorInterp

from hub.errors import Conflict, HubError
from hub.geo.plane import area_km2, tile_bounds
from hub.imagery import tiles
from hub.imagery.describing import choose_bands
from hub.imagery.jobs import queue_imagery
from hub.imagery.layer import layer_of
from hub.projects.lifecycle import setting_up
from hub.storage.files import stored_path
from labeling.tasks.planning import make_tasks
from tests.hub.imagery.rasters import GRID, UTM, imported, noise, raster, whole
from tests.play import map_task, run_jobs

WORLD_FILE = "0.5\r\n0\r\n0\r\n-0.5\r\n354000.25\r\n3057399.75\r\n"
REFUSED = {
    "photo_no_georef.jpg": "no coordinate system",
    "rotated_no_crs.tif": "no coordinate system",
    "uint16_4band_all_nodata.tif": "marked as no data",
    "world_4326.tif": "too coarse",
    "world_jpg.mbtiles": "too coarse",
}


def picture(path, side=200):
    Image.fromarray(noise(side=side).transpose(1, 2, 0)).save(path)
    return path


def stored(imagery):
    with rasterio.open(stored_path(imagery.rasters.first().file)) as file:
        return file.read()


def zipped(path, folder):
    with zipfile.ZipFile(path, "w") as archive:
        for file in folder.rglob("*"):
            archive.write(file, f"Delivery 1/{file.relative_to(folder)}")
        archive.writestr("__MACOSX/Delivery 1/._a.tif", "a resource fork")
    return path


def test_the_sample_rasters_import_or_name_their_fault(db, shared):
    for path in sorted(set((shared / "data/rasters").iterdir()) - {shared / "data/rasters/source.json"}):
        if path.name in REFUSED:
            with pytest.raises(HubError, match=REFUSED[path.name]):
                imported(path, recipe="flood")
            continue
        shown = whole(imported(path, recipe="flood"))
        colours = shown[:3, shown[3] > 0]
        assert (30 < colours.mean() < 225, colours.std() > 10) == (True, True), path.name


@pytest.mark.parametrize("how", ["prj", "code", "upload"])
def test_an_image_with_a_world_file_lies_where_a_geotiff_would(db, tmp_path, how):
    image = picture(tmp_path / "Town.PNG")
    (tmp_path / "Town.PGW").write_text(WORLD_FILE)
    with pytest.raises(HubError, match=r"Town\.PNG has coordinates but no coordinate system.*EPSG"):
        imported(image)
    if how != "code":
        (tmp_path / "Town.prj").write_text(CRS.from_string(UTM).to_wkt(version="WKT1_ESRI"), "utf-8-sig")
    if how == "upload":
        files = [SimpleUploadedFile(each.name, each.read_bytes()) for each in tmp_path.glob("Town.*")]
        with setting_up(name="Uploaded", recipe="buildings") as project:
            queue_imagery(project, files=files)
        run_jobs()
        imagery = project.layers.get()
    else:
        imagery = imported(image, crs="epsg: 32645" * (how == "code"))
    assert (
        imagery.coverage.hausdorff_distance(imported(raster(tmp_path / "a.tif", noise(side=200))).coverage)
        < 1e-8
    )
    assert np.array_equal(stored(imagery)[:3], noise(side=200))


def test_a_world_file_in_degrees_needs_no_prj(db, tmp_path):
    (tmp_path / "a.jgw").write_text("0.000005\n0\n0\n-0.000005\n85.5\n27.6\n")
    assert imported(picture(tmp_path / "a.jpg")).coverage.bounds[0] == pytest.approx(85.5, abs=1e-5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_world_file_that_cannot_be_read_is_named(db, tmp_path, encoding):
    (tmp_path / "a.pgw").write_text(WORLD_FILE, encoding)
    with pytest.raises(HubError, match=r"a\.pgw is not a world file that can be read"):
        imported(picture(tmp_path / "a.png"), crs=UTM)


def test_a_coordinate_system_is_only_ever_a_code(db, tmp_path):
    (tmp_path / "a.pgw").write_text(WORLD_FILE)
    (secret := tmp_path / "secret.wkt").write_text(CRS.from_string(UTM).to_wkt())
    for text, cause in [
        (str(secret), "not a known EPSG"),
        ("9999999", "not a known"),
        ("4326", "do not fit"),
    ]:
        with pytest.raises(HubError, match=cause):
            imported(picture(tmp_path / "a.png"), crs=text)


def test_jpeg_2000_keeps_its_values(db, tmp_path):
    values, lossless = noise(4, "uint16", 0, 4000, 100), {"reversible": True, "quality": 100}
    with rasterio.open(
        tmp_path / "a.jp2", "w", "JP2OpenJPEG", 100, 100, 4, UTM, GRID, "uint16", **lossless
    ) as file:
        file.write(values)
    imagery = imported(tmp_path / "a.jp2")
    assert np.array_equal(stored(imagery), values)
    assert imagery.look["bands"] == [3, 2, 1]


def test_a_zipped_delivery_gives_its_scenes_and_not_its_previews(db, tmp_path):
    (folder := tmp_path / "in").mkdir()
    raster(folder / "a.tif", noise(4, "uint16", side=100))
    raster(
        folder / "b.tif", noise(4, "uint16", side=100), transform=GRID * rasterio.Affine.translation(900, 0)
    )
    picture(folder / "layout.jpg")
    picture(folder / "a-small.png", 100)
    (folder / "a-small.pgw").write_text(WORLD_FILE)
    (folder / "a-small.prj").write_text(CRS.from_string(UTM).to_wkt())
    imagery = imported(zipped(tmp_path / "order.ZIP", folder))
    assert area_km2(imagery.coverage) == pytest.approx(2 * 0.05**2, rel=0.01)
    assert "2 scenes with 4 bands" in imagery.report
    assert "previews: a-small.png, layout.jpg" in imagery.report


def test_a_picture_that_lost_its_world_file_is_no_silent_hole(db, tmp_path):
    (tmp_path / "a.pgw").write_text(WORLD_FILE)
    with pytest.raises(HubError, match=r"b\.png has no coordinate system"):
        imported(picture(tmp_path / "a.png"), picture(tmp_path / "b.png"), crs=UTM)


def test_a_zip_cannot_bring_in_the_hubs_own_files(db, tmp_path):
    secret = raster(tmp_path / "secret.tif", np.full((3, 300, 300), 77, "uint8"))
    (folder := tmp_path / "in").mkdir()
    raster(folder / "a.tif", noise())
    band = "<VRTRasterBand dataType='Byte'><SimpleSource><SourceFilename>{}</SourceFilename></SimpleSource>"
    bands = f"{band.format(secret)}</VRTRasterBand>" * 3
    for name in ("a.tif.ovr", "a.tif.msk"):
        (folder / name).write_text(f"<VRTDataset rasterXSize='300' rasterYSize='300'>{bands}</VRTDataset>")
    assert whole(imported(zipped(tmp_path / "a.zip", folder)))[0, 8:-8, 8:-8].mean() == pytest.approx(
        115, abs=3
    )

    pointer = f"<Metadata domain='OVERVIEWS'><MDI key='OVERVIEW_FILE'>{secret}</MDI></Metadata>"
    (folder / "a.tif.aux.xml").write_text(f"<PAMDataset>{pointer}</PAMDataset>")
    with pytest.raises(HubError, match="refers to another file"):
        imported(zipped(tmp_path / "a.zip", folder))


@pytest.mark.parametrize(
    ("name", "cause"),
    [("../a.tif", "outside itself"), ("C:\\a.tif", "outside itself"), ("notes.txt", "holds no imagery")],
)
def test_a_zip_of_anything_else_is_refused(db, tmp_path, name, cause):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(name, "x")
    with pytest.raises(HubError, match=cause):
        imported(tmp_path / "a.zip")


def test_a_zip_that_unpacks_too_far_is_refused_unopened(db, tmp_path, monkeypatch):
    monkeypatch.setattr("hub.imagery.scenes.MOST_BYTES", 1_000_000)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("a.tif", bytes(2_000_000))
    with pytest.raises(HubError, match="unpacks to more than 1 MB"):
        imported(tmp_path / "a.zip")


def test_a_file_for_each_band_makes_one_scene(db, tmp_path):
    values = noise(3, "uint16", 100, 3000, 100)
    for number, band in zip((2, 3, 4), values, strict=True):
        raster(tmp_path / f"T45RUL_20240501_B0{number}_10m.tif", band[None])
    coarse = noise(1, "uint16", side=50)
    raster(tmp_path / "T45RUL_20240501_B11_20m.tif", coarse, transform=GRID * rasterio.Affine.scale(2))
    imagery = imported(tmp_path)
    assert (imagery.bands, imagery.look["bands"]) == (["B02", "B03", "B04", "B11"], [3, 2, 1])
    assert np.array_equal(stored(imagery), [*values, coarse[0].repeat(2, 0).repeat(2, 1)])


def mbtiles(path, places, zoom=19):
    with sqlite3.connect(path) as file:
        file.execute("CREATE TABLE tiles (zoom_level, tile_column, tile_row, tile_data)")
        file.execute("CREATE TABLE metadata AS SELECT 'attribution' name, '<a>&copy; Kites</a>' value")
        for number, (x, y) in enumerate(places):
            Image.new("RGB", (256, 256), (50 + 50 * number, 90, 90)).save(body := io.BytesIO(), "PNG")
            file.execute("INSERT INTO tiles VALUES (?, ?, ?, ?)", (zoom, x, 2**zoom - 1 - y, body.getvalue()))
    return path


def test_mbtiles_of_far_apart_places_cost_only_their_tiles(db, tmp_path):
    places = [(386_687, 220_000), (386_688, 220_000), (200_000, 219_000)]
    imagery = imported(mbtiles(tmp_path / "a.mbtiles", places))
    layer = layer_of(imagery.project)
    assert [layer.render(tile_bounds(19, *place), 8, 8)[0, 4, 4] for place in places] == [50, 100, 150]
    assert (imagery.credit, len(shapely.get_parts(imagery.coverage))) == ("© Kites", 2)
    # The first two lie in different rasters, and no seam may show between them.
    west, south, east, north = tile_bounds(19, *places[0])
    for side in (37, 256, 700):
        assert layer.render((west + 30.1, south + 9, east + 30.1, north - 9), side, side)[3].all()


def test_mbtiles_that_hold_no_pictures_or_never_end_are_refused(db, tmp_path, monkeypatch):
    monkeypatch.setattr("hub.imagery.mbtiles.QUERY_SECONDS", 0.05)
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i FROM n) SELECT i zoom_level FROM n"
    vector = "SELECT 14 zoom_level, 1 tile_column, 1 tile_row, x'1f8b' tile_data"
    for number, query in enumerate([endless, vector, f"{vector} WHERE 0"]):
        with sqlite3.connect(path := tmp_path / f"{number}.mbtiles") as file:
            file.execute(f"CREATE VIEW tiles AS {query}")
        with pytest.raises(HubError, match=rf"{number}\.mbtiles could not be read"):
            imported(path)


def test_infrared_saved_as_transparency_hides_nothing_and_is_kept(db, tmp_path):
    values = noise(4, low=0, side=300)
    path = raster(tmp_path / "naip.tif", values)
    with rasterio.open(path) as file:
        assert file.colorinterp[3] == ColorInterp.alpha
    imagery = imported(path)
    assert (imagery.bands, imagery.look["bands"]) == (["red", "green", "blue", "band4"], [1, 2, 3])
    assert np.array_equal(stored(imagery), values)


@pytest.mark.parametrize(("dtype", "fill"), [("uint8", 0), ("uint8", 255), ("uint16", 0), ("float32", -9999)])
def test_a_collar_that_no_mask_marks_spoils_no_stretch_and_gets_no_task(db, tmp_path, dtype, fill):
    values = noise(dtype=dtype, low=100)
    values[:, :, 300:] = values[:, 100:200, 100:200] = fill
    imagery = imported(raster(tmp_path / "a.tif", values))
    assert area_km2(imagery.coverage) == pytest.approx(0.045, rel=0.02)
    assert 110 < np.median(whole(imagery)[:3]) < 160


@pytest.mark.parametrize(
    ("count", "dtype", "opaque"), [(4, "uint16", 255), (6, "uint16", 65535), (2, "float32", 1)]
)
def test_transparency_counts_however_it_is_stored(db, tmp_path, count, dtype, opaque):
    values = noise(count, dtype, side=200)
    values[-1, :, :100], values[-1, :, 100:] = opaque, 0
    with rasterio.open(path := raster(tmp_path / "a.tif", values), "r+") as file:
        file.colorinterp = [*file.colorinterp[:-1], ColorInterp.alpha]
    imagery = imported(path)
    assert area_km2(imagery.coverage) == pytest.approx(0.005, rel=0.02)
    assert whole(imagery)[3, 8:-8, 8:-8].all()
    assert np.array_equal(stored(imagery), values[:-1])


@pytest.mark.parametrize(("dtype", "bits"), [("uint8", 4), ("uint16", 12)])
def test_packed_bits_keep_their_values_and_are_not_black(db, tmp_path, dtype, bits):
    values = noise(1, dtype, 1, 2**bits, 600)
    imagery = imported(raster(tmp_path / "a.tif", values, nbits=bits))
    assert (np.array_equal(stored(imagery), values), whole(imagery)[0].mean() > 90) == (True, True)


def test_radar_in_linear_power_is_not_black(db, tmp_path):
    power = np.random.default_rng(0).lognormal(-3, 1.5, (1, 64, 64)).astype("float32")
    assert np.median(whole(imported(raster(tmp_path / "a.tif", power)))[0, 4:-4, 4:-4]) > 60


def test_bands_are_chosen_until_work_begins(db, tmp_path, mapper):
    values = noise(5, "uint16", 100, 200)
    values[4, :300] += 900
    imagery = imported(raster(tmp_path / "a.tif", values), bands=[1])
    project, before = imagery.project, tiles.map_config(imagery.project)["tiles"]
    with pytest.raises(HubError, match="numbered from 1 to 5"):
        choose_bands(project, [6, 1, 2])
    choose_bands(project, [5, 2, 1])
    red = whole(imagery)[0]
    assert (red[16, 32] > 200, red[48, 32] < 50, tiles.map_config(project)["tiles"] != before) == (True,) * 3
    make_tasks(project)
    map_task(project.tasks.first(), mapper)
    with pytest.raises(Conflict, match="no longer"):
        choose_bands(project, [1])


def test_a_cog_beside_qgis_statistics_is_not_encoded_again(db, town, tmp_path):
    (cog := tmp_path / "a.tif").write_bytes((town / "image.tif").read_bytes())
    (tmp_path / "a.tif.aux.xml").write_text("<PAMDataset><PAMRasterBand band='1'/></PAMDataset>")
    assert stored_path(imported(cog).rasters.get().file).read_bytes() == cog.read_bytes()
