"""The imagery's collection, and an item for each chip."""

import math
from pathlib import Path

import shapely

from hub.geo.plane import units_per_metre
from hub.imagery.look import RGB
from stac_export.building.chips import Chip
from stac_export.building.draft import Draft
from stac_export.building.rasters import Source
from stac_export.documents import parts
from stac_export.documents.parts import Document
from stac_export.models import Collection

KIND = Collection.Kind.SOURCE


def source_collection(draft: Draft, extent: shapely.Geometry) -> Document:
    return parts.collection(
        draft,
        KIND,
        title="imagery",
        description="One chip of imagery for each task with finished ground, in Web Mercator.",
        extent=extent,
        moment=draft.captured_at,
        fields={**_terms(draft), "trainathon:date_is_assumed": draft.imagery.date_is_assumed},
    )


def source_item(draft: Draft, chip: Chip, image: Path, source: Source) -> Document:
    fields = {"ml-aoi:role": "feature", "data_type": source.dtype, "bands": _bands(source)}
    if source.nodata is not None:
        fields["nodata"] = source.nodata if math.isfinite(source.nodata) else str(source.nodata)
    return parts.item(
        draft,
        KIND,
        chip.key,
        shape=chip.task.geometry,
        moment=draft.captured_at,
        extensions=["projection", "ml-aoi"],
        properties={
            "gsd": round(chip.transform.a / units_per_metre(chip.task.geometry), 4),
            **parts.chip_fields(draft, chip),
            **_terms(draft),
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


def _terms(draft: Draft) -> Document:
    licence, credit = draft.imagery.licence, draft.imagery.credit
    return parts.licence_fields([licence] if licence else [], [credit] if credit else [])
