"""Which windows a model learns from."""

from collections.abc import Sequence
from itertools import count
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from training.learners.ground import Examples, square, squares_over
from training.learners.hardware import device
from training.learners.targets import Target
from training.learners.windows import Window


class Sample(NamedTuple):
    source: Tensor  # what the network starts from: features, or pixels when the encoder is tuned too
    image: Tensor
    target: Target


def stack(samples: Sequence[Sample]) -> Sample:
    def join(tensors: Sequence[Tensor]) -> Tensor:
        return torch.stack(list(tensors)).to(device())

    sources, images, targets = zip(*samples, strict=True)
    return Sample(join(sources), join(images), Target(*map(join, zip(*targets, strict=True))))


def choose_windows(examples: Examples, side: float, wanted: int) -> list[Window]:
    """Varied views of known ground, in proportion to how much each square of a fixed grid has to teach.

    A square's views depend only on its position, so more ground reuses the embeddings already made.
    """
    places = squares_over(examples.known, side)
    shares = np.array([examples.known.intersection(square(*place, side)).area / side**2 for place in places])
    ranked = []
    for (column, row), share in zip(places, shares, strict=True):
        random = np.random.default_rng([column % 2**32, row % 2**32])
        phase = random.random()
        for turn in count():
            if turn > wanted * share / shares.sum() + 1 or not share:
                break
            ranked.append(((turn + phase) / share, Window.upright(column, row, side).varied(random)))
    return [window for _, window in sorted(ranked, key=lambda pair: pair[0])[:wanted]]
