"""Writing the champion into a release."""

from dataclasses import asdict

import rasterio

from hub.imagery.layer import layer_of
from hub.imagery.look import data_bands
from stac_export.building.contents import Contents
from stac_export.building.draft import Draft
from stac_export.building.terms import SHAREABLE, sources_of
from stac_export.building.weights import copy_weights, write_onnx
from stac_export.documents.model import KIND, ModelFiles, model_collection, model_item
from stac_export.documents.parts import Document
from training.examples import learnable_submissions
from training.models import Model


def write_model(contents: Contents, model: Model | None) -> None:
    draft, extent = contents.draft, contents.extent
    if model is None:
        contents.summary["model"] = None
        if draft.project.recipe.learner:
            contents.notes.append("No model had been trained yet, so this release has none.")
        return
    closed = [each for each in draft.terms.model_licences(sources_of(model)) if not SHAREABLE.match(each)]
    if draft.is_public and closed:
        contents.summary["model"] = None
        contents.notes.append(f"The model is left out, because it started from one licensed {closed[0]}.")
        return
    files = _write_files(draft, model)
    contents.summary["model"] = {
        "id": model.pk,
        "version": model.version,
        "label_count": model.label_count,
        "basis": model.get_basis_display(),
        "metric": model.metric,
        "metrics": model.metrics,
        "licences": draft.terms.model_licences(sources_of(model)),
        "onnx": files.onnx is not None,
    }
    contents.add_item(model_item(draft, model, extent, files, _look_of_chips(draft) if draft.current else {}))
    contents.collections[KIND] = model_collection(draft, model, extent)
    contents.notes += _notes(draft, model, files)


def _write_files(draft: Draft, model: Model) -> ModelFiles:
    folder = draft.new_folder(KIND, str(model.version))
    weights, onnx, submissions = (
        folder / name for name in ("weights.safetensors", "model.onnx", "submissions.csv")
    )
    copy_weights(model, weights)
    submissions.write_text("".join(f"{each}\n" for each in ["submission", *model.submission_ids]))
    return ModelFiles(weights, onnx if write_onnx(model, onnx) else None, submissions)


def _look_of_chips(draft: Draft) -> Document:
    """Chips have no alpha band, so any band that came after it has another number."""
    layer = layer_of(draft.project)
    with rasterio.open(layer.paths[0]) as raster:
        kept = data_bands(raster)
    look = asdict(layer.look) | {"bands": [sum(each <= band for each in kept) for band in layer.look.bands]}
    return {name: value for name, value in look.items() if name != "levels" or draft.project.recipe.is_cut}


def _notes(draft: Draft, model: Model, files: ModelFiles) -> list[str]:
    notes = []
    if model.is_borrowed:
        notes.append(f"{model} was trained elsewhere, not on these labels.")
    elif set(model.submission_ids) != learnable_submissions(draft.project):
        notes.append(f"{model} was trained before the last changes to these labels.")
    if files.onnx is None:
        notes.append(
            f"{model} has no ONNX file, as the hub could not load it with the encoder that it learned on."
        )
    return notes
