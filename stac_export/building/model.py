"""The champion's files."""

from stac_export.building.contents import Contents
from stac_export.building.terms import SHAREABLE
from stac_export.building.weights import copy_weights
from stac_export.documents.model import model_collection, model_item
from stac_export.models import Collection
from training.examples import learnable_submissions
from training.models import Model

KIND = Collection.Kind.MODEL


def write_model(contents: Contents, model: Model | None) -> None:
    draft = contents.draft
    if model is None:
        contents.summary["model"] = None
        if draft.project.recipe.learner:
            contents.notes.append("No model had been trained yet, so this release has none.")
        return
    closed = [each for each in draft.terms.model_licences(model.ancestry) if not SHAREABLE.match(each)]
    if draft.is_public and closed:
        contents.summary["model"] = None
        contents.notes.append(f"The model is left out, because it started from one licensed {closed[0]}.")
        return
    folder = draft.new_folder(KIND, str(model.version))
    weights, submissions = folder / "weights.safetensors", folder / "submissions.csv"
    copy_weights(model, weights)
    submissions.write_text("".join(f"{each}\n" for each in ["submission", *model.submission_ids]))
    contents.add_item(model_item(draft, model, contents.extent, weights, submissions))
    contents.collections[KIND] = model_collection(draft, model, contents.extent)
    contents.summary["model"] = {
        "id": model.pk,
        "version": model.version,
        "label_count": model.label_count,
        "basis": model.get_basis_display(),
        "metrics": model.metrics,
        "licences": draft.terms.model_licences(model.ancestry),
    }
    if model.is_borrowed:
        contents.notes.append(f"{model} was trained elsewhere, not on these labels.")
    elif set(model.submission_ids) != learnable_submissions(draft.project):
        contents.notes.append(f"{model} was trained before the last changes to these labels.")
