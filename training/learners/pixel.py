"""The pixel learner: outlines, lines or areas from examples, with a small head on a pretrained encoder."""

import copy
import json
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field, replace
from math import ceil
from pathlib import Path
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save
from torch import nn

from hub.progress import Progress, stage
from hub.shelves import Shelf, write_atomically
from training.learners import maps
from training.learners.confidence import BREAK_EVEN, Calibration, cheapest_cutoff
from training.learners.embeddings import Embeddings
from training.learners.encoder import Encoder
from training.learners.errors import NothingToLearn, UnusableModel
from training.learners.field import Field
from training.learners.fitting import Effort, fit_head
from training.learners.ground import Area, Examples, Outline, Pixels
from training.learners.head import Head
from training.learners.instances import LEAST_MASK
from training.learners.masks import METHODS
from training.learners.outlining import find_candidates
from training.learners.pooling import object_size
from training.learners.scoring import judge
from training.learners.transformer import MEAN, STD, TAPS, Transformer
from training.learners.tuning import Tuning
from training.learners.windows import CELLS, SIZE

FORMAT = 2  # of the saved file
OBJECT_SIZE = 42  # encoder pixels across the median object
MOST_ENLARGEMENT = 6
RESOLUTION_STEP = 2**0.25
# For lines and areas: other cut-offs to try, as shares of the usual, and what one must gain on validation.
OTHER_CUTOFFS, WORTH_CHANGING = (0.75, 1.25), 0.03
GRIDS, TUNED_GRIDS = 2, 4  # whoever can afford to tune can afford to look more often


@dataclass
class PixelModel:
    head: Head
    resolution: float  # frame units to an encoder pixel
    encoder_source: str
    encoder_key: str
    tuned: Encoder | None = None  # replaces the published encoder
    calibration: Calibration = field(default_factory=Calibration)
    cutoff: float = BREAK_EVEN
    learned: dict[str, int] = field(default_factory=dict)  # how many shapes, by the key of their imagery

    def predict(
        self,
        pixels: Pixels,
        encoder: Encoder,
        region: Area,
        *,
        shelf: Shelf,
        progress: Progress,
        cutoff: float | None = None,
    ) -> Iterator[Outline]:
        """Whole outlines that touch `region`, with a confidence of at least the cut-off. None overlap.

        Lines and areas are cut at its edge instead.
        """
        least = self.cutoff if cutoff is None else cutoff
        confidence = self.calibration.confidence
        source = self._field(pixels, encoder, shelf)
        if method := METHODS.get(self.head.shape):
            yield from method.find(source, region, least, progress)
            return
        for found in find_candidates(
            source, region, lambda evidence: confidence(evidence) >= least, progress
        ):
            yield Outline(found.shape, found.class_index, confidence(found.evidence))

    def calibrate(
        self, pixels: Pixels, encoder: Encoder, validation: Examples, shelf: Shelf, progress: Progress
    ) -> None:
        """Fit confidence and the cut-off to ground that the model has not learned from."""
        source = self._field(pixels, encoder, shelf)
        if self.head.shape in METHODS:
            self.cutoff = _best_cutoff(source, validation, progress)
            return
        found = list(find_candidates(source, validation.known, lambda _: True, progress))
        verdicts = judge([candidate.shape for candidate in found], validation)
        evidences = np.array([candidate.evidence for candidate in found])[verdicts.judged]
        right = verdicts.right[verdicts.judged]
        self.calibration = Calibration.fit(evidences, right)
        confidences = np.array([self.calibration.confidence(evidence) for evidence in evidences])
        self.cutoff = cheapest_cutoff(confidences, right, verdicts.true)

    def suits(self, encoder: Encoder) -> bool:
        return self.tuned is not None or encoder.key == self.encoder_key

    def encoder_in_use(self, published: Encoder) -> Encoder:
        if not self.suits(published):
            raise UnusableModel(
                f"This model was trained on other weights than those in {published.source}: "
                f"use {self.encoder_source}, or train a new one."
            )
        return self.tuned or published

    @property
    def grid_count(self) -> int:
        return TUNED_GRIDS if self.tuned else GRIDS

    def describe(self) -> dict[str, Any]:
        """Facts for a model card."""
        return {
            "architecture": f"Convolutional head on blocks {', '.join(map(str, TAPS))} of DINOv2",
            "encoder": self.encoder_source,
            "encoder_tuned": self.tuned is not None,
            "parameter_count": sum(weights.numel() for weights in self._networks().parameters()),
            "resolution": self.resolution,
            "input_size": SIZE,
            "mean": list(MEAN),
            "std": list(STD),
            "output_size": CELLS,
            "output_maps": [
                *maps.names(self.head.shape),
                *(f"class_{index}" for index in range(self.head.class_count)),
            ],
            "grids": self.grid_count,
            "cutoff": self.cutoff,
        } | (
            {"shape": self.head.shape, "further_bands": self.head.band_count}
            if self.head.shape in METHODS
            else {"least_mask": LEAST_MASK, "calibration": asdict(self.calibration)}
        )

    def save(self, path: Path) -> None:
        settings = {
            "format": FORMAT,
            "head": {
                name: getattr(self.head, name)
                for name in ("feature_count", "class_count", "shape", "band_count")
            },
            "calibration": asdict(self.calibration),
            "model": {
                name: getattr(self, name)
                for name in ("resolution", "encoder_source", "encoder_key", "cutoff", "learned")
            },
        }
        tensors = {name: value.contiguous() for name, value in self._networks().state_dict().items()}
        write_atomically(Path(path), save(tensors, {"settings": json.dumps(settings)}))

    @classmethod
    def load(cls, path: Path) -> "PixelModel":
        unusable = UnusableModel(
            f"{Path(path).name} is not a model that this version can read: train a new one."
        )
        try:
            with safe_open(path, "pt") as file:
                settings = json.loads(file.metadata()["settings"])
                parts: dict[str, dict[str, torch.Tensor]] = {"head": {}, "encoder": {}}
                for name in file.offset_keys():
                    part, _, rest = name.partition(".")
                    parts[part][rest] = file.get_tensor(name)
            if settings["format"] != FORMAT:
                raise unusable
            model = cls(Head(**settings["head"]).eval(), **settings["model"])
            model.calibration = Calibration(**settings["calibration"])
            model.head.load_state_dict(parts["head"])
            if parts["encoder"]:
                model.tuned = Encoder(model.encoder_source, Transformer(parts["encoder"]))
        except (OSError, SafetensorError, KeyError, TypeError, ValueError, RuntimeError) as error:
            raise unusable from error
        return model

    def _networks(self) -> nn.Module:
        return nn.ModuleDict({"head": self.head} | ({"encoder": self.tuned.network} if self.tuned else {}))

    def _field(self, pixels: Pixels, encoder: Encoder, shelf: Shelf) -> Field:
        embeddings = Embeddings(pixels, self.encoder_in_use(encoder), shelf)
        return Field(self.head, embeddings, self.resolution * SIZE, self.grid_count)


