"""The learner, set up for some imagery. Importing this module loads torch."""

import dataclasses
import functools
import secrets
from collections.abc import Iterator
from typing import Any

import numpy as np
import shapely
from django.conf import settings

from hub.imagery.layer import EveryBand, layer_of
from hub.progress import Progress
from hub.projects.models import Project
from hub.storage.files import stored_path, storing
from hub.storage.sharing import shelf
from training.learners import pixel
from training.learners.embeddings import Embeddings
from training.learners.encoder import Encoder, load_encoder
from training.learners.ground import Examples, Outline, Pixels
from training.learners.masks import METHODS
from training.learners.pixel import PixelModel
from training.learners.scoring import score
from training.learners.variety import appearance
from training.models import BaseModel, Model
from training.weights import encoder_weights


@functools.lru_cache(maxsize=1)
def published_encoder(source: str) -> Encoder:
    with encoder_weights():
        return load_encoder(source)


def load(model: Model | BaseModel, object_size: float | None = None) -> PixelModel:
    """A stored model, set to look for objects of this size if one is given."""
    fitted = PixelModel.load(stored_path(model.weights))
    if object_size:
        fitted = dataclasses.replace(fitted, resolution=fitted.resolution * object_size / model.object_size)
    return fitted


def store(fitted: PixelModel, folder: str) -> str:
    name = f"{folder}/models/{secrets.token_hex(8)}.safetensors"
    with storing(name) as draft:
        fitted.save(draft)
    return name


def _pixels_of(project: Project) -> Pixels:
    return EveryBand(layer_of(project)) if project.recipe.is_cut else layer_of(project)


class Workshop:
    def __init__(self, subject: Project | Pixels) -> None:
        self.layer = _pixels_of(subject) if isinstance(subject, Project) else subject
        self.encoder = published_encoder(settings.ENCODER)
        self.shelf = shelf("embeddings")

    def fit(self, training: Examples, validation: Examples, progress: Progress, **options: Any) -> PixelModel:
        return pixel.train(
            self.layer, self.encoder, training, validation, shelf=self.shelf, progress=progress, **options
        )

    def outlines(
        self, model: PixelModel, region: shapely.Geometry, progress: Progress, cutoff: float | None = None
    ) -> Iterator[Outline]:
        """What the model finds in a region of the plane."""
        return model.predict(
            self.layer, self.encoder, region, shelf=self.shelf, progress=progress, cutoff=cutoff
        )

    def metrics(self, model: PixelModel, examples: Examples, progress: Progress) -> dict[str, Any]:
        """Empty if the examples hold nothing to find."""
        if not examples.shapes:
            return {}
        found, method = list(self.outlines(model, examples.known, progress)), METHODS.get(examples.shape)
        result = method.score(found, examples) if method else dataclasses.asdict(score(found, examples))
        return result if result["true"] else {}

    def appearance(self, region: shapely.Geometry) -> np.ndarray:
        return appearance(Embeddings(self.layer, self.encoder, self.shelf), region)
