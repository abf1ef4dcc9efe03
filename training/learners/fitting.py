"""Training the head on cached features."""

from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch

from hub.progress import Progress
from training.learners.descent import Descent
from training.learners.embeddings import Embeddings, unpack
from training.learners.errors import NothingToLearn
from training.learners.ground import Examples
from training.learners.hardware import mixed_precision, side_by_side
from training.learners.head import Head
from training.learners.maps import MASK
from training.learners.masks import targets_for
from training.learners.samples import Sample, stack, views

BATCH = 8
LEAST_STEPS = 150


@dataclass(frozen=True)
class Effort:
    windows: int  # held in memory, at about half a megabyte each
    steps: int
    pace: float

    @classmethod
    def for_shapes(cls, count: int, learned: int) -> "Effort":
        """More shapes earn more work, up to a limit that keeps time and memory flat.

        A model that has `learned` some of them already is owed only the difference.
        """
        windows = int(np.interp(count, (0, 40, 200, 1200), (64, 160, 192, 640)))
        owed, spent = np.interp((count, learned), (0, 40, 200, 1200), (200, 450, 550, 2000))
        if not learned:
            return cls(windows, int(owed), pace=1)
        return cls(windows, max(int(owed - spent), LEAST_STEPS), pace=0.5)


def fit_head(
    head: Head, embeddings: Embeddings, examples: Examples, side: float, effort: Effort, progress: Progress
) -> None:
    """`side` is the width of a window on the ground."""
    targets = targets_for(examples)
    pool: list[Sample] = []
    windows = list(islice(views(examples, side), effort.windows))
    for window, (features, image) in zip(windows, side_by_side(embeddings.__getitem__, windows), strict=True):
        progress(0.4 * len(pool) / effort.windows, "Reading the imagery")
        pool.append(Sample(features, image, targets.draw(window, image)))
    if not any(sample.target.maps[MASK][sample.target.known].any() for sample in pool):
        raise NothingToLearn("No finished label lies on the imagery: finish a task that has one.")

    descent = Descent(head, effort.pace)
    rounds = effort.steps * BATCH // len(pool) + 1
    order = torch.cat([torch.randperm(len(pool)) for _ in range(rounds)]).split(BATCH)
    head.train()
    for step in range(effort.steps):
        progress(0.4 + 0.6 * step / effort.steps, "Learning")
        batch = stack([pool[index] for index in order[step].tolist()])
        with mixed_precision():
            output = head(unpack(batch.source), batch.image)
        descent.step(targets.loss(output, batch.target), step / effort.steps)
    head.eval()
