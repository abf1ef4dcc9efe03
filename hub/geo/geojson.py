"""GeoJSON in and out."""

import itertools
import json
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.files import replacing
from hub.geo.plane import MAX_LATITUDE

Feature = tuple[int | None, shapely.Geometry | None, Mapping[str, object]]


def geometry_json(shape: shapely.Geometry) -> dict[str, Any]:
    return json.loads(shapely.to_geojson(shape))


def parse_polygon(text: str) -> shapely.Geometry:
    """A polygon or multipolygon from a GeoJSON geometry. It may still cross itself."""
    shape = parse_geometry(text)
    if not isinstance(shape, shapely.Polygon | shapely.MultiPolygon) or shape.is_empty:
        raise HubError(_("This must be a polygon with at least three corners."))
    return shape


def parse_geometry(text: str) -> shapely.Geometry:
    try:
        shape = shapely.force_2d(shapely.from_geojson(text))
    # GEOS's complaint may quote half of a character.
    except (shapely.errors.ShapelyError, UnicodeError) as error:
        raise HubError(_("This is not a GeoJSON geometry with closed rings.")) from error
    if not np.all(np.abs(shapely.get_coordinates(shape)) <= (360, MAX_LATITUDE)):
        raise HubError(_("Coordinates must be longitude and latitude, in that order."))
    return shape


def collection_text(features: Iterable[Feature]) -> Iterator[str]:
    """A FeatureCollection in pieces, so that one of any size can be written."""
    yield '{"type":"FeatureCollection","features":[\n'
    rest, separator = iter(features), ""
    while batch := list(itertools.islice(rest, 1000)):
        geometries = shapely.to_geojson(
            shapely.orient_polygons([shape for _key, shape, _properties in batch])
        )
        yield separator + ",\n".join(
            '{"type":"Feature",'
            + ("" if key is None else f'"id":{key},')
            + f'"geometry":{geometry or "null"},"properties":{json.dumps(properties, ensure_ascii=False)}}}'
            for (key, _shape, properties), geometry in zip(batch, geometries, strict=True)
        )
        separator = ",\n"
    yield "\n]}\n"


def write_collection(path: Path, features: Iterable[Feature]) -> int:
    """Write a GeoJSON file, whole or not at all, and count its features."""
    if path.suffix.lower() not in ("", ".geojson", ".json"):
        raise HubError(f"This writes GeoJSON, so name the file {path.stem}.geojson.")
    counter = itertools.count()
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(collection_text(feature for feature, _number in zip(features, counter, strict=False)))
    return next(counter)


def written_features(path: Path) -> Iterator[dict[str, Any]]:
    """The features of a file from `write_collection`, which has one on each line."""
    with path.open(encoding="utf-8", newline="\n") as file:
        yield from (json.loads(line.rstrip(",\n")) for line in file if line.startswith('{"type":"Feature",'))


def inline_collection(shapes: Iterable[tuple[str, shapely.Geometry]]) -> dict[str, Any]:
    """A few shapes, each with its kind, for a map that is given them in its page."""
    features = [
        {"type": "Feature", "geometry": geometry_json(shape), "properties": {"kind": kind}}
        for kind, shape in shapes
    ]
    return {"type": "FeatureCollection", "features": features}
