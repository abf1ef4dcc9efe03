import math

import numpy as np
import pytest
import rasterio
import shapely
from rasterio.features import geometry_mask
from rasterio.transform import from_origin
from rasterio.warp import transform, transform_geom

from hub.attachments.attaching import attach
from hub.attachments.columns import column_sources
from hub.errors import HubError
from hub.footprints.offset import set_offset
from hub.progress import silent
from tests.hub.attachments.files import beside, columns, raster_file, written
from tests.play import add_footprint, box_in, task_at


def local_grid(project, metres, side):
    """A projection of its own, and a grid in it with the middle house in its middle."""
    lon, lat = beside(project, 1)
    corner = metres * side / 2
    return f"+proj=aeqd +lon_0={lon} +lat_0={lat} +datum=WGS84", from_origin(-corner, corner, metres, metres)


def masks(project, crs, grid, side):
    shapes = [transform_geom("EPSG:4326", crs, each.geometry) for each in project.footprints.order_by("pk")]
    return [geometry_mask([each], (side, side), grid, invert=True) for each in shapes]


def test_each_band_is_averaged_over_footprints_that_come_and_move(street, tmp_path):
    crs, grid = local_grid(street, 1.5, 120)
    noise, east = np.random.default_rng(0).random((120, 120)), np.tile(np.arange(120) * 1.5, (120, 1))
    first, *_rest = masks(street, crs, grid, 120)
    noise[first] = -1
    file = raster_file(tmp_path / "Flood model.tif", [noise, east], crs, grid, nodata=-1)
    with rasterio.open(file, "r+") as raster:
        raster.descriptions, raster.scales = ("Depth", "East"), (10, 1)
    attach(street, "raster", file, silent)
    assert column_sources(street) == {"flood_model_depth": "raster", "flood_model_east": "raster"}

    add_footprint(street, shapely.Polygon(box_in(task_at(street, 1, 1), 5, 45, 20, 18).exterior.coords[:3]))
    found, inside = columns(street), masks(street, crs, grid, 120)
    assert "flood_model_depth" not in found[0]
    assert [each["flood_model_depth"] for each in found[1:]] == pytest.approx(
        [10 * noise[mask].mean() for mask in inside[1:]], rel=1e-4
    )
    set_offset(street, 6, 0)
    assert columns(street)[1]["flood_model_east"] - found[1]["flood_model_east"] == pytest.approx(6, abs=0.8)


def test_world_grids_palettes_and_refusals(street, tmp_path):
    lon, lat = beside(street, 0)
    degrees = np.tile(np.arange(360), (180, 1))
    for west in (0, -180, -360):
        world = raster_file(
            tmp_path / "rain.tif", [degrees], "EPSG:4326", from_origin(west, 90, 1, 1), dtype="int16"
        )
        attach(street, "raster", world, silent)
        assert columns(street) == [{"rain": math.floor(lon - west) % 360}] * 3

    crs, grid = local_grid(street, 1, 100)
    kinds = np.where(np.arange(100) % 4, 20, 60) * np.ones((100, 1))
    cover = raster_file(tmp_path / "cover.tif", [kinds], crs, grid, dtype="uint8")
    with rasterio.open(cover, "r+") as raster:
        raster.write_colormap(1, {20: (0, 99, 0), 60: (99, 0, 0)})
    attach(street, "raster", cover, silent)
    before = columns(street)
    assert before[1]["cover"] == "class 20"

    far = raster_file(tmp_path / "rain.tif", [degrees], "EPSG:4326", from_origin(lon + 1, lat, 0.01, 0.01))
    virtual = (
        f'<VRTDataset rasterXSize="1" rasterYSize="1"><SourceFilename>{cover}</SourceFilename></VRTDataset>'
    )
    for kind, file, cause in [
        ("raster", far, "Off the raster or on its nodata: 3"),
        ("raster", written(tmp_path / "link.tif", virtual), "could not be read"),
        ("elevation", raster_file(tmp_path / "two.tif", [kinds, kinds], crs, grid), "has 2 bands"),
    ]:
        with pytest.raises(HubError, match=cause):
            attach(street, kind, file, silent)
    assert columns(street) == before
    assert len(list((tmp_path / "files" / street.folder / "attachments").iterdir())) == 2


def test_heights_stand_on_a_hillside_among_trees(street, tmp_path):
    crs, grid = local_grid(street, 0.25, 600)
    x, y = np.meshgrid((np.arange(600) - 299.5) * 0.25, (299.5 - np.arange(600)) * 0.25)
    ground = 1500 + 0.2 * y
    trees = np.kron(np.random.default_rng(0).random((30, 30)) < 0.3, np.ones((20, 20))) * 12
    low, gabled, tall = masks(street, crs, grid, 600)
    surface = np.select(
        [low, gabled, tall], [1503, 1506 - np.abs(x) * math.tan(math.pi / 6), 1512], ground + trees
    )
    attach(street, "elevation", raster_file(tmp_path / "dsm.tif", [surface], crs, grid), silent)
    low, gabled, tall = columns(street)
    assert [each["elevation_height_m"] for each in (low, gabled, tall)] == pytest.approx(
        [3, 4.8, 12], abs=0.3
    )
    assert [each["elevation_slope_deg"] for each in (low, gabled, tall)] == pytest.approx([0, 30, 0], abs=1)
    assert gabled["elevation_roughness_m"] > 0.4 > 0.05 > low["elevation_roughness_m"]
    assert (low["elevation_m"], low["elevation_slope_around_deg"]) == pytest.approx((1503, 11.3), abs=0.5)

    # A terrain model in degrees, with pixels larger than a house, in feet.
    lon, lat = beside(street, 1)
    lats = lat + (19.5 - np.arange(40)) / 3600
    north = np.array(transform("EPSG:4326", crs, [lon] * 40, lats)[1])
    grid = from_origin(lon - 20 / 3600, lat + 20 / 3600, 1 / 3600, 1 / 3600)
    terrain = raster_file(tmp_path / "dtm.tif", [np.tile(900 + north / 0.3048, (40, 1)).T], "EPSG:4326", grid)
    with rasterio.open(terrain, "r+") as raster:
        raster.units = ("ft",)
    attach(street, "elevation", terrain, silent, name="terrain")
    found = columns(street)[1]
    measures = [found[f"terrain_{each}"] for each in ("m", "height_m", "slope_deg", "slope_around_deg")]
    assert measures == pytest.approx([274.3, 0, 45, 45], abs=0.2)
    assert found["terrain_relief_m"] > 100
