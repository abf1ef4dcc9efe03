"""Teaching the decoder what this project's mappers count as one object."""

from collections.abc import Callable, Sequence

import numpy as np
import shapely
import torch
from torch import Tensor
from torch.nn import functional

from hub.progress import Progress
from training.learners.ground import Area
from training.learners.hardware import fast_dtype
from training.learners.tracing.decoder import FREQUENCIES, decode, with_context
from training.learners.tracing.features import Features, stitch
from training.learners.tracing.grid import Grid, Place
from training.learners.tracing.weights import Weights

BATCH = 8
RATE = 4e-4
# Narrower than when tracing: most objects fit, and a step costs far less.
VIEW = 12
DROPOUT = 0.15  # of the context's channels
CLICK_COUNTS = (1, 1, 1, 1, 2, 3)


def point_in(shape: Area, random: np.random.Generator) -> np.ndarray:
    """Anywhere in the shape, with equal chance."""
    tries = random.uniform(shape.bounds[:2], shape.bounds[2:], (64, 2))
    hits = tries[shapely.contains_xy(shape, *tries.T)]
    return hits[0] if len(hits) else shapely.get_coordinates(shape.point_on_surface())[0]


def tune(
    start: Weights,
    grid: Grid,
    tile_at: Callable[[Place], Features],
    shapes: Sequence[Area],
    steps: int,
    progress: Progress,
) -> Weights:
    random = np.random.default_rng(0)
    start = with_context(start, tile_at(grid.place_of(point_in(shapes[0], random))))
    weights = Weights({name: each.clone().requires_grad_(_is_tuned(name)) for name, each in start.items()})
    tuned = [each for each in weights.values() if each.requires_grad]
    optimiser = torch.optim.AdamW(tuned, weight_decay=0, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, RATE, total_steps=steps, pct_start=0.1)
    for step in range(steps):
        progress(step / steps, "Learning from clicks")
        count = CLICK_COUNTS[step % len(CLICK_COUNTS)]
        chosen = random.integers(len(shapes), size=BATCH)
        samples = [_sample(grid, tile_at, shapes[index], count, random) for index in chosen]
        *levels, points, inside, truth = (torch.stack(parts) for parts in zip(*samples, strict=True))
        with torch.autocast("cpu", torch.bfloat16, enabled=fast_dtype() == torch.bfloat16):
            features = Features(*(level.to(fast_dtype()) for level in levels))
            kept = random.random((BATCH, 1, 1, features.context.shape[-1])) > DROPOUT
            context = features.context * torch.from_numpy(kept / (1 - DROPOUT)).to(fast_dtype())
            logits, expected = decode(weights, features._replace(context=context), points, inside)
        optimiser.zero_grad()
        _loss(logits, expected, truth).backward()
        optimiser.step()
        schedule.step()
    return Weights({name: each.detach() for name, each in weights.items()})


def _is_tuned(name: str) -> bool:
    # The wide layers hold half of the weights, and so half of the optimiser's work.
    return name != FREQUENCIES and ".mlp." not in name


def _sample(
    grid: Grid, tile_at: Callable[[Place], Features], shape: Area, count: int, random: np.random.Generator
) -> tuple[Tensor, ...]:
    """A first click on the shape, and any further ones either on it or just beside it."""
    inside = [True, *(random.random(count - 1) < 0.5).tolist()]
    beside = shape.buffer(np.sqrt(shape.area) / 2, quad_segs=2) - shape if count > 1 else shape
    points = np.array([point_in(shape if on else beside, random) for on in inside])
    view = grid.view(points[0] + random.uniform(-1, 1, 2) * grid.token_side, VIEW)
    return (
        *stitch(view, tile_at),
        torch.from_numpy(view.from_ground(points)).float(),
        torch.tensor(inside),
        torch.from_numpy(view.mask(shape)).float(),
    )


def _loss(logits: Tensor, expected: Tensor, truth: Tensor) -> Tensor:
    """The first mask must always be right. Of the others only the best need be, which keeps them apart."""
    logits, truth = logits.flatten(2), truth.flatten(1)[:, None]
    area = truth.sum(dim=2) + 1

    def iou(masks: Tensor) -> Tensor:
        common = (masks * truth).sum(dim=2)
        return common / (masks.sum(dim=2) + area - common)

    entropy = functional.binary_cross_entropy_with_logits(logits, truth.expand_as(logits), reduction="none")
    errors = 1 - iou(logits.sigmoid()) + 5 * entropy.mean(dim=2)
    honesty = functional.l1_loss(expected, iou((logits > 0).float()))
    return errors[:, 0].mean() + errors[:, 1:].amin(dim=1).mean() + honesty
