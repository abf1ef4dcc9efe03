"""GeoJSON, as one document or a sequence of them.

GDAL would fetch a "crs" link, pass over a malformed feature without a word, and make up ids.
"""

import contextlib
import json
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
import orjson
import shapely
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hub.errors import HubError
from hub.geo.formats.layer import Layer, Tally, other_format, tidy, unreadable
from hub.geo.matching import as_array
from hub.wording import number

KINDS = (
    "Point",
    "LineString",
    "Polygon",
    "MultiPoint",
    "MultiLineString",
    "MultiPolygon",
    "GeometryCollection",
)
# Between the documents of a sequence. Windows may end a text with the last.
GAP = re.compile(r"[\s\x1e\ufeff\x1a]*")


class Geometry(NamedTuple):
    """It stays text until all are made at once, since its lists of numbers take ten times the room."""

    text: str
    crs: Any


def read_geojson(text: str, name: str, tally: Tally) -> Iterator[Layer]:
    documents = list(_documents(text, name, tally))
    features = [feature for each in documents for feature in _features(each, name)]
    if lost := sum(not isinstance(each, dict) or each.get("type") != "Feature" for each in features):
        raise HubError(
            ngettext(
                'In %(file)s, %(count)s feature cannot be read. Each needs "type": "Feature".',
                'In %(file)s, %(count)s features cannot be read. Each needs "type": "Feature".',
                lost,
            )
            % {"file": name, "count": number(lost)}
        )
    given = (each.get("geometry") for each in features)
    texts = np.array([each.text if isinstance(each, Geometry) else None for each in given], object)
    shapes = shapely.from_geojson(texts, on_invalid="ignore")
    odd = shapely.is_missing(shapes) & texts.astype(bool)
    shapes[odd] = as_array([_leniently(each) for each in texts[odd]])
    mended = int(shapely.is_geometry(shapes[odd]).sum())
    remark = ngettext(
        "%(file)s: %(count)s shape repaired: a ring was left open, or its numbers were oddly written.",
        "%(file)s: %(count)s shapes repaired: a ring was left open, or their numbers were oddly written.",
        mended,
    ) % {"file": name, "count": number(mended)}
    own = (each.get("properties") for each in features)
    properties = [
        tidy([("id", feature.get("id")), *(row.items() if isinstance(row, dict) else ())])
        for feature, row in zip(features, own, strict=True)
    ]
    yield Layer("GeoJSON", shapes, properties, _system(documents[0]), remarks=[remark] * bool(mended))


def _documents(text: str, name: str, tally: Tally) -> Iterator[Any]:
    def noted(item: dict[str, Any]) -> Any:
        kind = item.get("type")
        if kind == "Feature":
            tally.add(shapes=1)
        elif kind in KINDS and isinstance(item.get("coordinates"), list):
            data = orjson.dumps({"type": kind, "coordinates": item["coordinates"]}).decode()
            tally.add(vertices=data.count("],") + 1)
            return Geometry(data, item.get("crs"))
        elif kind in KINDS and isinstance(item.get("geometries"), list):
            parts = [orjson.Fragment(each.text) for each in item["geometries"] if isinstance(each, Geometry)]
            return Geometry(orjson.dumps({"type": kind, "geometries": parts}).decode(), item.get("crs"))
        return item

    decoder, at = json.JSONDecoder(object_hook=noted, strict=False), 0
    while (gap := GAP.match(text, at)) and gap.end() < len(text):
        try:
            document, at = decoder.raw_decode(text, gap.end())
        except json.JSONDecodeError as error:
            sentence = _("%(file)s could not be read: it is cut short, or has a mistake in line %(line)s.")
            raise HubError(sentence % {"file": name, "line": error.lineno}) from error
        except (ValueError, TypeError, RecursionError) as error:
            raise unreadable(name) from error
        yield document


def _features(document: Any, name: str) -> list[Any]:
    if isinstance(document, Geometry):
        return [{"type": "Feature", "geometry": document}]
    if isinstance(document, list):
        return document
    if isinstance(document, dict) and document.get("type") == "Feature":
        return [document]
    # ArcGIS has a JSON of its own, also with features.
    if (
        isinstance(document, dict)
        and isinstance(document.get("features"), list)
        and "geometryType" not in document
    ):
        return document["features"]
    raise other_format(name)


def _leniently(text: str) -> shapely.Geometry | None:
    """This closes a ring that was left open, and takes corners in quotation marks or with a time."""
    with contextlib.suppress(ValueError, TypeError, LookupError, shapely.errors.ShapelyError):
        given = orjson.loads(text)
        return shapely.geometry.shape({**given, "coordinates": _flat(given["coordinates"])})
    return None


def _flat(items: list[Any]) -> list[Any]:
    return (
        [_flat(each) for each in items] if isinstance(items[0], list) else [float(each) for each in items[:2]]
    )


def _system(document: Any) -> str | None:
    """A link is never followed."""
    with contextlib.suppress(TypeError, LookupError, AttributeError):
        stated = (document.crs if isinstance(document, Geometry) else document["crs"])["properties"]
        return str(stated.get("name") or f"EPSG:{stated['code']}")
    return None
