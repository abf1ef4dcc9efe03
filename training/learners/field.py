"""The head's answers over any ground. A cell has one value, whichever rectangle it is read through."""

from collections.abc import Callable
from itertools import product

import numpy as np
import torch

from training.learners import head
from training.learners.embeddings import FEATURE_STEP, Embeddings
from training.learners.hardware import device
from training.learners.windows import CELLS_PER_PATCH, PATCHES, Window

Extent = tuple[int, int, int, int]  # west, south, east, north, in patches from the frame's origin


class Field:
    def __init__(self, network: head.Head, embeddings: Embeddings, window_side: float) -> None:
        self.network = network
        self.embeddings = embeddings
        self.window_side = window_side
        self.patch_side = window_side / PATCHES

    def read(self, extent: Extent, heartbeat: Callable[[], None]) -> np.ndarray:
        """Maps (map, y, x) with rows from south to north. Nothing is found where there is no imagery."""
        west, south = (edge - head.REACH for edge in extent[:2])
        east, north = (edge + head.REACH for edge in extent[2:])
        columns = range(west // PATCHES, (east - 1) // PATCHES + 1)
        rows = range(south // PATCHES, (north - 1) // PATCHES + 1)
        tiles = []
        for row, column in product(rows, columns):
            heartbeat()
            tiles.append(self.embeddings[Window.upright(column, row, self.window_side)])

        def stitch(parts: tuple[torch.Tensor, ...]) -> torch.Tensor:
            grid = torch.stack(parts).unflatten(0, (len(rows), len(columns)))
            whole = grid.transpose(1, 2).flatten(2, 3).flatten(0, 1)
            scale = len(parts[0]) // PATCHES
            whole = whole[south % PATCHES * scale :, west % PATCHES * scale :]
            return whole[None, : (north - south) * scale, : (east - west) * scale].to(device())

        features, image = map(stitch, zip(*tiles, strict=True))
        with torch.no_grad():
            maps = self.network(features * FEATURE_STEP, image)[0]
        maps[: head.DIRECTION.start].sigmoid_()
        step = image.shape[1] // maps.shape[1]
        maps[head.MASK] *= image[0, ::step, ::step, 3] > 127
        rim = head.REACH * CELLS_PER_PATCH
        return maps[:, rim:-rim, rim:-rim].cpu().numpy()
