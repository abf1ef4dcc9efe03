"""A project's footprints, as the object learner is given them."""

import functools
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np
import shapely
from django.conf import settings

from hub.attachments.photos import photo_paths
from hub.cache import cache_dir
from hub.geo.matching import as_array
from hub.geo.plane import to_plane
from hub.imagery.layer import layer_of
from hub.imagery.models import Imagery
from hub.progress import Progress, stage
from hub.projects.models import Project
from labeling.tasks.batches import footprints_by_split, groups_of
from training.grades.assessment import inputs_of
from training.learners.errors import UnusableModel, WeightsUnavailable
from training.learners.objects.digests import Digests, Projection
from training.learners.objects.model import IMAGERY, PHOTOS, Evidence, ObjectModel
from training.learners.objects.neighbours import blocks_of
from training.learners.objects.sources import Overhead, Photos, Source
from training.learners.objects.views import Scene
from training.learners.published import locate
from training.weights import encoder_weights

if TYPE_CHECKING:
    from training.learners.encoder import Encoder


@dataclass(frozen=True)
class Graded:
    """Accepted labels. `truth` is a class's index, or a number."""

    rows: np.ndarray
    truth: np.ndarray

    def where(self, kept: np.ndarray) -> Self:
        return replace(self, rows=self.rows[kept], truth=self.truth[kept])


class Things:
    """Rows are in the order of the footprints' ids."""

    def __init__(self, project: Project) -> None:
        # Read first: a change meanwhile then counts as news.
        self.project, self.inputs = project, inputs_of(project)
        rows = list(project.footprints.order_by("pk").values_list("pk", "geometry", "columns"))
        self.ids = np.array([row[0] for row in rows], np.int64)
        self.geometry, self.columns = as_array([row[1] for row in rows]), [row[2] for row in rows]
        roles = project.layers.exclude(role=Imagery.Role.DELIVERY).values_list("role", flat=True)
        self.layers = {role: layer_of(project, role) for role in roles}

    @functools.cached_property
    def shapes(self) -> np.ndarray:
        return to_plane(self.geometry)

    @functools.cached_property
    def places(self) -> np.ndarray | None:
        return shapely.bounds(self.shapes).reshape(-1, 2, 2).mean(axis=1) if self.layers else None

    @property
    def plan(self) -> str:
        if self.project.recipe.forecast:
            return "forecast"
        return "change" if Imagery.Role.BEFORE in self.layers else "now"

    @functools.cached_property
    def splits(self) -> np.ndarray:
        splits = np.full(len(self.ids), "", object)
        for split, ids in footprints_by_split(self.project).items():
            splits[np.isin(self.ids, ids)] = split
        return splits

    @functools.cached_property
    def _graded(self) -> Graded:
        recipe = self.project.recipe
        answer = "value" if recipe.number else "class_name"
        said = dict(
            self.project.labels.filter(**{f"{answer}__isnull": False}).values_list("footprint", answer)
        )
        rows = np.flatnonzero(np.isin(self.ids, list(filter(None, said))))
        answers = [said[key] for key in self.ids[rows].tolist()]
        if recipe.number:
            return Graded(rows, np.array(answers, float))
        return Graded(rows, np.array(list(map(recipe.class_names.index, answers)), int))

    def graded(self, *splits: str) -> Graded:
        return self._graded.where(np.isin(self.splits[self._graded.rows], splits))

    def groups(self, rows: np.ndarray) -> np.ndarray:
        """Which of these rows must be held out together."""
        if self.places is not None:
            return blocks_of(self.places[rows])
        return np.array([self._groups.get(key, "") for key in self.ids[rows].tolist()])

    @functools.cached_property
    def _groups(self) -> dict[int, str]:
        return groups_of(self.project)

    def sources(self, plan: str) -> dict[str, Source]:
        found: dict[str, Source] = {}
        if self.layers and len(self.ids):
            now, before = self.layers[Imagery.Role.CURRENT], self.layers.get(Imagery.Role.BEFORE)
            # An organiser's offset fits footprints to the imagery that people map on.
            is_fitted = bool(self.project.offset_east or self.project.offset_north)
            scene = Scene(now, before if plan == "change" else None, fits_before=not is_fitted)
            found[IMAGERY] = Overhead(
                Scene(before or now) if plan == "forecast" else scene, self.shapes, plan
            )
        if photos := photo_paths(self.project):
            found[PHOTOS] = Photos([photos.get(key, []) for key in self.ids.tolist()])
        return found

    def evidence(self, progress: Progress) -> tuple[Evidence, dict[str, Projection]]:
        sources, digests, projections = self.sources(self.plan), {}, {}
        for number, (name, source) in enumerate(sources.items()):
            report = stage(progress, number / len(sources), (number + 1) / len(sources))
            digests[name], projections[name] = shelf().with_projection(source, report)
        return Evidence(self.columns, digests, self.places), projections

    def evidence_for(self, model: ObjectModel, progress: Progress) -> Evidence:
        """As a model that was trained on other things reads it."""
        if model.kernels and model.encoder != settings.ENCODER:
            raise UnusableModel(
                "This model was trained with another encoder than the hub's: train a new one."
            )
        digests = {
            name: shelf().of(source, model.projections[name], progress)
            for name, source in self.sources(model.plan).items()
            if name in model.kernels
        }
        return Evidence(self.columns, digests, self.places)


def shelf() -> Digests:
    with encoder_weights():
        weights = locate(settings.ENCODER)
        if not weights.is_file():
            raise WeightsUnavailable(str(weights))
    # The file stands for its weights, so that a retrain need not load them, or torch.
    identity = f"{weights.resolve()} {weights.stat().st_size} {weights.stat().st_mtime}"
    return Digests(cache_dir("digests"), identity, _encoder)


def _encoder() -> "Encoder":
    from training.workshop import published_encoder

    return published_encoder(settings.ENCODER)
