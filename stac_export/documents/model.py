"""The champion, as an item in both the mlm extension and MLHub's older ml-model."""

from pathlib import Path

import shapely

from hub import licences
from hub.geo.geojson import geometry_json
from hub.imagery.layer import PLANE
from stac_export.building.draft import Draft
from stac_export.building.weights import without_paths
from stac_export.documents import parts
from stac_export.documents.parts import Document
from stac_export.models import Collection
from training.models import Model

KIND = Collection.Kind.MODEL
TASKS = ["instance-segmentation"]
BANDS = ["red", "green", "blue"]


def model_collection(draft: Draft, model: Model, extent: shapely.Geometry) -> Document:
    return parts.collection(
        draft,
        KIND,
        title="model",
        description=f"The model that was best at outlining {draft.project.recipe.things}, on validation.",
        extent=extent,
        moment=model.created_at.replace(microsecond=0),
        fields=model_terms(draft, model),
        links=[parts.collection_link("derived_from", draft.collection(Collection.Kind.LABELS))],
    )


def model_item(
    draft: Draft, model: Model, extent: shapely.Geometry, weights: Path, submissions: Path
) -> Document:
    card = without_paths(model.card, model)
    architecture = card.get("architecture", "unknown")
    labels = draft.collection(Collection.Kind.LABELS)
    # mlm wants these on the item, which STAC allows only if an asset has them too.
    bands = [{"name": name} for name in BANDS]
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
            "mlm:tasks": TASKS,
            "mlm:framework": "PyTorch",
            "mlm:pretrained": True,
            "mlm:pretrained_source": without_paths(model.encoder, model),
            "mlm:input": [_input(card)],
            "mlm:output": [_output(draft, card)],
            "mlm:hyperparameters": {"cutoff": model.cutoff, "deep": model.deep},
            "bands": bands,
            "ml-model:type": "ml-model",
            "ml-model:learning_approach": "supervised",
            "ml-model:prediction_type": "segmentation",
            "ml-model:architecture": architecture,
            "trainathon:model": model.pk,
            "trainathon:model_version": model.version,
            "trainathon:metrics": model.metrics,
            "trainathon:validated_on": model.basis,
            "trainathon:borrowed": model.is_borrowed,
            "trainathon:label_count": model.label_count,
            "trainathon:preprocessing": {
                "crs": PLANE,
                "resolution": card.get("resolution"),
                **draft.imagery.look,
            },
            "trainathon:card": card,
            "trainathon:object_size": model.object_size,
            **({"trainathon:seen": geometry_json(model.seen)} if model.seen else {}),
            **model_terms(draft, model),
        },
        assets={
            "weights": parts.asset(
                weights,
                "application/octet-stream",
                "Weights",
                ["mlm:model", "mlm:weights", "ml-model:checkpoint"],
                {"mlm:artifact_type": "safetensors.torch.save_file", "bands": bands},
            ),
            "submissions": parts.asset(
                submissions, "text/csv", "The submissions that it learned from", ["metadata"], {}
            ),
        },
        links=[parts.collection_link(rel, labels) for rel in ("derived_from", "ml-model:train-data")],
    )


def model_terms(draft: Draft, model: Model) -> Document:
    applying = draft.terms.model_licences(model.ancestry)
    inherited = [credit for source in model.ancestry for credit in source.get("credits", ())]
    credits = [*[licences.OSM_CREDIT] * (licences.OSM in applying), *draft.terms.label_credits, *inherited]
    return parts.licence_fields(applying, list(dict.fromkeys(credits)))


def _input(card: Document) -> Document:
    side = card.get("input_size", -1)
    # The card's statistics are for colours from 0 to 1, and these are bytes.
    scaling = [
        {"type": "z-score", "mean": round(255 * mean, 6), "stddev": round(255 * std, 6)}
        for mean, std in zip(card.get("mean", ()), card.get("std", ()), strict=True)
    ]
    return {
        "name": "image",
        "description": "Colour bytes, made from the imagery as trainathon:preprocessing says.",
        "bands": BANDS,
        "input": {
            "shape": [-1, len(BANDS), side, side],
            "dim_order": ["batch", "bands", "height", "width"],
            "data_type": "uint8",
        },
        "value_scaling": scaling or None,
        "resize_type": "interpolation-linear",
    }


def _output(draft: Draft, card: Document) -> Document:
    side = card.get("output_size", -1)
    return {
        "name": "maps",
        "description": "The maps that trainathon:card lists. Outlines are traced from them.",
        "tasks": TASKS,
        "result": {
            "shape": [-1, len(card.get("output_maps", ())) or -1, side, side],
            "dim_order": ["batch", "channel", "height", "width"],
            "data_type": "float32",
        },
        "classification:classes": [
            {"value": value, "name": each.name, "description": each.title}
            for value, each in enumerate(draft.project.recipe.classes)
        ],
    }
