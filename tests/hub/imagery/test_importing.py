import datetime
import io

import numpy as np
import pytest
import rasterio
import shapely
from PIL import Image
from pyproj import Transformer
from rio_cogeo import cog_validate

from hub.errors import HubError
from hub.geo.plane import area_km2, to_plane
from hub.imagery import tiles
from hub.imagery.layer import layer_of
from hub.projects.models import Project
from hub.storage.files import stored_path
from tests.hub.imagery.rasters import GRID, UTM, imported, noise, raster, whole
from tests.play import new_project, task_at


def test_a_plain_tiff_becomes_a_cog_with_the_same_values(db, tmp_path):
    values = noise(side=1100)
    imagery = imported(raster(tmp_path / "plain.tif", values), licence="cc by 4.0")
    stored = stored_path(imagery.rasters.get().file)
    assert cog_validate(stored, strict=True)[0]
    with rasterio.open(stored) as file:
        assert np.array_equal(file.read(), values)
    assert imagery.metres_per_pixel == pytest.approx(0.5, abs=0.01)
    assert area_km2(imagery.coverage) == pytest.approx(0.55**2, rel=0.002)
    assert (imagery.licence, imagery.date_is_assumed) == ("CC-BY-4.0", True)


def test_a_cog_is_not_encoded_again(db, town):
    imagery = imported(town / "image.tif", date=datetime.date(2020, 1, 2))
    assert stored_path(imagery.rasters.get().file).read_bytes() == (town / "image.tif").read_bytes()
    assert (imagery.date.year, imagery.date_is_assumed) == (2020, False)


@pytest.mark.parametrize("side", [40, 200, 777])
@pytest.mark.parametrize("turn", [0, 25])
def test_pixels_are_where_their_coordinates_say_at_any_scale(db, tmp_path, side, turn):
    values = np.full((3, 600, 600), 20, np.uint8)
    values[:, 290:310, 190:210] = 250
    grid = GRID * rasterio.Affine.rotation(turn)
    imagery = imported(raster(tmp_path / "spot.tif", values, transform=grid))
    x, y = Transformer.from_crs(UTM, 3857, always_xy=True).transform(*(grid * (200, 300)))
    picture = layer_of(imagery.project).render((x - 41.3, y - 58.7, x + 58.7, y + 41.3), side, side)
    weight = np.maximum(picture[0].astype(float) - 20, 0)
    centre = [(weight * (axis + 0.5)).sum() / weight.sum() * 100 / side for axis in np.indices(weight.shape)]
    assert centre == pytest.approx([41.3, 41.3], abs=0.2)


@pytest.mark.parametrize(("count", "dtype"), [(1, "uint16"), (3, "uint16"), (8, "int16"), (1, "float32")])
def test_deep_pixels_are_neither_black_nor_white(db, tmp_path, count, dtype):
    picture = whole(imported(raster(tmp_path / "deep.tif", noise(count, dtype, 300, 900))))
    assert 110 < picture[:3, 8:-8, 8:-8].mean() < 145


@pytest.mark.parametrize(("dtype", "gap", "nodata"), [("uint8", 0, 0), ("float32", np.nan, None)])
def test_ground_with_no_imagery_is_transparent_and_gets_no_task(db, tmp_path, dtype, gap, nodata):
    values = noise(dtype=dtype)
    values[:, :, 300:] = gap
    project = new_project("half", raster(tmp_path / "half.tif", values, nodata=nodata))
    assert project.area_km2 == pytest.approx(0.045, rel=0.01)
    assert area_km2(shapely.union_all([task.geometry for task in project.tasks.all()])) == pytest.approx(
        0.045, rel=0.02
    )
    west, south, east, north = to_plane(project.area).bounds
    alpha = layer_of(project).render((west, south, 2 * east - west, north), 64, 64)[3]
    assert alpha[8:-8, 4:28].all()
    assert not alpha[:, 34:].any()


def test_a_folder_of_far_apart_scenes_is_one_layer(db, tmp_path):
    raster(tmp_path / "a.tif", noise())
    raster(tmp_path / "B.TIF", noise(), transform=rasterio.Affine.translation(90_000, 0) * GRID)
    (tmp_path / "notes.txt").write_text("not imagery")
    (tmp_path / "._a.tif").write_text("left by macOS")
    imagery = imported(tmp_path)
    assert area_km2(imagery.coverage) == pytest.approx(0.18, rel=0.005)
    one = imported(
        tmp_path / "a.tif", tmp_path / "B.TIF", area=imagery.coverage.geoms[0].centroid.buffer(1e-4)
    )
    assert (one.rasters.count(), "Left out 1 scene outside the area" in one.report) == (1, True)


