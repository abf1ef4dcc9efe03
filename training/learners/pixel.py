"""The pixel learner: outlines from examples, with a small head on a pretrained encoder."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import shapely
import torch
from safetensors import safe_open
from safetensors.torch import save

from training.learners.embeddings import Embeddings, write_atomically
from training.learners.encoder import Encoder
from training.learners.errors import NothingToLearn
from training.learners.field import Field
from training.learners.fitting import fit_head
from training.learners.ground import Area, Examples, Outline, Pixels, Progress
from training.learners.hardware import device
from training.learners.head import MAPS, Head
from training.learners.outlining import find_candidates
from training.learners.transformer import MEAN, STD
from training.learners.windows import SIZE

OBJECT_SIZE = 49  # encoder pixels across the median object


@dataclass
class PixelModel:
    head: Head
    encoder_source: str
    resolution: float
    cutoff: float

    def predict(
        self,
        pixels: Pixels,
        encoder: Encoder,
        region: Area,
        *,
        cache_dir: Path,
        progress: Progress,
        cutoff: float | None = None,
    ) -> Iterator[Outline]:
        field = Field(self.head, Embeddings(pixels, encoder, cache_dir), self.resolution * SIZE)
        for candidate in find_candidates(field, region, progress):
            if candidate.quality >= (self.cutoff if cutoff is None else cutoff):
                yield Outline(candidate.shape, candidate.class_index, candidate.quality)

    def describe(self) -> dict[str, Any]:
        return {
            "architecture": "Convolutional head on DINOv2",
            "encoder": self.encoder_source,
            "parameter_count": sum(weights.numel() for weights in self.head.parameters()),
            "resolution": self.resolution,
            "input_size": SIZE,
            "mean": list(MEAN),
            "std": list(STD),
            "output_maps": list(MAPS),
            "cutoff": self.cutoff,
        }

    def save(self, path: Path) -> None:
        settings = {
            "encoder_source": self.encoder_source,
            "resolution": self.resolution,
            "cutoff": self.cutoff,
        }
        shape = [self.head.feature_count, self.head.class_count]
        tensors = {name: value.contiguous() for name, value in self.head.state_dict().items()}
        write_atomically(
            Path(path), save(tensors, {"settings": json.dumps(settings), "head": json.dumps(shape)})
        )

    @classmethod
    def load(cls, path: Path) -> "PixelModel":
        with safe_open(path, "pt") as file:
            head = Head(*json.loads(file.metadata()["head"]))
            head.load_state_dict({name: file.get_tensor(name) for name in list(file.keys())})
            head.to(device(), memory_format=torch.channels_last)  # type: ignore[call-overload]
            return cls(head.eval(), **json.loads(file.metadata()["settings"]))


def train(
    pixels: Pixels,
    encoder: Encoder,
    training: Examples,
    validation: Examples,
    *,
    class_count: int,
    cache_dir: Path,
    previous: PixelModel | None = None,
    deep: bool = False,
    seed: int = 0,
    progress: Progress,
) -> PixelModel:
    if not training.shapes:
        raise NothingToLearn("No finished ground has an outline on it yet: finish a task that has one.")
    resolution = float(np.median(np.sqrt(shapely.area(training.shapes)))) / OBJECT_SIZE
    torch.manual_seed(seed)
    head = Head(encoder.network.feature_count, class_count)
    head.to(device(), memory_format=torch.channels_last)  # type: ignore[call-overload]
    warm = False
    if (
        previous
        and previous.head.class_count == class_count
        and 0.8 < previous.resolution / resolution < 1.25
    ):
        head.load_state_dict(previous.head.state_dict())
        resolution, warm = previous.resolution, True
    fit_head(head, Embeddings(pixels, encoder, cache_dir), training, resolution * SIZE, warm, seed, progress)
    return PixelModel(head, encoder.source, resolution, cutoff=0.5)
