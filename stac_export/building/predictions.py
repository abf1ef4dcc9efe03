"""What the champion finds or grades over the whole area, kept apart from people's labels."""

import shapely

from hub.geo.geojson import write_collection, written_features
from hub.progress import Progress
from hub.projects.models import Project
from stac_export.building.contents import Contents
from stac_export.documents.overlays import predictions_collection, predictions_item
from stac_export.models import Collection
from training.models import Model
from training.predicting import predictions, write_properties

KIND = Collection.Kind.PREDICTIONS


def write_predictions(contents: Contents, model: Model, progress: Progress) -> None:
    draft = contents.draft
    path = draft.new_folder(KIND, str(model.version)) / "predictions.geojson"
    marks = {"origin": "model", "model": model.pk}
    count = write_collection(
        path, ((key, shape, {**said, **marks}) for key, shape, said in predictions(draft.project, progress))
    )
    sheet = path.with_suffix(".csv") if draft.project.recipe.shape == "grade" else None
    if sheet:
        write_properties(sheet, ((None, None, each["properties"]) for each in written_features(path)))
    extent = _extent(draft.project)
    contents.add_item(predictions_item(draft, model, extent, path, sheet))
    contents.collections[KIND] = predictions_collection(draft, model, extent, bool(contents.summary["model"]))
    contents.summary["predictions"] = count
    contents.notes.append(f"The {count:,} predictions are the model's alone. Nobody has checked them.")


def _extent(project: Project) -> shapely.Geometry:
    """Empty for a table whose rows have no place."""
    if project.area:
        return shapely.envelope(project.area)
    places = project.footprints.values_list("geometry", flat=True)
    return shapely.GeometryCollection(list(filter(None, places))).envelope
