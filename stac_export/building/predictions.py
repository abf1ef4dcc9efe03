"""The champion's outlines over the whole area, kept apart from people's labels."""

import shapely

from hub.geo.geojson import write_collection
from hub.progress import Progress
from stac_export.building.contents import Contents
from stac_export.documents.overlays import predictions_collection, predictions_item
from stac_export.models import Collection
from training.models import Model
from training.predicting import predictions

KIND = Collection.Kind.PREDICTIONS


def write_predictions(contents: Contents, model: Model, progress: Progress) -> None:
    draft = contents.draft
    path = draft.new_folder(KIND, str(model.version)) / "predictions.geojson"
    marks = {"origin": "model", "model": model.pk}
    count = write_collection(
        path, ((key, shape, {**said, **marks}) for key, shape, said in predictions(draft.project, progress))
    )
    extent = shapely.envelope(draft.project.area or contents.extent)
    contents.add_item(predictions_item(draft, model, extent, path))
    contents.collections[KIND] = predictions_collection(draft, model, extent)
    contents.summary["predictions"] = count
    contents.notes.append(f"The {count:,} predictions are the model's alone. Nobody has checked them.")
