"""Reading the vector files that people bring."""

import contextlib
import json
import warnings
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop, ngettext

from hub.errors import HubError
from hub.files import require_file
from hub.geo.lines import as_line, line_parts
from hub.geo.matching import as_array
from hub.geo.plane import MAX_LATITUDE
from hub.geo.polygons import joined, polygon_parts, repaired
from hub.wording import counted, number

# Formats that hold their own data. Others, such as VRT, can point at any file on the hub's disk.
DRIVERS = {"GeoJSON", "GeoJSONSeq", "KML", "LIBKML", "GPKG", "ESRI Shapefile", "FlatGeobuf"}
FORMATS = "GeoJSON, KML, GeoPackage or a zipped Shapefile"
NOT_A_POLYGON, REPAIRED = "skipped: not a polygon", "repaired: the outline crossed itself"
# What `require_overlap` may be told to call shapes and targets, apart from a file's name.
PLACES = (
    gettext_noop("The area"),
    gettext_noop("The test area"),
    gettext_noop("The priority area"),
    gettext_noop("The file of points"),
    gettext_noop("the imagery"),
    gettext_noop("the area's imagery"),
    gettext_noop("the project"),
    gettext_noop("the project's area"),
)


@dataclass
class Shapes:
    """A file's valid polygons or lines in longitude and latitude, and what had to be done to get them."""

    name: str
    shapes: list[shapely.Geometry] = field(default_factory=list)
    properties: list[dict[str, Any]] = field(default_factory=list)
    notes: Counter[str] = field(default_factory=Counter)
    remarks: list[str] = field(default_factory=list)


def read_polygons(path: Path) -> Shapes:
    found = Shapes(path.name)
    for shape, properties in read_features(path):
        polygon = repaired(shape)
        if polygon.is_empty:
            found.notes[NOT_A_POLYGON] += 1
            continue
        if not all(part.is_valid for part in polygon_parts(shape)):
            found.notes[REPAIRED] += 1
        found.shapes.append(polygon)
        found.properties.append(properties)
    if found.notes and not found.shapes:
        raise HubError(
            _("%(file)s holds no polygons, only points, lines, or shapes without readable coordinates.")
            % {"file": path.name}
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
        raise HubError(_("%(file)s holds no polygons.") % {"file": path.name})
    return joined(found.shapes), repairs(path.name, found.notes)


def repairs(file: str, notes: Counter[str]) -> list[str]:
    """What `read_polygons` noted, in the reader's language."""
    sentences = {
        NOT_A_POLYGON: ngettext(
            "%(file)s: %(count)s shape skipped: not a polygon.",
            "%(file)s: %(count)s shapes skipped: not a polygon.",
            notes[NOT_A_POLYGON],
        ),
        REPAIRED: ngettext(
            "%(file)s: %(count)s shape repaired: the outline crossed itself.",
            "%(file)s: %(count)s shapes repaired: the outline crossed itself.",
            notes[REPAIRED],
        ),
    }
    return [sentences[what] % {"file": file, "count": number(n)} for what, n in notes.items()]


def listed(notes: Counter[str]) -> list[str]:
    """In English only, for the reports that jobs store."""
    return [f"{counted(count, 'shape')} {what}." for what, count in notes.items() if count]


def require_overlap(shapes: list[shapely.Geometry], target: shapely.Geometry, name: str, where: str) -> None:
    """Refuse shapes that all miss their target, naming the likely reason."""
    shapely.prepare(target)
    if shapely.intersects(target, as_array(shapes)).any():
        return
    name, where = (_(each) if each in PLACES else each for each in (name, where))
    if shapely.intersects(target, shapely.transform(as_array(shapes), lambda xy: xy[:, ::-1])).any():
        raise HubError(_swapped(name))
    here, there = shapes[0].centroid, target.representative_point()
    raise HubError(
        _(
            "%(name)s does not overlap %(where)s: it is near latitude %(latitude)s, longitude %(longitude)s, "
            "and %(where)s near %(there)s."
        )
        # Coordinates keep their decimal points in every language, since a comma parts them.
        % {
            "name": name,
            "where": where,
            "latitude": f"{here.y:.4f}",
            "longitude": f"{here.x:.4f}",
            "there": f"{there.y:.4f}, {there.x:.4f}",
        }
    )


def _swapped(name: str) -> str:
    return _("In %(name)s, latitude and longitude look swapped. Longitude must come first.") % {"name": name}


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
                info = pyogrio.read_info(source, layer)
                driver = info["driver"]
                if driver not in DRIVERS:
                    raise HubError(
                        _(
                            "%(file)s is in a format that is not read here. "
                            "Save it as GeoJSON, KML, GeoPackage or a zipped Shapefile."
                        )
                        % {"file": path.name}
                    )
                meta, ids, wkb, columns = pyogrio.raw.read(
                    source, layer, force_2d=True, datetime_as_string=True, return_fids=True
                )
                own = {info["fid_column"]: ids.tolist()} if driver == "GPKG" else {}
                if driver == "GeoJSON":
                    own = _geojson_ids(path, len(wkb))
                shapes = in_lonlat(shapely.from_wkb(wkb, on_invalid="fix"), meta["crs"], path.name)
                values = own | {
                    name: each.tolist() for name, each in zip(meta["fields"], columns, strict=True)
                }
                features.extend(
                    (shape, _properties(values, row))
                    for shape, *row in zip(shapes, *values.values(), strict=True)
                )
    except (DataSourceError, DataLayerError) as error:
        raise HubError(
            _(
                "%(file)s could not be read: it is damaged, cut short, "
                "or not GeoJSON, KML, GeoPackage or a zipped Shapefile in UTF-8."
            )
            % {"file": path.name}
        ) from error
    return features


def _geojson_ids(path: Path, read: int) -> dict[str, list[Any]]:
    """The features' own ids, which GDAL cannot tell from those that it makes up.

    It also passes over a malformed feature without a word, and a lost roof would be taught as background.
    """
    with contextlib.suppress(ValueError, AttributeError, TypeError, RecursionError):
        features = json.loads(path.read_bytes()).get("features", ())
        if (lost := len(features) - read) > 0:
            raise HubError(
                ngettext(
                    'In %(file)s, %(count)s feature cannot be read. Each needs "type": "Feature".',
                    'In %(file)s, %(count)s features cannot be read. Each needs "type": "Feature".',
                    lost,
                )
                % {"file": path.name, "count": number(lost)}
            )
        if not lost:
            return {"id": [each.get("id") for each in features]}
    return {}


def _properties(names: Iterable[str], row: list[Any]) -> dict[str, Any]:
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
            _(
                "%(file)s is not in longitude and latitude, and does not say which system it uses. "
                "Save it again in WGS 84 (EPSG:4326)."
            )
            % {"file": name}
        )
    return shapes
