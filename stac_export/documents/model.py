"""The champion, as an item in both the mlm extension and MLHub's older ml-model."""

from dataclasses import dataclass
from pathlib import Path

import pystac
import shapely

from hub import licences
from stac_export.building.draft import Draft
from stac_export.building.terms import sources_of
from stac_export.documents import parts
from stac_export.documents.parts import Document
from stac_export.models import Collection
from training.models import Model

KIND = Collection.Kind.MODEL
BANDS = ["red", "green", "blue"]
BINARY = "application/octet-stream"
COLOURS = (
    "Read `bands` of a chip, counted from 1. If there is a `palette`, look each value up in it. If there is "
    "a `stretch`, map each band's [low, high] to [0, 1], clip, raise to `gamma`, multiply by 255, and round "
    "down. Repeat a single band three times, and make pixels with no imagery black."
)


@dataclass(frozen=True)
class Particulars:
    """The part of the item that depends on the learner."""

    properties: Document
    assets: dict[str, pystac.Asset]


def model_collection(draft: Draft, model: Model, extent: shapely.Geometry) -> Document:
    return parts.collection(
        draft,
        KIND,
        title="model",
        description=f"The model that gave the best {draft.what}, on validation.",
        extent=extent,
        moment=model.created_at.replace(microsecond=0),
        fields=model_terms(draft, model),
        links=[parts.collection_link("derived_from", draft.collection(Collection.Kind.LABELS))],
    )


def model_item(
    draft: Draft, model: Model, extent: shapely.Geometry, particulars: Particulars, submissions: Path
) -> Document:
    architecture, labels = model.card.get("architecture", "unknown"), draft.collection(Collection.Kind.LABELS)
    lessons = parts.asset(submissions, "text/csv", "The submissions that it learned from", ["metadata"], {})
    return parts.item(
        draft,
        KIND,
        str(model.version),
        shape=extent,
        moment=model.created_at.replace(microsecond=0),
        extensions=["mlm", "ml-model"],
        properties={
            "title": f"{draft.project.name}: model {model.version}",
            "mlm:name": f"trainathon-{draft.project.slug}-{model.version}",
            "mlm:architecture": architecture,
            "ml-model:type": "ml-model",
            "ml-model:learning_approach": "supervised",
            "ml-model:prediction_type": draft.purpose,
            "ml-model:architecture": architecture,
            "trainathon:model": model.pk,
            "trainathon:model_version": model.version,
            **model_scores(model),
            "trainathon:validated_on": model.basis,
            "trainathon:borrowed": model.is_borrowed,
            "trainathon:label_count": model.label_count,
            **particulars.properties,
            **model_terms(draft, model),
        },
        assets=particulars.assets | {"submissions": lessons},
        links=[parts.collection_link(rel, labels) for rel in ("derived_from", "ml-model:train-data")],
    )


def model_terms(draft: Draft, model: Model) -> Document:
    sources = sources_of(model)
    applying = draft.terms.model_licences(sources)
    inherited = [credit for source in sources for credit in source.get("credits", ())]
    credits = [*[licences.OSM_CREDIT] * (licences.OSM in applying), *draft.terms.label_credits, *inherited]
    return parts.licence_fields(applying, list(dict.fromkeys(credits)))


def model_scores(model: Model) -> Document:
    return {"trainathon:headline": model.metric, "trainathon:metrics": model.metrics}


def onnx_asset(path: Path, title: str, fields: Document) -> pystac.Asset:
    fields = {"mlm:artifact_type": "onnx.save_model", "mlm:framework": "ONNX", **fields}
    return parts.asset(path, BINARY, title, ["mlm:model"], fields)


def weights_asset(path: Path, title: str, library: str, fields: Document) -> pystac.Asset:
    fields = {"mlm:artifact_type": f"safetensors.{library}.save_file", **fields}
    return parts.asset(path, BINARY, title, ["mlm:model", "mlm:weights", "ml-model:checkpoint"], fields)


def output_classes(draft: Draft) -> Document:
    classes = [
        {"value": value, "name": each.name, "description": each.title}
        for value, each in enumerate(draft.project.recipe.classes)
    ]
    return {"classification:classes": classes}
