"""What a release holds so far, while its files are being written."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import shapely

from stac_export.building.draft import Draft
from stac_export.documents import parts
from stac_export.documents.parts import Document
from stac_export.models import Collection


class Contents:
    """Items go to files in the scratch folder, a line each, so that any number take the same memory."""

    def __init__(self, draft: Draft, scratch: Path) -> None:
        self.draft, self.scratch = draft, scratch
        self.collections: dict[Collection.Kind, Document] = {}
        self.summary: dict[str, Any] = {}
        self.notes: list[str] = []
        self.extent: shapely.Geometry = shapely.Polygon()

    def add_item(self, item: Document) -> None:
        with (self.scratch / item["collection"]).open("a", encoding="utf-8") as spool:
            print(json.dumps(item), file=spool)
        if item["geometry"]:
            self.extent = shapely.GeometryCollection([self.extent, shapely.box(*item["bbox"])]).envelope

    def items(self, kind: Collection.Kind) -> Iterator[Document]:
        with (self.scratch / self.draft.collection(kind)).open(encoding="utf-8") as spool:
            yield from map(json.loads, spool)

    def add_asset(self, kind: Collection.Kind, key: str, path: Path, title: str, role: str) -> None:
        """A file of a collection as a whole."""
        asset = parts.asset(path, parts.MEDIA_TYPES[path.suffix], title, [role], {})
        self.collections[kind]["assets"][key] = asset.to_dict()
