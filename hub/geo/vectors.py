"""Reading the vector files that people bring."""

import contextlib
import json
import warnings
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from hub.errors import HubError
from hub.files import require_file
from hub.geo.lines import as_line, line_parts
from hub.geo.matching import as_array
from hub.geo.plane import MAX_LATITUDE
from hub.geo.polygons import joined, polygon_parts, repaired
from hub.wording import counted

# Formats that hold their own data. Others, such as VRT, can point at any file on the hub's disk.
DRIVERS = {"GeoJSON", "GeoJSONSeq", "KML", "LIBKML", "GPKG", "ESRI Shapefile", "FlatGeobuf"}
FORMATS = "GeoJSON, KML, GeoPackage or a zipped Shapefile"


@dataclass
class Shapes:
    """A file's valid polygons or lines in longitude and latitude, and what had to be done to get them."""

    name: str
    shapes: list[shapely.Geometry] = field(default_factory=list)
    properties: list[dict[str, Any]] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)


def read_polygons(path: Path) -> Shapes:
    found = Shapes(path.name)
    for shape, properties in read_features(path):
        polygon = repaired(shape)
        if polygon.is_empty:
            found.notes["skipped: not a polygon"] += 1
            continue
        if not all(part.is_valid for part in polygon_parts(shape)):
            found.notes["repaired: the outline crossed itself"] += 1
        found.shapes.append(polygon)
        found.properties.append(properties)
    if found.notes and not found.shapes:
        raise HubError(
            f"{path.name} holds no polygons, only points, lines, or shapes without readable coordinates."
        )
    return found


def read_lines(path: Path) -> Shapes:
    found = Shapes(path.name)
    for shape, properties in read_features(path):
        if parts := line_parts(shape):
            found.shapes.append(as_line(parts))
            found.properties.append(properties)
        else:
            found.notes["skipped: not a line"] += 1
    return found


def read_area(path: Path) -> tuple[shapely.Geometry, list[str]]:
    """All of a file's polygons as one area, with notes on any repairs."""
    found = read_polygons(path)
    if not found.shapes:
        raise HubError(f"{path.name} holds no polygons.")
    return joined(found.shapes), [f"{path.name}: {note}" for note in listed(found.notes)]


def listed(notes: Counter[str]) -> list[str]:
    return [f"{counted(count, 'shape')} {what}." for what, count in notes.items() if count]


def require_overlap(shapes: list[shapely.Geometry], target: shapely.Geometry, name: str, where: str) -> None:
    """Refuse shapes that all miss their target, naming the likely reason."""
    shapely.prepare(target)
    if shapely.intersects(target, as_array(shapes)).any():
        return
    if shapely.intersects(target, shapely.transform(as_array(shapes), lambda xy: xy[:, ::-1])).any():
        raise HubError(_swapped(name))
    here, there = shapes[0].centroid, target.representative_point()
    raise HubError(
        f"{name} does not overlap {where}: it is near latitude {here.y:.4f}, longitude {here.x:.4f}, "
        f"and {where} near {there.y:.4f}, {there.x:.4f}."
    )


def _swapped(name: str) -> str:
    return f"In {name}, latitude and longitude look swapped. Longitude must come first."


def read_features(path: Path) -> list[tuple[shapely.Geometry | None, dict[str, Any]]]:
    import pyogrio
    from pyogrio.errors import DataLayerError, DataSourceError

    require_file(path)
    # A file can name a URL, as a GeoJSON "crs" link does. A proxy that cannot exist stops any request.
    pyogrio.set_gdal_config_options({"GDAL_HTTP_PROXY": "none://", "GDAL_HTTPS_PROXY": "none://"})
    source = path.resolve()
    features: list[tuple[shapely.Geometry | None, dict[str, Any]]] = []
    try:
        with warnings.catch_warnings(action="ignore"):
            for layer in [name for name, kind in pyogrio.list_layers(source) if kind]:
                driver = pyogrio.read_info(source, layer)["driver"]
                if driver not in DRIVERS:
                    raise HubError(f"{path.name} is in a format that is not read here. Save it as {FORMATS}.")
                meta, _, wkb, columns = pyogrio.raw.read(
                    source, layer, force_2d=True, datetime_as_string=True
                )
                if driver == "GeoJSON":
                    _require_every_feature(path, len(wkb))
                shapes = in_lonlat(shapely.from_wkb(wkb, on_invalid="fix"), meta["crs"], path.name)
                values = [column.tolist() for column in columns]
                features.extend(
                    (shape, _properties(meta["fields"], row))
                    for shape, *row in zip(shapes, *values, strict=True)
                )
    except (DataSourceError, DataLayerError) as error:
        raise HubError(
            f"{path.name} could not be read: it is damaged, cut short, or not {FORMATS} in UTF-8."
        ) from error
    return features


def _require_every_feature(path: Path, read: int) -> None:
    """GDAL passes over a malformed feature without a word, and a lost roof would be taught as background."""
    with contextlib.suppress(ValueError, AttributeError, TypeError, RecursionError):
        if (lost := len(json.loads(path.read_bytes()).get("features", ())) - read) > 0:
            raise HubError(
                f'In {path.name}, {counted(lost, "feature")} cannot be read. Each needs "type": "Feature".'
            )


def _properties(names: list[str], row: list[Any]) -> dict[str, Any]:
    # GDAL gives NaN for a missing number, and NaN is unequal to itself.
    pairs = zip(names, row, strict=True)
    return {str(k): v for k, v in pairs if isinstance(v, str | int | float) and v == v and v != ""}


def in_lonlat(shapes: np.ndarray, crs: str | None, name: str) -> np.ndarray:
    if crs and crs != "EPSG:4326":
        from pyproj import Transformer

        transform = Transformer.from_crs(crs, 4326, always_xy=True).transform
        shapes = shapely.transform(shapes, transform, interleaved=False)
    lon, lat = np.abs(shapely.get_coordinates(shapes)).max(axis=0, initial=0)
    if lon <= MAX_LATITUDE < lat <= 180:
        raise HubError(_swapped(name))
    if not (lon <= 360 and lat <= 90):
        raise HubError(
            f"{name} is not in longitude and latitude, and does not say which system it uses. "
            "Save it again in WGS 84 (EPSG:4326)."
        )
    return shapes