def train(
    pixels: Pixels,
    encoder: Encoder,
    training: Examples,
    validation: Examples,
    *,
    class_count: int,
    shelf: Shelf,
    previous: PixelModel | None = None,
    deep: bool = False,
    seed: int = 0,
    progress: Progress,
) -> PixelModel:
    """Learn from `training`, and fit confidence on `validation`, which may be empty.

    A compatible `previous` model is the starting point, its tuned encoder included, and is left unchanged.
    `deep` tunes the encoder too. `progress` is called often, and cancels by raising.
    """
    training = training.within(training.known)
    if not training.shapes:
        raise NothingToLearn("No finished ground has a label on it yet: finish a task that has one.")
    torch.manual_seed(seed)
    resolution, method = working_resolution(pixels, training), METHODS.get(training.shape)
    if previous and _can_continue(previous, encoder, class_count, resolution):
        model = replace(previous, head=copy.deepcopy(previous.head))
    else:
        band_count = len(pixels.render((0, 0, 1, 1), 1, 1)) - 4 if method else 0
        head = Head(encoder.network.feature_count, class_count, training.shape, band_count)
        model = PixelModel(head, resolution, encoder.source, encoder.key)
    count = ceil(method.amount(training, resolution * SIZE / CELLS)) if method else len(training.shapes)
    effort = Effort.for_shapes(count, model.learned.get(pixels.key, 0))
    model.learned = {pixels.key: count}

    start, side = model.tuned or encoder, model.resolution * SIZE
    tuning = Tuning(model.head, start, pixels, training, side, shelf) if deep else None
    fitted = 0.1 if deep else 0.9
    if not (tuning and tuning.resume()):
        embeddings = Embeddings(pixels, start, shelf)
        fit_head(model.head, embeddings, training, side, effort, stage(progress, 0, fitted))
    if tuning:
        model.tuned = tuning.run(stage(progress, fitted, 0.9))
    model.calibrate(pixels, encoder, validation, shelf, stage(progress, 0.9, 1))
    return model


def working_resolution(pixels: Pixels, examples: Examples) -> float:
    """Follows the size of the objects, in steps, so that a few more labels keep the same embeddings."""
    if method := METHODS.get(examples.shape):
        ideal = method.cell_size(pixels, examples) * CELLS / SIZE
    else:
        ideal = object_size(examples.shapes) / OBJECT_SIZE
    steps = np.log(max(ideal / pixels.resolution, 1 / MOST_ENLARGEMENT)) / np.log(RESOLUTION_STEP)
    return pixels.resolution * RESOLUTION_STEP ** round(steps)


def _best_cutoff(source: Field, validation: Examples, progress: Progress) -> float:
    method = METHODS[source.head.shape]
    if not validation.shapes:
        return method.CUTOFF

    def worth(share: float) -> float:
        found = list(method.find(source, validation.known, share * method.CUTOFF, progress))
        return method.score(found, validation)[method.HEADLINE] - WORTH_CHANGING * (share != 1)

    return method.CUTOFF * max((1, *OTHER_CUTOFFS), key=worth)


def _can_continue(previous: PixelModel, encoder: Encoder, class_count: int, resolution: float) -> bool:
    steps_apart = abs(np.log(previous.resolution / resolution) / np.log(RESOLUTION_STEP))
    return previous.suits(encoder) and previous.head.class_count == class_count and steps_apart < 1.5
