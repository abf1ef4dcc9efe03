"""Training the head on cached features."""

import numpy as np
import torch

from training.learners.embeddings import FEATURE_STEP, Embeddings
from training.learners.ground import Examples, Progress
from training.learners.hardware import fast_dtype, mixed_precision
from training.learners.head import Head
from training.learners.samples import Sample, choose_windows, stack
from training.learners.targets import Targets, loss

BATCH = 8


def fit_head(
    head: Head,
    embeddings: Embeddings,
    examples: Examples,
    side: float,
    warm: bool,
    seed: int,
    progress: Progress,
) -> None:
    coverage = examples.known.area / side**2
    windows = choose_windows(examples, side, int(np.clip(4 * coverage, 128, 400)))
    steps = 200 if warm else int(np.clip(10 * coverage, 400, 1200))
    targets = Targets(examples)
    pool = []
    for window in windows:
        progress(0.4 * len(pool) / len(windows), "Reading the imagery")
        features, image = embeddings[window]
        pool.append(Sample(features, image, targets.draw(window, image)))

    random = np.random.default_rng(seed)
    optimiser = torch.optim.AdamW(head.parameters(), weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 5e-3, total_steps=steps, pct_start=0.1)
    head.train()
    for step in range(steps):
        progress(0.4 + 0.6 * step / steps, "Learning")
        batch = stack([pool[index] for index in random.choice(len(pool), BATCH)])
        with mixed_precision():
            output = head(batch.source.to(fast_dtype()) * FEATURE_STEP, batch.image)
        optimiser.zero_grad()
        loss(output, batch.target).backward()
        optimiser.step()
        schedule.step()
    head.eval()
