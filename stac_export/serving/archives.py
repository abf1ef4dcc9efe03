"""MLHub's archives. They are made on first request and cached, always with the same bytes."""

import gzip
import hashlib
import io
import json
import tarfile
from collections.abc import Callable, Iterator
from pathlib import Path

import pystac
from django.db.models import QuerySet
from filelock import FileLock

from hub.cache import cache_dir
from hub.files import replacing, stored_path
from stac_export import layout
from stac_export.documents.parts import GEOJSON, JSON, Document
from stac_export.models import Collection, Release
from stac_export.serving.links import Links

Members = Iterator[tuple[str, Document | Path]]


def dataset_collections(release: Release) -> QuerySet[Collection]:
    """To MLHub, a model is no part of a dataset."""
    return release.collections.exclude(kind=Collection.Kind.MODEL)


def catalog_archive(release: Release, links: Links) -> Path:
    """A static catalog of the dataset's documents, whose assets stay on the hub."""
    # One rendered link stands for them all: they vary only with the hub's address and the reader.
    return _cached(release, links.file(release, layout.CATALOG), lambda: _catalog(release, links), level=6)


def collection_archive(collection: Collection) -> Path:
    """A collection with its files. Two of one release, unpacked side by side, link to each other."""
    # Chips are compressed already.
    level = 0 if collection.kind == Collection.Kind.SOURCE else 1
    return _cached(collection.release, collection.name, lambda: _with_files(collection), level)


def _catalog(release: Release, links: Links) -> Members:
    collections = list(dataset_collections(release))
    root = _link("root", layout.CATALOG, layout.CATALOG)
    children = [_link("child", layout.collection_path(each.name), layout.CATALOG) for each in collections]
    catalog = pystac.Catalog(release.name, release.description or release.title, release.title).to_dict()
    yield f"{release.name}/{layout.CATALOG}", catalog | {"links": [root, *children]}
    for collection in collections:
        for path, document in _documents(collection):
            upward = ["root", "parent"] if document["type"] == "Collection" else ["root"]
            document["links"] += [_link(rel, layout.CATALOG, path) for rel in upward]
            yield f"{release.name}/{path}", links.with_assets(release, document, path)


def _with_files(collection: Collection) -> Members:
    root = stored_path(collection.release.folder)
    for path, document in _documents(collection):
        yield path, document
        for asset in document.get("assets", {}).values():
            name = layout.target_of(asset["href"], path)
            yield name, root / name


def _documents(collection: Collection) -> Iterator[tuple[str, Document]]:
    items, path = collection.items.order_by("name"), layout.collection_path(collection.name)
    document = json.loads(collection.document)
    document["links"] += [
        _link("item", layout.item_path(collection.name, name), path, GEOJSON)
        for name in items.values_list("name", flat=True)
    ]
    yield path, document
    for name, text in items.values_list("name", "document").iterator(500):
        yield layout.item_path(collection.name, name), json.loads(text)


def _link(rel: str, target: str, origin: str, media_type: str = JSON) -> Document:
    return {"rel": rel, "href": layout.href_to(target, origin), "type": media_type}


def _cached(release: Release, variant: str, members: Callable[[], Members], level: int) -> Path:
    key = hashlib.sha256(f"{release.folder} {variant}".encode()).hexdigest()[:32]
    path = cache_dir("archives") / f"{key}.tar.gz"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            with replacing(path) as draft:
                _pack(draft, members(), level, int(release.created_at.timestamp()))
    return path


def _pack(path: Path, members: Members, level: int, moment: int) -> None:
    # No clock, owner or file name gets in, since a resumed download must meet the bytes that it began with.
    with (
        path.open("wb") as file,
        gzip.GzipFile("", "wb", level, file, mtime=0) as zipped,
        tarfile.open(fileobj=zipped, mode="w") as archive,
    ):
        for name, content in members:
            body = (
                content.open("rb") if isinstance(content, Path) else io.BytesIO(json.dumps(content).encode())
            )
            with body:
                entry = tarfile.TarInfo(name)
                entry.size, entry.mtime = body.seek(0, io.SEEK_END), moment
                body.seek(0)
                archive.addfile(entry, body)
