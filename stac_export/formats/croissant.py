"""A release described in MLCommons' Croissant 1.0. Its files are named from the description's own folder."""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from stac_export import layout
from stac_export.building.draft import Draft
from stac_export.documents.parts import SHA256_MULTIHASH, Document
from stac_export.formats import index

TERMS = (
    "citeAs column extract field fileObject fileProperty fileSet format includes isLiveDataset jsonPath key "
    "md5 parentField path recordSet references regex repeated replace separator source subField transform"
)
CONTEXT = {
    "@language": "en",
    "@vocab": "https://schema.org/",
    "sc": "https://schema.org/",
    "cr": "http://mlcommons.org/croissant/",
    "rai": "http://mlcommons.org/croissant/RAI/",
    "dct": "http://purl.org/dc/terms/",
    "conformsTo": "dct:conformsTo",
    "data": {"@id": "cr:data", "@type": "@json"},
    "examples": {"@id": "cr:examples", "@type": "@json"},
    "dataType": {"@id": "cr:dataType", "@type": "@vocab"},
    **{term: f"cr:{term}" for term in TERMS.split()},
}
TYPES = {"objects": "sc:Integer", "known_share": "sc:Float"}


def write_croissant(path: Path, draft: Draft, collection: Document, notes: Sequence[str]) -> None:
    assets: Mapping[str, Document] = collection["assets"]
    description = {
        "@context": CONTEXT,
        "@type": "sc:Dataset",
        "conformsTo": "http://mlcommons.org/croissant/1.0",
        "name": draft.name,
        "alternateName": draft.title,
        "description": collection["description"],
        "version": f"{draft.version}.0.0",
        "datePublished": draft.created_at.date().isoformat(),
        "keywords": draft.tags,
        "license": [f"https://spdx.org/licenses/{each}.html" for each in draft.terms.label_licences],
        "citeAs": draft.citation,
        "rai:dataLimitations": list(notes),
        "distribution": [_file(asset) for asset in assets.values()],
        "recordSet": [_chips(draft)] if "chips" in assets else [],
    }
    path.write_text(json.dumps(description, indent=1), "utf-8")


def _file(asset: Document) -> Document:
    name = asset["href"].removeprefix("./")
    return {
        "@type": "cr:FileObject",
        "@id": name,
        "name": name,
        "description": asset["title"],
        "contentUrl": name,
        "contentSize": f"{asset['file:size']} B",
        "encodingFormat": asset["type"],
        "sha256": asset["file:checksum"].removeprefix(SHA256_MULTIHASH),
    }


def _chips(draft: Draft) -> Document:
    return {
        "@type": "cr:RecordSet",
        "@id": "chips",
        "name": "chips",
        "description": "Each chip's split, and the paths of its files.",
        "key": {"@id": "chips/chip"},
        "field": [
            {
                "@type": "cr:Field",
                "@id": f"chips/{name}",
                "name": name,
                "dataType": TYPES.get(name, "sc:Text"),
                "source": {"fileObject": {"@id": layout.CHIPS}, "extract": {"column": name}},
            }
            for name in index.columns(draft)
        ],
    }
