"""The imagery's collection, and an item for each chip."""

import math
from pathlib import Path

import shapely

from hub.geo.plane import units_per_metre
from hub.imagery.models import Imagery
from stac_export.building.chips import Chip
from stac_export.building.draft import Draft, captured_at
from stac_export.building.rasters import Source
from stac_export.documents import parts
from stac_export.documents.parts import Document
from stac_export.models import Collection

TITLES = {Collection.Kind.SOURCE: "imagery", Collection.Kind.BEFORE: "earlier imagery"}


def source_collection(draft: Draft, kind: Collection.Kind, extent: shapely.Geometry) -> Document:
    return parts.collection(
        draft,
        kind,
        title=TITLES[kind],
        description=f"One chip of {TITLES[kind]} for each task with finished ground, in Web Mercator.",
        extent=extent,
        moment=captured_at(draft.layers[kind]),
        fields=_facts(*draft.stack(kind)),
    )


def source_item(draft: Draft, kind: Collection.Kind, chip: Chip, image: Path, source: Source) -> Document:
    imagery = source.imagery
    fields = {
        "ml-aoi:role": "feature",
        "data_type": source.dtype,
        "bands": [{"name": n} for n in imagery.bands],
    }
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


def _facts(*stack: Imagery) -> Document:
    """If any of it has no known licence, the whole has none."""
    licences = list(dict.fromkeys(each.licence for each in stack))
    credits = list(dict.fromkeys(each.credit for each in stack if each.credit))
    terms = parts.licence_fields(licences if all(licences) else [], credits)
    return terms | {"trainathon:date_is_assumed": any(each.date_is_assumed for each in stack)}
