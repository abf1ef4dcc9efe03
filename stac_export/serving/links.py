"""Turning a release's relative links into absolute ones, for one reader at one address."""

from typing import Any

import orjson
from django.urls import reverse

from stac_export import layout
from stac_export.access import Signer
from stac_export.documents.parts import GEOJSON, JSON, Document
from stac_export.flags import flags_on
from stac_export.models import Collection, Item, Release

SIGNATURE = "signature"


class Links:
    def __init__(self, request: Any) -> None:
        self.request = request
        self.root = request.build_absolute_uri(reverse("stac"))
        self._signers: dict[int, Signer] = {}

    def link(self, rel: str, path: str = "", media_type: str = JSON, **fields: Any) -> Document:
        return {"rel": rel, "href": self.root + path, "type": media_type, **fields}

    def page(self, release: Release) -> str:
        return self.request.build_absolute_uri(release.get_absolute_url())

    def file(self, release: Release, path: str) -> str:
        """An address that needs no key."""
        if release.is_public:
            return f"{self.root}files/{path}"
        if release.pk not in self._signers:
            self._signers[release.pk] = Signer(release, self.request.user)
        return f"{self.root}files/{path}?{SIGNATURE}={self._signers[release.pk].sign(path)}"

    def with_assets(self, release: Release, document: Document, origin: str) -> Document:
        for asset in layout.file_links(document):
            asset["href"] = self.file(release, layout.target_of(asset["href"], origin))
        return document

    def collection(self, collection: Collection) -> Document:
        release = collection.release
        document = self._absolute(release, collection.document, layout.collection_path(collection.name))
        if flags := flags_on(release):
            document["trainathon:flags"] = flags
        document["links"] += [
            self.link("self", f"collections/{collection.name}"),
            self.link("parent"),
            self.link("items", f"collections/{collection.name}/items", GEOJSON),
            {"rel": "about", "href": self.page(release), "type": "text/html", "title": release.title},
        ]
        return document

    def item(self, item: Item) -> Document:
        origin = layout.item_path(item.collection.name, item.name)
        document = self._absolute(item.collection.release, item.document, origin)
        document["links"].append(self.link("self", _endpoint(origin), GEOJSON))
        return document

    def _absolute(self, release: Release, stored: str, origin: str) -> Document:
        document = self.with_assets(release, orjson.loads(stored), origin)
        for link in document["links"]:
            if link["rel"] != layout.CROISSANT_REL:
                link["href"] = self.root + _endpoint(layout.target_of(link["href"], origin))
        document["links"].append(self.link("root"))
        return document


def _endpoint(path: str) -> str:
    """Where the API serves the document that has this path in the static layout."""
    collection, name, *_ = path.split("/")
    return f"collections/{collection}" + ("" if name == layout.COLLECTION else f"/items/{name}")
