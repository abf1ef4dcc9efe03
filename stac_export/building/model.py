"""Writing the champion into a release."""

from pathlib import Path

from stac_export.building.contents import Contents
from stac_export.building.draft import Draft
from stac_export.building.grade_model import write_grade_model
from stac_export.building.terms import SHAREABLE, sources_of
from stac_export.building.traces import too_revealing, traces_in
from stac_export.building.weights import WEIGHTS, copy_weights, look_of_chips, write_onnx
from stac_export.documents import pixel_model
from stac_export.documents.model import KIND, Particulars, model_collection, model_item
from training.examples import learnable_submissions
from training.models import Model


def write_model(contents: Contents, model: Model | None) -> None:
    draft, extent = contents.draft, contents.extent
    contents.summary["model"] = None
    if model is None:
        if draft.project.recipe.learner:
            contents.notes.append("No model had been trained yet, so this release has none.")
        return
    grades = draft.project.recipe.learner == "object"
    if reason := _too_closed(draft, model) or (grades and too_revealing(draft, model)):
        contents.notes.append(f"The model is left out, because {reason}.")
        return
    folder = draft.new_folder(KIND, str(model.version))
    particulars = (write_grade_model if grades else _write_pixel_model)(draft, model, folder)
    submissions = folder / "submissions.csv"
    submissions.write_text("".join(f"{each}\n" for each in ["submission", *model.submission_ids]))
    contents.summary["model"] = {
        "id": model.pk,
        "version": model.version,
        "label_count": model.label_count,
        "basis": model.get_basis_display(),
        "metric": model.metric,
        "metrics": model.metrics,
        "licences": draft.terms.model_licences(sources_of(model)),
        "onnx": "onnx" in particulars.assets,
    }
    contents.add_item(model_item(draft, model, extent, particulars, submissions))
    contents.collections[KIND] = model_collection(draft, model, extent)
    contents.notes += _notes(draft, model, particulars)
    if grades:
        chips = list(particulars.properties["trainathon:preprocessing"].get("looks", ()))
        contents.summary["model"] |= {"sources": model.card["sources"], "chips": chips}
        contents.notes.append(traces_in(model))


def _too_closed(draft: Draft, model: Model) -> str:
    closed = [each for each in draft.terms.model_licences(sources_of(model)) if not SHAREABLE.match(each)]
    return f"it started from one licensed {closed[0]}" if draft.is_public and closed else ""


def _write_pixel_model(draft: Draft, model: Model, folder: Path) -> Particulars:
    weights, onnx, look = folder / WEIGHTS, folder / "model.onnx", look_of_chips(draft, draft.imagery)
    copy_weights(model, weights)
    return pixel_model.particulars_of(draft, model, weights, onnx if write_onnx(model, onnx) else None, look)


def _notes(draft: Draft, model: Model, particulars: Particulars) -> list[str]:
    notes = []
    if model.is_borrowed:
        notes.append(f"{model} was trained elsewhere, not on these labels.")
    elif set(model.submission_ids) != learnable_submissions(draft.project):
        notes.append(f"{model} was trained before the last changes to these labels.")
    if draft.project.recipe.forecast:
        notes.append(f"{model} is a forecast. Its scores on this event say little about the next one.")
    if "onnx" not in particulars.assets:
        notes.append(
            f"{model} has no ONNX file, as the hub could not load it with the encoder that it learned on."
        )
    return notes
