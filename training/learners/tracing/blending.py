"""One answer from several opinions: the decoder's masks, and the pixel champion's candidates."""

from collections.abc import Sequence

import numpy as np
import shapely
import torch
from scipy import ndimage

from training.learners.ground import Outline
from training.learners.tracing.grid import View

# What each opinion counts for until there are labels to say: the masks alike, and no candidates.
EVEN = (1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0)
STEPS, RATE = 100, 0.1
NEAR = 2  # cells: a click this close to a candidate may mean it


def candidate_at(view: View, point: np.ndarray, candidates: Sequence[Outline]) -> Outline | None:
    distances = shapely.distance([each.shape for each in candidates], shapely.Point(point))
    reach = NEAR * view.token_side * view.tokens / view.cells
    return candidates[distances.argmin()] if (distances <= reach).any() else None


def opinions(view: View, point: np.ndarray, masks: np.ndarray, candidates: Sequence[Outline]) -> np.ndarray:
    """(y, x, opinion), each from -1 to 1, on whether a cell belongs to the object at the point."""
    own = candidate_at(view, point, candidates)
    inside = np.zeros(masks.shape[1:])
    if own:
        inside = ndimage.gaussian_filter(2.0 * view.mask(own.shape) - 1, 1)
    sure = inside * (own.confidence if own else 0)
    return np.stack([*(2 * masks - 1), inside, sure, sure * np.abs(2 * masks[0] - 1), np.ones_like(sure)], -1)


def fit_blend(seen: Sequence[np.ndarray], truths: Sequence[np.ndarray]) -> tuple[float, ...]:
    """What each opinion should count for, to give the greatest mean IoU."""
    # Every other cell says as much as all of them, for a quarter of the work.
    cells, truth = (torch.from_numpy(np.stack(each)[:, ::2, ::2]).float() for each in (seen, truths))
    blend = torch.tensor(EVEN, requires_grad=True)
    optimiser = torch.optim.Adam([blend], lr=RATE)
    for _ in range(STEPS):
        chances = (cells @ blend).sigmoid()
        common = (chances * truth).sum(dim=(1, 2))
        optimiser.zero_grad()
        (-common / ((chances + truth).sum(dim=(1, 2)) - common + 1)).mean().backward()
        optimiser.step()
    return tuple(blend.tolist())
