"""Collections of one item that covers the whole area: the model's predictions, and totals."""

from pathlib import Path

import shapely

from stac_export.building.draft import Draft
from stac_export.documents import parts
from stac_export.documents.labels import label_terms
from stac_export.documents.model import model_scores, model_terms
from stac_export.documents.parts import Document
from stac_export.models import Collection
from training.models import Model

PREDICTIONS, TOTALS = Collection.Kind.PREDICTIONS, Collection.Kind.TOTALS


def predictions_collection(draft: Draft, model: Model, extent: shapely.Geometry, has_model: bool) -> Document:
    return parts.collection(
        draft,
        PREDICTIONS,
        title="the model's predictions",
        description=_unchecked(draft),
        extent=extent,
        moment=draft.captured_at,
        fields=model_terms(draft, model),
        links=[parts.collection_link("derived_from", draft.collection(Collection.Kind.MODEL))] * has_model,
    )


def predictions_item(
    draft: Draft, model: Model, extent: shapely.Geometry, path: Path, sheet: Path | None
) -> Document:
    assets = {"predictions": parts.asset(path, parts.GEOJSON, f"The model's {draft.what}", ["data"], {})}
    if sheet:
        assets["csv"] = parts.asset(sheet, parts.MEDIA_TYPES[sheet.suffix], "The same as CSV", ["data"], {})
    return parts.item(
        draft,
        PREDICTIONS,
        str(model.version),
        shape=extent,
        moment=draft.captured_at,
        extensions=[],
        properties={
            "description": _unchecked(draft),
            "trainathon:model": model.pk,
            **model_scores(model),
            **model_terms(draft, model),
        },
        assets=assets,
    )


def totals_collection(draft: Draft, extent: shapely.Geometry) -> Document:
    return parts.collection(
        draft,
        TOTALS,
        title="totals",
        description=f"Totals of {draft.project.recipe.things} for each grid cell, with small ones withheld.",
        extent=extent,
        moment=draft.captured_at,
        fields=label_terms(draft),
    )


def totals_item(draft: Draft, extent: shapely.Geometry, path: Path) -> Document:
    return parts.item(
        draft,
        TOTALS,
        "cells",
        shape=extent,
        moment=draft.captured_at,
        extensions=[],
        properties=label_terms(draft),
        assets={
            "totals": parts.asset(path, parts.MEDIA_TYPES[path.suffix], "Totals for each cell", ["data"], {})
        },
    )


def _unchecked(draft: Draft) -> str:
    return f"The {draft.what} that the model gave. They are not labels: nobody has checked them."
