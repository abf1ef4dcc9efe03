"""Gradient descent that gets far in a few hundred steps."""

import torch
from torch import Tensor, nn

from training.learners.hardware import fast_dtype
from training.learners.head import Head

FILTER_RATE = 0.02
OTHER_RATE = 0.03
WEIGHT_DECAY = 0.1
MOMENTUM = 0.9
WARM_UP = 20  # steps


class Descent:
    """Muon (momentum made orthogonal) for the head's hidden filters, and AdamW for everything else."""

    def __init__(self, head: Head, pace: float, *more_groups: dict[str, object]) -> None:
        self.pace = pace
        self.momenta = {weights: torch.zeros_like(weights) for weights in head.hidden_filters()}
        others = [weights for weights in head.parameters() if weights not in self.momenta]
        groups = [{"params": others, "lr": OTHER_RATE * pace}, *more_groups]
        self.adam = torch.optim.AdamW(groups, weight_decay=WEIGHT_DECAY, fused=True)
        self.rates = [group["lr"] for group in self.adam.param_groups]
        self.steps = 0

    def step(self, loss: Tensor, done: float) -> None:
        """`done` is the share of the training that is behind. The steps shrink to nothing by its end."""
        self.steps += 1
        scale = min(self.steps / WARM_UP, 1, (1 - done) / 0.7)
        for group, rate in zip(self.adam.param_groups, self.rates, strict=True):
            group["lr"] = rate * scale
        loss.backward()
        self.adam.step()
        self.adam.zero_grad()
        for weights in self.momenta:
            self._step_filter(weights, FILTER_RATE * self.pace * scale)

    @torch.no_grad()
    def _step_filter(self, weights: nn.Parameter, rate: float) -> None:
        gradient, weights.grad = weights.grad, None
        assert gradient is not None
        momentum = self.momenta[weights].lerp_(gradient, 1 - MOMENTUM)
        update = _orthogonalise(gradient.lerp(momentum, MOMENTUM).flatten(1))
        weights.mul_(1 - rate * WEIGHT_DECAY).sub_(update.reshape(weights.shape), alpha=rate)


def _orthogonalise(matrix: Tensor) -> Tensor:
    """Bring all singular values near 1, by a quintic Newton-Schulz iteration."""
    rows, columns = matrix.shape
    if rows > columns:
        return _orthogonalise(matrix.T).T * (rows / columns) ** 0.5
    matrix = (matrix / (matrix.norm() + 1e-7)).to(fast_dtype())
    for _ in range(4):
        gram = matrix @ matrix.T
        matrix = torch.addmm(
            matrix, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), matrix, beta=3.4445
        )
    return matrix
