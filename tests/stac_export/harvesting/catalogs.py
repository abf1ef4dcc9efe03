"""Catalogs to import from, and ways to spoil them."""

import contextlib
import datetime
import hashlib
import json

import pystac
import rasterio
import shapely
from rasterio.windows import Window

from hub.geo.geojson import geometry_json
from hub.imagery.coverage import coverage
from hub.progress import silent
from stac_export.harvesting.as_project import import_as_project
from stac_export.harvesting.sources import add_source
from stac_export.static_catalog import export_catalog
from tests.play import geojson_file

MOMENT = datetime.datetime(2020, 5, 1, tzinfo=datetime.UTC)
SPLITS = ["train", "validate", "test"]


def copy_of(release, folder, slug="copy"):
    """A new project from the release, by way of a static catalog."""
    export_catalog(release, folder / release.name)
    dataset = add_source(str(folder / release.name), by_operator=True).datasets.get()
    import_as_project(dataset, slug, silent)
    return dataset.harvests.get().project


@contextlib.contextmanager
def editing(path):
    document = json.loads(path.read_text("utf-8"))
    yield document
    path.write_text(json.dumps(document), "utf-8")


def write_mlhub(folder, town, roofs):
    """As MLHub laid datasets out, by pystac and with no field of ours: three strips of the town."""
    catalog = pystac.Catalog("roofs", "Roofs")
    source, labels = (_collection(catalog, kind) for kind in ("source", "labels"))
    folder.mkdir()
    with rasterio.open(town / "image.tif") as scene:
        for index, split in enumerate(SPLITS):
            window = Window(index * (scene.width // 3), 0, scene.width // 3, scene.height // 2)
            grid = {
                "width": window.width,
                "height": window.height,
                "transform": scene.window_transform(window),
            }
            profile = {"count": scene.count, "dtype": "uint8", "crs": scene.crs, **grid}
            with rasterio.open(folder / f"{index}.tif", "w", "GTiff", **profile) as chip:
                chip.write(scene.read(window=window))
            with rasterio.open(folder / f"{index}.tif") as chip:
                ground = coverage(chip, "chip", False)
            inside = [roof for roof in roofs if ground.contains(roof)]
            geojson_file(folder / f"{index}.geojson", inside, [{"building": "yes"}] * len(inside))
            image = _item(source, index, ground, {}, "rgb", folder / f"{index}.tif", pystac.MediaType.GEOTIFF)
            fields = {"label:type": "vector", "label:properties": ["building"], "ml-aoi:split": split}
            item = _item(
                labels, index, ground, fields, "labels", folder / f"{index}.geojson", "application/json"
            )
            item.add_link(pystac.Link("source", image))
    catalog.normalize_hrefs(str(folder))
    catalog.make_all_asset_hrefs_relative()
    catalog.save(pystac.CatalogType.SELF_CONTAINED)
    return folder


def _collection(catalog, kind):
    extent = pystac.Extent(
        pystac.SpatialExtent([[-180, -90, 180, 90]]), pystac.TemporalExtent([[MOMENT, None]])
    )
    terms = {"license": "CC-BY-SA-4.0", "providers": [pystac.Provider(f"Survey of {kind}")]}
    collection = pystac.Collection(f"ref_roofs_{kind}", "Roofs.", extent, f"Roofs {kind.title()}", **terms)
    catalog.add_child(collection)
    return collection


def _item(collection, index, ground, fields, key, path, media_type):
    bounds = shapely.bounds(ground).tolist()
    item = pystac.Item(f"{collection.id}_{index}", geometry_json(ground), bounds, MOMENT, fields)
    item.add_asset(key, pystac.Asset(str(path), media_type=media_type))
    collection.add_item(item)
    return item


def resealed(document, key, content):
    """Replace an asset's file, as its publisher could."""
    with editing(document) as described:
        asset = described["assets"][key]
        (document.parent / asset["href"]).write_bytes(content)
        asset |= {"file:size": len(content), "file:checksum": f"1220{hashlib.sha256(content).hexdigest()}"}
