"""The head's maps over any ground. A cell has one value, whichever rectangle it is read through."""

from collections import OrderedDict
from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
import torch

from training.learners import maps
from training.learners.embeddings import Embeddings, has_imagery, unpack
from training.learners.hardware import device, mixed_precision, side_by_side
from training.learners.head import Head
from training.learners.windows import CELLS, Window

REMEMBERED_WINDOWS = 320

# A window is trusted least at its rim, where it sees only part of each object.
_TAPER = np.minimum(np.arange(CELLS) + 0.5, np.arange(CELLS)[::-1] + 0.5).clip(max=CELLS / 4)
WEIGHTS = np.outer(_TAPER, _TAPER).astype(np.float32)


class Extent(NamedTuple):
    """A rectangle of cells, counted from the frame's origin."""

    west: int
    south: int
    east: int
    north: int


class Field:
    """Blends several grids of windows. Each is shifted and turned from the last, so their errors differ."""

    def __init__(self, head: Head, embeddings: Embeddings, window_side: float, grid_count: int) -> None:
        self.head = head
        self.embeddings = embeddings
        self.cell = window_side / CELLS
        self.grid_count = grid_count
        self.recent: OrderedDict[tuple[int, ...], np.ndarray] = OrderedDict()

    def read(self, extent: Extent, heartbeat: Callable[[], None]) -> np.ndarray:
        """Maps (map, y, x) with rows from south to north. Nothing is found where there is no imagery."""
        west, south, east, north = extent
        size = north - south + 2 * CELLS, east - west + 2 * CELLS
        total = np.zeros((len(maps.names(self.head.shape)) + self.head.class_count, *size), np.float32)
        weight = np.zeros(size, np.float32)
        windows: list[tuple[int, int, int]] = []
        for grid in range(self.grid_count):
            shift = CELLS * grid // self.grid_count
            lefts = range(west - (west - shift) % CELLS, east, CELLS)
            bottoms = range(south - (south - shift) % CELLS, north, CELLS)
            windows += product(lefts, bottoms, [grid])
        for window, answer in zip(windows, side_by_side(self._recalled, windows), strict=True):
            heartbeat()
            self._remember(window, answer)
            x, y = window[0] - west + CELLS, window[1] - south + CELLS
            total[:, y : y + CELLS, x : x + CELLS] += answer
            weight[y : y + CELLS, x : x + CELLS] += WEIGHTS
        asked = np.s_[..., CELLS:-CELLS, CELLS:-CELLS]
        return total[asked] / weight[asked]

    def _recalled(self, window: tuple[int, int, int]) -> np.ndarray:
        answer = self.recent.get(window)
        return self._answer(*window) * WEIGHTS if answer is None else answer

    def _remember(self, window: tuple[int, int, int], answer: np.ndarray) -> None:
        self.recent[window] = answer
        self.recent.move_to_end(window)
        if len(self.recent) > REMEMBERED_WINDOWS:
            self.recent.popitem(last=False)

    @torch.no_grad()
    def _answer(self, left: int, bottom: int, quarter_turns: int) -> np.ndarray:
        x, y = ((edge + CELLS / 2) * self.cell for edge in (left, bottom))
        features, image = self.embeddings[Window(x, y, CELLS * self.cell, quarter_turns * np.pi / 2)]
        with mixed_precision():
            answer = self.head(unpack(features[None].to(device())), image[None].to(device()))[0].cpu()
        shown = has_imagery(image)
        if self.head.shape == "outline":
            answer[maps.CHANCES].sigmoid_()
            offset = torch.complex(*answer[maps.OFFSET]) * 1j**quarter_turns
            answer[maps.OFFSET] = torch.stack([offset.real, offset.imag])
        else:
            answer[maps.MASK].sigmoid_()
        if self.head.shape == "area":
            # A cell further, so that areas reach the imagery's edge and pass over a thin seam in it.
            shown = torch.max_pool2d(shown[None].float(), 3, 1, 1)[0]
        answer[maps.MASK] *= shown
        return answer.rot90(-quarter_turns, (1, 2)).numpy()
