"""What every STAC document of a release is made of. Fields with no standard name start `trainathon:`."""

import hashlib
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import Any

import pystac
import shapely

from hub.geo.geojson import geometry_json
from hub.imagery.layer import PLANE
from labeling.tasks.models import Split
from stac_export import layout
from stac_export.building.chips import Chip
from stac_export.building.draft import Draft, captured_at
from stac_export.models import Collection

Document = dict[str, Any]

JSON, GEOJSON, COG = pystac.MediaType.JSON.value, pystac.MediaType.GEOJSON.value, pystac.MediaType.COG.value
MEDIA_TYPES = {
    ".csv": "text/csv",
    ".geojson": GEOJSON,
    ".gpkg": pystac.MediaType.GEOPACKAGE.value,
    ".gz": "application/gzip",
    ".jsonld": "application/ld+json",
    ".md": "text/markdown; charset=utf-8",
    ".parquet": "application/vnd.apache.parquet",
    ".tif": COG,
    ".zip": "application/zip",
}
EXTENSIONS = {
    "classification": "2.0.0",
    "file": "2.1.0",
    "label": "1.0.1",
    "ml-aoi": "0.2.0",
    "ml-model": "1.0.0",
    "mlm": "1.5.2",
    "projection": "2.0.0",
    "scientific": "1.0.0",
    "version": "1.2.0",
}
ML_AOI_SPLITS: dict[str, str] = {Split.TRAIN: "train", Split.VALIDATION: "validate", Split.TEST: "test"}
SHA256_MULTIHASH = "1220"
# A collection must state an extent, even if its items have no place.
NO_PLACE = (-180.0, -90.0, 180.0, 90.0)


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def asset(path: Path, media_type: str, title: str, roles: list[str], fields: Document) -> pystac.Asset:
    """A file that lies beside its document."""
    fields = {"file:size": path.stat().st_size, "file:checksum": SHA256_MULTIHASH + sha256(path), **fields}
    return pystac.Asset(f"./{path.name}", title, media_type=media_type, roles=roles, extra_fields=fields)


def licence_fields(licences: Sequence[str], credits: Sequence[str]) -> Document:
    """STAC's own field takes one SPDX identifier, so several, or an unlisted one, are `other`."""
    plain = len(licences) == 1 and not licences[0].startswith("LicenseRef-")
    providers = [{"name": name, "roles": ["licensor"]} for name in credits]
    return {
        "license": licences[0] if plain else "other",
        "trainathon:licenses": list(licences),
        **({"providers": providers} if providers else {}),
    }


def chip_fields(draft: Draft, chip: Chip) -> Document:
    return {
        "ml-aoi:split": ML_AOI_SPLITS[chip.task.split],
        "proj:code": PLANE,
        "proj:shape": [chip.side, chip.side],
        "proj:transform": list(chip.transform)[:6],
        "proj:bbox": list(chip.bounds),
        "trainathon:task": chip.task.pk,
        "trainathon:date_is_assumed": chip.imagery.date_is_assumed,
    }


def item(
    draft: Draft,
    kind: Collection.Kind,
    key: str,
    *,
    shape: shapely.Geometry,
    moment: datetime,
    extensions: Sequence[str],
    properties: Document,
    assets: dict[str, pystac.Asset],
    links: Sequence[Document] = (),
) -> Document:
    """Each link's `href` is a path from the release's root. A table's item may have no shape."""
    parent, name = draft.collection(kind), draft.item(kind, key)
    document = pystac.Item(
        id=name,
        geometry=geometry_json(shapely.orient_polygons(shape)) if shape else None,
        bbox=list(shape.bounds) if shape else None,
        datetime=moment,
        properties={"created": pystac.utils.datetime_to_str(draft.created_at), **properties},
        stac_extensions=_schemas(["file", *extensions]),
        collection=parent,
        assets=assets,
    ).to_dict(include_self_link=False, transform_hrefs=False)
    family = [collection_link(rel, parent) for rel in ("collection", "parent")]
    return document | {"links": _relative([*family, *links], layout.item_path(parent, name))}


def collection(
    draft: Draft,
    kind: Collection.Kind,
    *,
    title: str,
    description: str,
    extent: shapely.Geometry,
    moment: datetime,
    fields: Document,
    links: Sequence[Document] = (),
) -> Document:
    name = draft.collection(kind)
    later = draft.deliveries if kind in (Collection.Kind.SOURCE, Collection.Kind.LABELS) else []
    moments = [moment, *map(captured_at, later)]
    document = pystac.Collection(
        id=name,
        title=f"{draft.title}: {title}",
        description="\n\n".join(filter(None, [description, draft.project.description])),
        extent=pystac.Extent(
            pystac.SpatialExtent([list(extent.bounds if extent else NO_PLACE)]),
            pystac.TemporalExtent([[min(moments), max(moments)]]),
        ),
        keywords=draft.tags,
        stac_extensions=_schemas(["version", "scientific", "file"]),
    ).to_dict(include_self_link=False, transform_hrefs=False)
    return document | {
        "version": str(draft.version),
        "sci:citation": draft.citation,
        "trainathon:release": draft.name,
        "trainathon:kind": kind,
        **fields,
        "links": _relative(links, layout.collection_path(name)),
        "assets": {},
    }


def collection_link(rel: str, name: str) -> Document:
    return {"rel": rel, "href": layout.collection_path(name), "type": JSON}


def _relative(links: Sequence[Document], origin: str) -> list[Document]:
    return [link | {"href": layout.href_to(link["href"], origin)} for link in links]


def _schemas(names: Sequence[str]) -> list[str]:
    return [f"https://stac-extensions.github.io/{name}/v{EXTENSIONS[name]}/schema.json" for name in names]
