"""The learner, set up for one project. Importing this module loads torch."""

import dataclasses
import functools
from collections.abc import Iterator
from typing import Any

import shapely
from django.conf import settings

from hub.cache import cache_dir
from hub.files import stored_path
from hub.imagery.layer import layer_of
from hub.progress import Progress
from hub.projects.models import Project
from training.examples import Lesson
from training.learners import pixel
from training.learners.encoder import load_encoder
from training.learners.ground import Examples, Outline
from training.learners.pixel import PixelModel
from training.learners.scoring import score
from training.models import Model

_encoder = functools.lru_cache(maxsize=1)(load_encoder)


def load(model: Model) -> PixelModel:
    return PixelModel.load(stored_path(model.weights))


class Workshop:
    def __init__(self, project: Project) -> None:
        self.project = project
        self.layer = layer_of(project)
        self.encoder = _encoder(settings.ENCODER)
        self.cache = cache_dir("embeddings")

    def fit(self, lesson: Lesson, previous: PixelModel | None, deep: bool, progress: Progress) -> PixelModel:
        return pixel.train(
            self.layer,
            self.encoder,
            lesson.training,
            lesson.validation,
            class_count=len(self.project.recipe.classes),
            cache_dir=self.cache,
            previous=previous,
            deep=deep,
            progress=progress,
        )

    def outlines(self, model: PixelModel, region: shapely.Geometry, progress: Progress) -> Iterator[Outline]:
        """What the model finds in a region of the plane."""
        return model.predict(self.layer, self.encoder, region, cache_dir=self.cache, progress=progress)

    def metrics(self, model: PixelModel, examples: Examples, progress: Progress) -> dict[str, Any]:
        """Empty if the examples hold nothing to find."""
        if not examples.shapes:
            return {}
        result = score(list(self.outlines(model, examples.known, progress)), examples)
        return dataclasses.asdict(result) if result.true else {}
