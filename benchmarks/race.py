"""Seconds of learning until a given F1: the hub's learner against the U-Net, on the same labels.

Each side's clock covers reading imagery, embedding and fitting. Neither covers imports or predicting.
"""

import itertools
import time
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import torch

from hub.progress import silent
from hub.shelves import Shelf
from training.learners.embeddings import Embeddings
from training.learners.encoder import Encoder, load_encoder
from training.learners.fitting import Effort, fit_head
from training.learners.ground import Area, Examples, Outline, Pixels
from training.learners.head import Head
from training.learners.pixel import PixelModel
from training.learners.windows import SIZE

LIMIT_SECONDS = 420
Attempt = tuple[float, PixelModel, Encoder]


def frozen(pixels: Pixels, training: Examples, resolution: float, folder: Path) -> Iterator[Attempt]:
    """The hub's learner, from nothing and with an empty cache each time, on ever more effort."""
    encoder = load_encoder()
    for effort in (Effort(round(16 * 1.5**n), round(40 * 1.5**n), pace=1) for n in itertools.count()):
        torch.manual_seed(0)
        started, head = time.perf_counter(), Head(encoder.network.feature_count, 1)
        embeddings = Embeddings(pixels, encoder, Shelf(folder / f"cache-{effort.steps}"))
        fit_head(head, embeddings, training, resolution * SIZE, effort, silent)
        yield (
            time.perf_counter() - started,
            PixelModel(head, resolution, encoder.source, encoder.key),
            encoder,
        )


def seconds_to(
    target: float, attempts: Iterable[Attempt], f1_of: Callable[[PixelModel, Encoder], float]
) -> float:
    """Interpolated between the last attempt below the target and the first to reach it. At most the limit."""
    before = None
    for seconds, model, encoder in attempts:
        f1 = f1_of(model, encoder)
        if f1 >= target:
            return seconds - (seconds - before[0]) * (f1 - target) / (f1 - before[1]) if before else seconds
        if seconds > LIMIT_SECONDS:
            break
        before = seconds, f1
    return LIMIT_SECONDS


def outlines(
    model: PixelModel, encoder: Encoder, pixels: Pixels, validation: Examples, region: Area, cache: Path
) -> list[Outline]:
    model.calibrate(pixels, encoder, validation, cache, silent)
    return list(model.predict(pixels, encoder, region, shelf=Shelf(cache), progress=silent))
