"""What the head should answer for lines and areas: one map and a class, with no separate objects."""

import numpy as np
import shapely
import torch
from torch import Tensor
from torch.nn import functional

from training.learners import areas, lines, maps
from training.learners.embeddings import has_imagery
from training.learners.ground import Examples
from training.learners.targets import CELL_CENTRES, Target, Targets
from training.learners.windows import CELLS, Window

# All that differs between them. The two modules have the same functions.
METHODS = {"line": lines, "area": areas}
NEARBY = 8  # cells: a line outside a window still shows at its rim


class Masks(Targets):
    def draw(self, window: Window, image: Tensor) -> Target:
        xs, ys = window.to_ground(CELL_CENTRES / CELLS).transpose(2, 0, 1)
        cell, method = window.side / CELLS, METHODS[self.examples.shape]
        mask, classes = np.zeros((CELLS, CELLS)), np.zeros((CELLS, CELLS), np.uint8)
        for index in sorted(self.index.query(window.footprint.buffer(NEARBY * cell), "intersects")):
            drawn = method.draw(self.examples.shapes[index], xs, ys, cell)
            classes[drawn > mask] = self.examples.classes[index]
            # Pieces of one area share the cells along a border between tasks.
            mask = np.maximum(mask, drawn) if method is lines else np.minimum(mask + drawn, 1)
        known = torch.from_numpy(shapely.contains_xy(self.examples.known, xs, ys)) & has_imagery(image)
        return Target(torch.from_numpy(mask[None]).half(), torch.empty(0), torch.from_numpy(classes), known)

    def loss(self, output: Tensor, target: Target) -> Tensor:
        wanted, said = target.maps[:, maps.MASK].float(), output[:, maps.MASK]
        costs = functional.binary_cross_entropy_with_logits(said, wanted, reduction="none")
        costs += wanted * functional.cross_entropy(
            output[:, maps.PLAIN_CLASSES], target.classes.long(), reduction="none"
        )
        return (costs * target.known).sum() / target.known.sum().clamp(min=1)


def targets_for(examples: Examples) -> Targets:
    return Masks(examples) if examples.shape in METHODS else Targets(examples)
