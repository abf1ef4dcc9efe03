"""Training the encoder together with the head. It is slow without a GPU, so it can stop and resume."""

import copy
import hashlib
from contextlib import suppress
from itertools import cycle, islice
from time import monotonic

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load, save
from torch import nn

from hub.progress import Progress
from hub.shelves import Shelf, write_atomically
from training.learners.descent import Descent
from training.learners.embeddings import shrink
from training.learners.encoder import Encoder
from training.learners.fitting import BATCH
from training.learners.ground import Examples, Pixels
from training.learners.hardware import mixed_precision
from training.learners.head import Head
from training.learners.masks import targets_for
from training.learners.samples import Sample, stack, views

ENCODER_RATE = 5e-5
LAYER_DECAY = 0.85  # earlier blocks know edges and textures already, and move less
HEAD_PACE = 0.25
CHECKPOINT_SECONDS = 60


def steps_for(shape_count: int) -> int:
    return int(np.interp(shape_count, (0, 200, 1200, 10_000), (100, 500, 1500, 6000)))


class Tuning:
    def __init__(
        self, head: Head, encoder: Encoder, pixels: Pixels, examples: Examples, side: float, shelf: Shelf
    ) -> None:
        self.head, self.source = head, encoder.source
        self.pixels, self.examples, self.side = pixels, examples, side
        self.network = copy.deepcopy(encoder.network).float()
        self.both = nn.ModuleDict({"head": head, "encoder": self.network})
        self.step = 0
        lesson = hashlib.sha256(
            repr((pixels.key, encoder.key, side, head.class_count, examples.classes)).encode()
        )
        for geometry in (examples.known, *examples.shapes):
            lesson.update(geometry.wkb)
        self.checkpoint = shelf.folder / f"tuning-{lesson.hexdigest()[:32]}.safetensors"

    def resume(self) -> bool:
        """Pick up an interrupted run on the same examples, if there is one."""
        try:
            state = load(self.checkpoint.read_bytes())
        except (OSError, SafetensorError):
            return False
        self.step = int(state.pop("step"))
        self.both.load_state_dict(state)
        return True

    def run(self, progress: Progress) -> Encoder:
        """Tune the head in place, and return the encoder that now goes with it."""
        try:
            self._descend(progress)
        except BaseException:
            self._save()
            raise
        self.checkpoint.unlink(missing_ok=True)
        self.head.eval()
        return Encoder(self.source, self.network)

    def _descend(self, progress: Progress) -> None:
        blocks = self.network.blocks.requires_grad_()
        groups: list[dict[str, object]] = [
            {"params": block.parameters(), "lr": ENCODER_RATE * LAYER_DECAY**depth}
            for depth, block in enumerate(reversed(blocks))
        ]
        descent = Descent(self.head, HEAD_PACE, *groups)
        steps = steps_for(len(self.examples.shapes))
        targets = targets_for(self.examples)
        windows = islice(cycle(views(self.examples, self.side)), self.step * BATCH, None)
        saved = monotonic()
        self.head.train()
        while self.step < steps:
            progress(self.step / steps, "Tuning the encoder")
            samples = []
            for window in islice(windows, BATCH):
                rendered = torch.from_numpy(window.render(self.pixels))
                image = shrink(rendered)
                samples.append(Sample(rendered[..., :3], image, targets.draw(window, image)))
            batch = stack(samples)
            with mixed_precision():
                output = self.head(self.network(batch.source), batch.image)
            descent.step(targets.loss(output, batch.target), self.step / steps)
            self.step += 1
            if monotonic() - saved > CHECKPOINT_SECONDS:
                self._save()
                saved = monotonic()

    def _save(self) -> None:
        # The optimiser's averages are left out: they would triple the file, and return within its warm-up.
        state = {name: value.contiguous() for name, value in self.both.state_dict().items()}
        with suppress(OSError):
            write_atomically(self.checkpoint, save({**state, "step": torch.tensor(self.step)}))
