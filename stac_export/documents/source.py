"""The imagery's collection, and an item for each chip."""

import math
from pathlib import Path

import shapely

from hub.geo.plane import units_per_metre
from hub.imagery.look import RGB
from hub.imagery.models import Imagery
from stac_export.building.chips import Chip
from stac_export.building.draft import Draft, captured_at
from stac_export.building.rasters import Source
from stac_export.documents import parts
from stac_export.documents.parts import Document
from stac_export.models import Collection

TITLES = {Collection.Kind.SOURCE: "imagery", Collection.Kind.BEFORE: "earlier imagery"}


def source_collection(draft: Draft, kind: Collection.Kind, extent: shapely.Geometry) -> Document:
    imagery = draft.layers[kind]
    return parts.collection(
        draft,
        kind,
        title=TITLES[kind],
        description=f"One chip of {TITLES[kind]} for each task with finished ground, in Web Mercator.",
        extent=extent,
        moment=captured_at(imagery),
        fields=_facts(imagery),
    )


def source_item(draft: Draft, kind: Collection.Kind, chip: Chip, image: Path, source: Source) -> Document:
    imagery = draft.layers[kind]
    fields = {"ml-aoi:role": "feature", "data_type": source.dtype, "bands": _bands(source)}
    if source.nodata is not None:
        fields["nodata"] = source.nodata if math.isfinite(source.nodata) else str(source.nodata)
    return parts.item(
        draft,
        kind,
        chip.key,
        shape=chip.task.geometry,
        moment=captured_at(imagery),
        extensions=["projection", "ml-aoi"],
        properties={
            "gsd": round(chip.transform.a / units_per_metre(chip.task.geometry), 4),
            **parts.chip_fields(draft, chip),
            **_facts(imagery),
        },
        assets={"image": parts.asset(image, parts.COG, "Imagery", ["data"], fields)},
    )


def _bands(source: Source) -> list[Document]:
    facts = zip(
        source.bands, source.band_facts["descriptions"], source.band_facts["colorinterp"], strict=True
    )
    return [
        {"name": name or (colour.name if colour in RGB else f"band{number}")}
        for number, name, colour in facts
    ]


def _facts(imagery: Imagery) -> Document:
    licence, credit = imagery.licence, imagery.credit
    terms = parts.licence_fields([licence] if licence else [], [credit] if credit else [])
    return terms | {"trainathon:date_is_assumed": imagery.date_is_assumed}
