"""A release as files: STAC documents with relative links, and their assets."""

import json
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

import pystac

from hub.errors import HubError
from hub.storage.files import storage, stored_path
from stac_export import layout
from stac_export.documents.parts import GEOJSON, JSON, Document
from stac_export.models import Collection, Release

# Each with its path from the catalog's root.
Documents = Iterator[tuple[str, Document]]
Members = Iterator[tuple[str, Document | Path]]


def catalog_documents(release: Release, collections: Iterable[Collection]) -> Documents:
    collections = list(collections)
    root = _link("root", layout.CATALOG, layout.CATALOG)
    children = [_link("child", layout.collection_path(each.name), layout.CATALOG) for each in collections]
    catalog = pystac.Catalog(release.name, release.description or release.title, release.title).to_dict()
    yield layout.CATALOG, catalog | {"links": [root, *children]}
    for collection in collections:
        for path, document in collection_documents(collection):
            upward = ["root", "parent"] if document["type"] == "Collection" else ["root"]
            document["links"] += [_link(rel, layout.CATALOG, path) for rel in upward]
            yield path, document


def collection_documents(collection: Collection) -> Documents:
    items, path = collection.items.order_by("name"), layout.collection_path(collection.name)
    document = json.loads(collection.document)
    document["links"] += [
        _link("item", layout.item_path(collection.name, name), path, GEOJSON)
        for name in items.values_list("name", flat=True)
    ]
    yield path, document
    for name, text in items.values_list("name", "document").iterator(500):
        yield layout.item_path(collection.name, name), json.loads(text)


def with_files(release: Release, documents: Documents) -> Members:
    for path, document in documents:
        yield path, document
        if document["type"] == "Collection":
            # Fetched side by side.
            storage().folder(f"{release.folder}/{document['id']}")
        for link in layout.file_links(document):
            name = layout.target_of(link["href"], path)
            yield name, stored_path(f"{release.folder}/{name}")


def whole_catalog(release: Release) -> Members:
    return with_files(release, catalog_documents(release, release.collections.all()))


def export_catalog(release: Release, folder: Path) -> None:
    """The folder appears whole or not at all."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise HubError(f"{folder} is in use. Name a new or empty folder.")
    draft = folder.resolve().with_name(f".{folder.resolve().name}.partial")
    try:
        for name, content in whole_catalog(release):
            (draft / name).parent.mkdir(parents=True, exist_ok=True)
            if isinstance(content, Path):
                shutil.copyfile(content, draft / name)
            else:
                (draft / name).write_text(json.dumps(content), "utf-8")
        draft.replace(folder.resolve())
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _link(rel: str, target: str, origin: str, media_type: str = JSON) -> Document:
    return {"rel": rel, "href": layout.href_to(target, origin), "type": media_type}
