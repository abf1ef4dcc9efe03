"""Each window is embedded once, and kept on a shelf."""

import hashlib
from contextlib import suppress
from typing import NamedTuple

import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import Tensor
from torch.nn import functional

from hub.shelves import Shelf
from training.learners.encoder import Encoder
from training.learners.ground import Pixels
from training.learners.hardware import fast_dtype
from training.learners.windows import CELLS, PATCHES, Window

# Features have unit variance, so a byte each is enough: it halves the cache and the training pool.
FEATURE_STEP = 1 / 8
PIXELS_PER_CELL = 2


class Embedding(NamedTuple):
    features: Tensor  # int8 (row, column, feature), in steps of FEATURE_STEP
    image: Tensor  # uint8 (y, x, RGBA and any further bands), at PIXELS_PER_CELL


def shrink(image: Tensor) -> Tensor:
    """A rendered window at the size that the head reads."""
    side = CELLS * PIXELS_PER_CELL
    planes = functional.interpolate(image[None].permute(0, 3, 1, 2), side, mode="bilinear", antialias=True)
    return planes[0].permute(1, 2, 0).contiguous()


def has_imagery(image: Tensor) -> Tensor:
    """Which cells of a shrunk window show something."""
    return image[::PIXELS_PER_CELL, ::PIXELS_PER_CELL, 3] > 127


def unpack(features: Tensor) -> Tensor:
    return features.to(fast_dtype()).mul_(FEATURE_STEP)


class Embeddings:
    def __init__(self, pixels: Pixels, encoder: Encoder, shelf: Shelf) -> None:
        self.pixels = pixels
        self.encoder = encoder
        self.shelf = shelf

    def __getitem__(self, window: Window) -> Embedding:
        name = self.name_of(window)
        with suppress(OSError, SafetensorError):
            return Embedding(**load(self.shelf.read(name)))
        embedding = self._embed(window)
        with suppress(OSError):  # a trimmed folder or a full disk costs only time
            self.shelf.write(name, save(embedding._asdict()))
        return embedding

    def name_of(self, window: Window) -> str:
        identity = repr((self.pixels.key, self.encoder.key, PATCHES, window))
        return f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.safetensors"

    def _embed(self, window: Window) -> Embedding:
        image = torch.from_numpy(window.render(self.pixels))
        if image[..., 3].any():
            features = self.encoder.embed(image[None, ..., :3])[0]
        else:
            features = torch.zeros(PATCHES, PATCHES, self.encoder.network.feature_count)
        steps = (features / FEATURE_STEP).round().clamp(-127, 127)
        return Embedding(steps.to("cpu", torch.int8).contiguous(), shrink(image))
