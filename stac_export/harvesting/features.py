"""A stranger's GeoJSON. Values keep their JSON types, which GDAL would merge column by column."""

import json
import math
import re
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from hub.errors import HubError
from hub.geo.matching import as_array
from hub.geo.plane import MAX_LATITUDE
from hub.geo.polygons import repaired
from hub.geo.systems import in_lonlat
from hub.stac import Asset
from labeling.tasks.incoming import Row
from stac_export.harvesting.documents import Document
from stac_export.harvesting.reader import Reader

GEOJSON_BYTES = 500_000_000
MALFORMED = (ValueError, TypeError, KeyError, AttributeError, IndexError, RecursionError, OverflowError)
# What a database cannot store.
UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def read_rows(reader: Reader, origin: Document, asset: Asset) -> list[Row]:
    path = reader.file(origin, asset, GEOJSON_BYTES)
    try:
        return _rows(path)
    except (*MALFORMED, shapely.errors.ShapelyError, RuntimeError) as error:
        raise HubError(f"{path.name} of {origin.id} is not readable GeoJSON.") from error
    finally:
        path.unlink()


def area_of(geometry: dict[str, Any] | None, owner: str) -> shapely.Geometry:
    """A GeoJSON geometry that must be some ground."""
    try:
        shape = _shape(geometry)
    except (*MALFORMED, shapely.errors.ShapelyError):
        shape = None
    if not _is_on_the_map(shape) or (area := repaired(shape)).is_empty:
        raise HubError(f"{owner} does not say what ground it covers, as a polygon in longitude and latitude.")
    return area


def _rows(path: Path) -> list[Row]:
    content = json.loads(path.read_bytes())
    features = [content] if content["type"] == "Feature" else content["features"]
    shapes = as_array([_shape(each["geometry"]) for each in features])
    # Only a code is taken from the file: PROJ would open any file that a definition names.
    code = re.search(r"EPSG:+(\d+)", json.dumps(content.get("crs")))
    shapes = in_lonlat(shapes, code and f"EPSG:{code[1]}", path.name)
    if not _is_on_the_map(shapes):
        raise ValueError("coordinates")
    return [
        (shape, _scalars(each.get("properties") or {})) for shape, each in zip(shapes, features, strict=True)
    ]


def _shape(geometry: dict[str, Any] | None) -> shapely.Geometry | None:
    return None if geometry is None else shapely.force_2d(shapely.geometry.shape(geometry))


def _is_on_the_map(shapes: Any) -> bool:
    return bool(np.all(np.abs(shapely.get_coordinates(shapes)) <= (360, MAX_LATITUDE + 1e-6)))


def _scalars(properties: dict[str, Any]) -> dict[str, Any]:
    return {
        name: UNSTORABLE.sub("", value) if isinstance(value, str) else value
        for name, value in properties.items()
        if isinstance(value, str | int) or (isinstance(value, float) and math.isfinite(value))
    }
