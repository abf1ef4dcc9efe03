"""Fetching the imagery that a dataset's labels were drawn on."""

import datetime
from dataclasses import dataclass, field
from pathlib import Path

import shapely

from hub import licences
from hub.errors import HubError
from hub.imagery.items import pictures_in
from hub.imagery.models import LONGEST_CREDIT, Imagery
from hub.progress import Progress
from hub.stac import Asset
from stac_export.harvesting.documents import Document
from stac_export.harvesting.features import area_of
from stac_export.harvesting.holdings import Holding
from stac_export.harvesting.opening import Opened
from stac_export.harvesting.rasters import require_chip

KINDS: dict[str, tuple[str, str]] = {
    Imagery.Role.CURRENT: ("source", "source"),
    Imagery.Role.BEFORE: ("before", "related"),
}


@dataclass
class Fetched:
    paths: list[Path] = field(default_factory=list)
    grounds: list[shapely.Geometry] = field(default_factory=list)
    licence: str = ""
    credit: str = ""
    date: datetime.date | None = None


def fetch_layer(source: Opened, holding: Holding, role: str, progress: Progress) -> Fetched:
    """Empty if the dataset has no such imagery."""
    kind, relation = KINDS[role]
    collections, fetched, seen = source.collections(kind), Fetched(), set()
    if not collections:
        return fetched
    terms, dates = set(), set()
    credits = dict.fromkeys(credit for each in collections for credit in each.credits)
    for done, chip in enumerate(holding.chips):
        progress(done / len(holding.chips), f"Fetching imagery: {done:,} of {len(holding.chips):,}")
        links = chip.item.linked(relation)
        if not links:
            raise HubError(f"{chip.item.id} has no link to its imagery.")
        place = source.reader.place(chip.item, links[0].href)
        if place in seen:
            continue
        seen.add(place)
        item = source.reader.document(place)
        fetched.paths.append(source.reader.file(item, _image(item)))
        require_chip(fetched.paths[-1], item.id)
        fetched.grounds.append(area_of(item.geometry, item.id))
        terms.add(tuple(item.properties.licences or (x for each in collections for x in each.licences)))
        credits |= dict.fromkeys(item.properties.credits)
        dates.add(item.properties.day)
    fetched.licence = "" if () in terms else licences.of_imagery(x for each in sorted(terms) for x in each)
    fetched.credit = "; ".join(credits)[:LONGEST_CREDIT]
    fetched.date = max(filter(None, dates), default=None)
    return fetched


def _image(item: Document) -> Asset:
    images = list(pictures_in(item.assets).values())
    if len(images) != 1:
        raise HubError(
            f"{item.id} does not have its imagery in one GeoTIFF. "
            "Make a project from the imagery, and import the labels into it."
        )
    return images[0]
