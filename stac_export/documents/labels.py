"""The labels' collection, and an item for each chip."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import shapely

from hub.recipes.recipe import Recipe
from labeling.tasks.exporting import grade_property
from stac_export import layout
from stac_export.building.chips import Chip
from stac_export.building.draft import Draft, captured_at
from stac_export.building.numbers import statistics_of
from stac_export.building.rasters import BACKGROUND, UNKNOWN
from stac_export.documents import parts
from stac_export.documents.parts import Document
from stac_export.documents.source import TITLES
from stac_export.models import Collection
from training.models import Model

KIND = Collection.Kind.LABELS
# Readers such as Raster Vision allow only one source.
RELATIONS = {Collection.Kind.SOURCE: "source", Collection.Kind.BEFORE: "related"}


def labels_collection(
    draft: Draft,
    extent: shapely.Geometry,
    counts: Mapping[str, Mapping[str, int]],
    suggesters: Sequence[Model],
) -> Document:
    recipe, imagery = draft.project.recipe, draft.current
    form = "as GeoJSON and as a mask for each chip" if imagery else "as a table"
    seen_on = imagery and {
        "trainathon:imagery": {"license": imagery.licence, "credit": imagery.credit},
        "trainathon:date_is_assumed": imagery.date_is_assumed,
    }
    return parts.collection(
        draft,
        KIND,
        title="labels",
        description=f"Accepted {draft.what}, {form}.",
        extent=extent,
        moment=draft.captured_at,
        fields={
            **label_terms(draft),
            "trainathon:counts": counts,
            "trainathon:instructions": recipe.instructions,
            "trainathon:recipe": draft.project.recipe_source,
            **(seen_on or {}),
            "trainathon:suggesting_models": [
                {"id": model.pk, "version": model.version, "metrics": model.metrics} for model in suggesters
            ],
        },
        links=[parts.collection_link("related", draft.collection(kind)) for kind in draft.layers],
    )


def labels_item(draft: Draft, chip: Chip, labels: Path, mask: Path, known_share: float) -> Document:
    recipe = draft.project.recipe
    role = {"ml-aoi:role": "label"}
    title = "Classes"
    values = {"data_type": "uint8", "nodata": UNKNOWN, "classification:classes": _mask_classes(recipe)}
    if recipe.number:
        title, values = "Numbers", {"data_type": "float32", "nodata": "nan", "unit": recipe.number.unit}
    assets = {
        "labels": parts.asset(labels, parts.GEOJSON, "Labels", ["labels", "labels-vector"], role),
        "mask": parts.asset(mask, parts.COG, title, ["labels", "labels-raster"], role | values),
    }
    sources = [
        {
            "rel": RELATIONS[kind],
            "href": layout.item_path(draft.collection(kind), draft.item(kind, chip.key)),
            "type": parts.GEOJSON,
            "title": TITLES[kind].capitalize(),
            "label:assets": list(assets),
        }
        for kind in draft.layers
    ]
    return parts.item(
        draft,
        KIND,
        chip.key,
        shape=chip.ground,
        moment=captured_at(chip.imagery),
        extensions=["label", "projection", "ml-aoi", *([] if recipe.number else ["classification"])],
        properties={
            "label:type": "vector",
            "label:description": f"The {draft.what}, clipped to the chip's finished ground.",
            **_label_fields(recipe, chip),
            "label:tasks": [draft.purpose],
            "label:methods": _methods(chip),
            **parts.chip_fields(draft, chip),
            "trainathon:submission": chip.task.accepted_id,
            "trainathon:kind": chip.kind,
            "trainathon:level": chip.task.level,
            "trainathon:known_share": round(known_share, 4),
            **label_terms(draft),
        },
        assets=assets,
        links=sources,
    )


def label_terms(draft: Draft) -> Document:
    return parts.licence_fields(draft.terms.label_licences, draft.terms.label_credits)


def _label_fields(recipe: Recipe, chip: Chip) -> Document:
    counts = [{"name": name, "count": chip.class_counts[name]} for name in recipe.class_names]
    fields: Document = {
        "label:properties": ["class"],
        "label:classes": [{"name": "class", "classes": recipe.class_names}],
        "label:overviews": [{"property_key": "class", "counts": counts}],
    }
    if recipe.number:
        column = grade_property(recipe)
        values: list[Any] = [properties[column] for _, _, properties in chip.features]
        statistics = [{"name": name, "value": value} for name, value in statistics_of(values).items()]
        fields["label:properties"] = [column]
        fields["label:overviews"].append({"property_key": column, "statistics": statistics})
        del fields["label:classes"]
    return fields


def _methods(chip: Chip) -> list[str]:
    suggested = any(properties["model"] or properties["traced"] for _, _, properties in chip.features)
    return ["manual", "automated"] if suggested else ["manual"]


def _mask_classes(recipe: Recipe) -> list[Document]:
    return [
        {"value": BACKGROUND, "name": "background"},
        *(
            {"value": value, "name": each.name, "title": each.title, "color_hint": each.colour[1:].upper()}
            for value, each in enumerate(recipe.classes, 1)
        ),
        {"value": UNKNOWN, "name": "unknown", "nodata": True},
    ]
