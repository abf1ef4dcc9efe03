"""Where each part of a release lies, counted from its root. This is MLHub's static layout."""

import posixpath

CATALOG = "catalog.json"
COLLECTION = "collection.json"
ALL_LABELS = "all_labels.geojson"


def collection_path(collection: str) -> str:
    return f"{collection}/{COLLECTION}"


def item_path(collection: str, item: str) -> str:
    return f"{collection}/{item}/{item}.json"


def href_to(target: str, origin: str) -> str:
    """The relative link from the document at `origin` to `target`."""
    href = posixpath.relpath(f"/{target}", posixpath.dirname(f"/{origin}"))
    return href if href.startswith("../") else f"./{href}"


def target_of(href: str, origin: str) -> str:
    """Where a relative link in the document at `origin` leads."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(origin), href))