def vrt(path, town):
    source = f"<SimpleSource><SourceFilename>{town}/image.tif</SourceFilename></SimpleSource>"
    grid = f"<SRS>{UTM}</SRS><GeoTransform>354000,0.5,0,3057400,0,-0.5</GeoTransform>"
    band = f'<VRTRasterBand dataType="Byte" band="1">{source}</VRTRasterBand>'
    path.write_text(f'<VRTDataset rasterXSize="99" rasterYSize="99">{grid}{band}</VRTDataset>')


BAD = {
    "is empty": lambda path, town: path.touch(),
    "no file at": lambda path, town: None,
    "cut short": lambda path, town: path.write_bytes((town / "image.tif").read_bytes()[:-60_000]),
    "could not be read": lambda path, town: path.write_text("a letter"),
    "not a GeoTIFF": vrt,
    "no coordinate system": lambda path, town: raster(path, noise(), crs=None),
    "marked as no data": lambda path, town: raster(path, noise() * 0, nodata=0),
    "too coarse": lambda path, town: raster(path, noise(), transform=GRID * rasterio.Affine.scale(20)),
}


@pytest.mark.parametrize("cause", BAD)
def test_bad_imagery_names_its_fault_and_leaves_nothing(db, tmp_path, town, settings, cause):
    BAD[cause](tmp_path / "scene.tif", town)
    with pytest.raises(HubError, match=cause) as refusal:
        imported(tmp_path / "scene.tif")
    assert "scene.tif" in str(refusal.value)
    assert not Project.objects.exists()
    assert not [path for path in settings.MEDIA_ROOT.rglob("*") if path.is_file()]


def test_unlike_files_cannot_share_a_layer(db, tmp_path):
    with pytest.raises(HubError, match=r"a\.tif has 3 bands of uint8 and b\.tif has 1"):
        imported(raster(tmp_path / "a.tif", noise()), raster(tmp_path / "b.tif", noise(1)))


def test_tiles_show_the_imagery_and_are_cached(project, mapper, api, town, monkeypatch):
    task, template = task_at(project, 0, 0), tiles.map_config(project)["tiles"]
    first = api(mapper).get(template.format(z=task.zoom, x=task.x, y=task.y))
    with rasterio.open(town / "image.tif") as file:
        expected = file.read(
            window=((0, 384), (0, 384)), out_shape=(3, 256, 256), resampling=rasterio.enums.Resampling.average
        )
    shown = np.asarray(Image.open(io.BytesIO(first.content)).convert("RGB")).transpose(2, 0, 1)
    assert np.abs(shown.astype(int) - expected).mean() < 5

    outside = api(mapper).get(template.format(z=task.zoom, x=5, y=5))
    assert Image.open(io.BytesIO(outside.content)).getextrema()[3] == (0, 0)
    assert api(mapper).get(template.format(z=2, x=4, y=0)).status_code == 404
    monkeypatch.delattr(tiles, "open_layer")
    assert api(mapper).get(template.format(z=task.zoom, x=task.x, y=task.y)).content == first.content


def test_longitudes_that_run_past_180_show_on_both_sides(db, tmp_path):
    grid = rasterio.Affine(1e-5, 0, 179.997, 0, -1e-5, -16.8)
    layer = layer_of(imported(raster(tmp_path / "fiji.tif", noise(), "EPSG:4326", grid)).project)
    for lon in (179.999, -179.999):
        assert layer.render(to_plane(shapely.Point(lon, -16.803)).buffer(20).bounds, 16, 16)[3].all()


def test_black_padding_does_not_hide_the_scene_under_it(db, tmp_path):
    padded, under = np.full((3, 600, 600), 200, "uint8"), np.full((3, 600, 600), 100, "uint8")
    padded[:, :, 300:] = 2
    picture = whole(imported(raster(tmp_path / "a.tif", padded), raster(tmp_path / "b.tif", under)))
    assert (picture[0, 32, 16], picture[0, 32, 48]) == (200, 100)
