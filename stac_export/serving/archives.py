"""Archives. They are made on first request and cached, always with the same bytes."""

import gzip
import hashlib
import io
import json
import tarfile
from pathlib import Path

from django.db.models import QuerySet
from filelock import FileLock

from hub.cache import cache_dir
from hub.files import replacing
from stac_export import layout
from stac_export.models import Collection, Release
from stac_export.serving.links import Links
from stac_export.static_catalog import (
    Members,
    catalog_documents,
    collection_documents,
    whole_catalog,
    with_files,
)

Kind = Collection.Kind
# MLHub knows only these two types. To it, a model and its predictions are no part of a dataset.
TYPES: dict[str, str] = {
    Kind.SOURCE: "source_imagery",
    Kind.BEFORE: "source_imagery",
    Kind.LABELS: "labels",
    Kind.TOTALS: "labels",
}


def dataset_collections(release: Release) -> QuerySet[Collection]:
    return release.collections.filter(kind__in=TYPES)


def catalog_archive(release: Release, links: Links) -> Path:
    """A static catalog of the dataset's documents, whose assets stay on the hub."""
    documents = catalog_documents(release, dataset_collections(release))
    members = ((f"{release}/{path}", links.with_assets(release, each, path)) for path, each in documents)
    # One rendered link stands for them all: they vary only with the hub's address and the reader.
    return _cached(release, links.file(release, layout.CATALOG), members, level=6)


def collection_archive(collection: Collection) -> Path:
    """A collection with its files. Two of one release, unpacked side by side, link to each other."""
    members = with_files(collection.release, collection_documents(collection))
    # Only labels are not compressed already.
    return _cached(collection.release, collection.name, members, level=int(collection.kind == Kind.LABELS))


def release_archive(release: Release) -> Path:
    """Everything, as a static catalog in a folder of the release's name."""
    members = ((f"{release}/{path}", content) for path, content in whole_catalog(release))
    return _cached(release, release.name, members, level=int(not release.layer_keys))


def _cached(release: Release, variant: str, members: Members, level: int) -> Path:
    key = hashlib.sha256(f"{release.folder} {variant}".encode()).hexdigest()[:32]
    path = cache_dir("archives") / f"{key}.tar.gz"
    with FileLock(path.with_suffix(".lock")):
        if not path.exists():
            with replacing(path) as draft:
                _pack(draft, members, level, int(release.created_at.timestamp()))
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
