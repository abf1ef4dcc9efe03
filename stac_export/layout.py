"""Where each part of a release lies, counted from its root. This is MLHub's static layout."""

import posixpath
from typing import Any

CATALOG = "catalog.json"
COLLECTION = "collection.json"
# In a release's main collection.
ALL_LABELS = "all_labels.geojson"
GEOPACKAGE = "all_labels.gpkg"
GROUND = "ground.geojson"
CHIPS = "chips.csv"
COCO = "coco.zip"
TOTALS = "totals.geojson"
DATASHEET = "datasheet.md"
# It is linked, and no asset: MLHub's client would save it as .json, and later take it for an item.
CROISSANT, CROISSANT_REL = "croissant.jsonld", "describedby"
# Beside a table's item.
TABLE_CSV, TABLE_PARQUET = "table.csv", "table.parquet"
# In every collection whose items have a place.
GEOPARQUET = "items.parquet"


def collection_path(collection: str) -> str:
    return f"{collection}/{COLLECTION}"


def item_path(collection: str, item: str) -> str:
    return f"{collection}/{item}/{item}.json"


def archive_path(collection: str, name: str = "") -> str:
    """Where the archive of a collection is served or, given its release's name, that of the whole release."""
    return f"{collection}/{name or collection}.tar.gz"


def file_links(document: dict[str, Any]) -> list[dict[str, Any]]:
    """Whatever in a document leads to a file, and not to another document."""
    described = [link for link in document["links"] if link["rel"] == CROISSANT_REL]
    return [*document.get("assets", {}).values(), *described]


def href_to(target: str, origin: str) -> str:
    """The relative link from the document at `origin` to `target`."""
    href = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{origin}"))
    return href if href.startswith("../") else f"./{href}"


def target_of(href: str, origin: str) -> str:
    """Where a relative link in the document at `origin` leads."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(origin), href))
