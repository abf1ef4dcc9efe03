"""The champion's outlines, in longitude and latitude."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import shapely

from hub.errors import Conflict
from hub.files import replacing
from hub.geo.geojson import Feature
from hub.geo.plane import to_lonlat, to_plane
from hub.geo.polygons import only_polygons
from hub.imagery.models import stack_of
from hub.progress import Progress
from hub.projects.models import Project
from hub.spreadsheets import csv_bytes
from labeling.tasks.models import Suggestion
from training.models import Model, champion_of

# A tenth of a millimetre: short in GeoJSON, and fine enough to keep corners square.
DECIMALS = 9


class Predictor:
    def __init__(self, model: Model) -> None:
        from training.workshop import Workshop, load

        self.model, self.workshop, self.fitted = model, Workshop(model.project), load(model)

    def find(self, region: shapely.Geometry, progress: Progress) -> Iterator[Suggestion]:
        """Unsaved suggestions, with no task yet, for whatever touches the region, or is cut to it."""
        names = self.model.project.recipe.class_names
        for outline in self.workshop.outlines(self.fitted, to_plane(region), progress):
            exact = to_lonlat(outline.shape)
            rounded = shapely.transform(exact, lambda xy: np.round(xy, DECIMALS))
            yield Suggestion(
                model_id=self.model.pk,
                geometry=rounded if rounded.is_valid else exact,
                class_name=names[outline.class_index],
                confidence=round(float(outline.confidence), 3),
            )


def predictions(project: Project, progress: Progress) -> Iterator[Feature]:
    """The champion alone, over the whole area. Labels play no part."""
    champion = champion_of(project)
    if champion is None:
        raise Conflict(f"{project} has no model yet. Train one first: trainathon train {project.slug}")
    if project.recipe.learner == "object":
        from training.grades.predicting import predicted_grades

        yield from predicted_grades(champion, progress)
        return
    ground = project.area & stack_of(project)[0].coverage
    for found in Predictor(champion).find(only_polygons(ground), progress):
        yield (
            None,
            found.geometry,
            {"class": found.class_name, "confidence": found.confidence, "model": champion.version},
        )


def write_properties(path: Path, features: Iterable[Feature]) -> int:
    """Predicted grades as CSV, with a column for each class's chance."""
    rows = []
    for _key, _shape, properties in features:
        row = dict(properties)
        chances = row.pop("probabilities", None)
        rows.append(
            row | ({f"p_{name}": each for name, each in chances.items()} if isinstance(chances, dict) else {})
        )
    header = list(dict.fromkeys(name for row in rows for name in row))
    with replacing(path) as draft:
        draft.write_bytes(csv_bytes([header, *([row.get(name) for name in header] for row in rows)]))
    return len(rows)
