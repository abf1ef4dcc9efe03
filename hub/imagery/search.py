"""Finding imagery of an area in OpenAerialMap, or in any other STAC API."""

import datetime
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote, urljoin

import shapely
from django.conf import settings
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.fetching import Fetcher, origin_of
from hub.geo.geojson import geometry_json, parse_polygon
from hub.geo.polygons import EMPTY, joined, polygon_parts, repaired
from hub.imagery.items import LARGEST_DOCUMENT, Collections, Item, parsed, pictures_in
from hub.stac import Link, Part

PAGE = 100
MOST_SCENES, MOST_PAGES = 500, 20
MOST_CORNERS = 200
# OpenAerialMap's API holds elevation too.
ELEVATION = re.compile(r"\bdem\b", re.IGNORECASE)


@dataclass(frozen=True)
class Scene:
    title: str
    url: str
    """Of its STAC item. Importing that takes the licence, credit and date from it."""
    date: datetime.date | None
    licence: str
    credit: str
    metres: float | None
    footprint: shapely.Geometry
    share: float
    """Of the area."""


class PageLink(Link):
    method: str = "GET"
    body: dict[str, Any] = {}
    merge: bool = False


class Page(Part):
    features: list[Item]
    links: list[PageLink] = []


def search(
    area: shapely.Geometry,
    catalog: str = "",
    since: datetime.date | None = None,
    until: datetime.date | None = None,
    is_operators: bool = False,
) -> list[Scene]:
    """Newest first. `catalog` is the address of an API, or of one of its collections."""
    address = catalog.strip() or settings.IMAGERY_CATALOG
    root, _word, collection = address.rstrip("/").removesuffix("/search").partition("/collections/")
    query: dict[str, Any] = {"intersects": geometry_json(_outline(area)), "limit": PAGE}
    if collection:
        query["collections"] = [collection.partition("/")[0]]
    if since and until and since > until:
        raise HubError(_("The first date is after the last."))
    if since or until:
        query["datetime"] = (
            f"{f'{since}T00:00:00Z' if since else '..'}/{f'{until}T23:59:59Z' if until else '..'}"
        )
    scenes = {}
    with Fetcher(typed=address if is_operators or not catalog.strip() else "") as fetcher:
        collections = Collections(fetcher)
        for item, base in _items(fetcher, f"{root}/search", query):
            footprint = _footprint(item)
            share = (footprint & area).area / area.area
            if share and pictures_in(item.assets) and not ELEVATION.search(item.collection):
                path = f"{root}/collections/{quote(item.collection, '')}/items/{quote(item.id, '')}"
                url, facts = item.link("self", base) or path, item.properties
                terms = collections.terms_of(item, base)
                scenes[url] = Scene(
                    facts.title or item.id, url, facts.day, *terms, facts.gsd, footprint, share
                )
            if len(scenes) == MOST_SCENES:
                break
    return sorted(
        scenes.values(), key=lambda each: (each.date or datetime.date.min, each.share), reverse=True
    )


def _items(fetcher: Fetcher, url: str, query: dict[str, Any] | None) -> Iterator[tuple[Item, str]]:
    for _page in range(MOST_PAGES):
        body, base = fetcher.read(url, LARGEST_DOCUMENT, json=query)
        page = parsed(Page, body, origin_of(url))
        yield from ((item, base) for item in page.features)
        onward = next((link for link in page.links if link.rel == "next"), None)
        if onward is None or not page.features:
            return
        url, earlier = urljoin(base, onward.href), query or {}
        query = (earlier if onward.merge else {}) | onward.body if onward.method.upper() == "POST" else None


def _outline(area: shapely.Geometry) -> shapely.Geometry:
    """Something that covers the area and is short to send."""
    if shapely.get_num_coordinates(area) > MOST_CORNERS:
        area = joined([part.envelope for part in polygon_parts(area)])
    return shapely.orient_polygons(
        area.envelope if shapely.get_num_coordinates(area) > MOST_CORNERS else area
    )


def _footprint(item: Item) -> shapely.Geometry:
    try:
        return repaired(parse_polygon(json.dumps(item.geometry)))
    except HubError:
        return EMPTY
