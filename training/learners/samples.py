"""Which windows a model learns from."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import shapely
import torch
from torch import Tensor

from training.learners.ground import Examples, squares_over
from training.learners.hardware import device
from training.learners.targets import Target
from training.learners.windows import Window

EMPTY_SHARE = 0.4  # of views with no shape near their middle are kept: open country has less to teach
MOST_TURNS = 5000


class Sample(NamedTuple):
    source: Tensor  # what the network starts from: features, or pixels when the encoder is tuned too
    image: Tensor
    target: Target


def stack(samples: Sequence[Sample]) -> Sample:
    def join(tensors: Sequence[Tensor]) -> Tensor:
        return torch.stack(list(tensors)).to(device())

    sources, images, targets = zip(*samples, strict=True)
    return Sample(join(sources), join(images), Target(*map(join, zip(*targets, strict=True))))


def views(examples: Examples, side: float) -> Iterator[Window]:
    """Varied windows centred on known ground and spread evenly over it, more than any training needs.

    The squares of a fixed grid take turns, and what a square offers depends only on where it is. So the
    first views of a project that has grown are mostly those that were embedded for it before.
    """
    step = side / 2
    places = sorted(squares_over(examples.known, step), key=hash)
    shapes = shapely.STRtree(examples.shapes)
    shapely.prepare(examples.known)
    for turn in range(MOST_TURNS):
        for place in places:
            random = np.random.default_rng([place[0] % 2**32, place[1] % 2**32, turn])
            centre = shapely.Point((place + random.random(2)) * step)
            window = Window.varied(centre.x, centre.y, side, random)
            if examples.known.contains(centre) and (
                random.random() < EMPTY_SHARE or shapes.query(centre, "dwithin", step / 2).size
            ):
                yield window
