"""The baseline: a ResNet-18 U-Net, tuned end to end.

It draws the same maps as the hub's head, and shares its windows, loss, outlining and calibration.
"""

import time
from collections.abc import Iterator
from itertools import islice
from types import SimpleNamespace
from typing import Any

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from torch import Tensor, nn
from torch.nn import functional

from benchmarks.race import Attempt
from training.learners import maps
from training.learners.embeddings import shrink
from training.learners.fitting import BATCH
from training.learners.ground import Examples, Pixels
from training.learners.hardware import device, mixed_precision
from training.learners.head import OFFSET_UNIT
from training.learners.pixel import PixelModel
from training.learners.samples import Sample, stack, views
from training.learners.targets import Targets, loss
from training.learners.transformer import MEAN, STD
from training.learners.windows import PATCHES, SIZE

WEIGHTS = "timm/resnet18.a1_in1k"
RATE = 1e-3
WARM_UP = 30
# The U-Net reads pixels, so the features that prediction asks an encoder for are blank.
NO_ENCODER: Any = SimpleNamespace(
    key="none",
    source="none",
    network=SimpleNamespace(feature_count=1),
    embed=lambda images: torch.zeros(len(images), PATCHES, PATCHES, 1),
)


class Residual(nn.Module):
    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        stride = outputs // inputs
        self.conv1, self.bn1 = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False), nn.BatchNorm2d(outputs)
        self.conv2, self.bn2 = nn.Conv2d(outputs, outputs, 3, 1, 1, bias=False), nn.BatchNorm2d(outputs)
        shortcut = [nn.Conv2d(inputs, outputs, 1, stride, bias=False), nn.BatchNorm2d(outputs)]
        self.downsample = nn.Sequential(*shortcut if stride > 1 else [])

    def forward(self, x: Tensor) -> Tensor:
        return (self.bn2(self.conv2(self.bn1(self.conv1(x)).relu())) + self.downsample(x)).relu()


class UNet(nn.Module):
    class_count = 1

    def __init__(self) -> None:
        super().__init__()
        self.conv1, self.bn1 = nn.Conv2d(3, 64, 7, 2, 3, bias=False), nn.BatchNorm2d(64)
        for number, (inputs, outputs) in enumerate([(64, 64), (64, 128), (128, 256), (256, 512)], 1):
            self.add_module(
                f"layer{number}", nn.Sequential(Residual(inputs, outputs), Residual(outputs, outputs))
            )
        published = load_file(hf_hub_download(WEIGHTS, "model.safetensors"))
        self.load_state_dict({name: value for name, value in published.items() if not name.startswith("fc")})
        self.ups = nn.ModuleList(
            nn.Sequential(nn.Conv2d(inputs, outputs, 3, 1, 1, bias=False), nn.BatchNorm2d(outputs), nn.ReLU())
            for inputs, outputs in [(512 + 256, 128), (128 + 128, 64), (64 + 64, 64), (64 + 64, 32)]
        )
        self.answer = nn.Conv2d(32, len(maps.NAMES) + self.class_count, 3, 1, 1)

    def forward(self, features: Tensor, image: Tensor) -> Tensor:
        colours = (image[..., :3] / 255 - image.new_tensor(MEAN, dtype=torch.float)) / image.new_tensor(
            STD, dtype=torch.float
        )
        skips = [self.bn1(self.conv1(colours.permute(0, 3, 1, 2))).relu()]
        x = functional.max_pool2d(skips[0], 3, 2, 1)
        for number in range(1, 5):
            skips.append(x := self.get_submodule(f"layer{number}")(x))
        for up, skip in zip(self.ups, skips[-2::-1], strict=True):
            x = up(torch.cat([functional.interpolate(x, scale_factor=2), skip], 1))
        output = self.answer(x).float().contiguous()
        output[:, maps.OFFSET] *= OFFSET_UNIT
        return output


def tuning(pixels: Pixels, training: Examples, resolution: float) -> Iterator[Attempt]:
    """One run, looked at after ever more steps."""
    torch.manual_seed(0)
    network = UNet().to(device(), memory_format=torch.channels_last)
    optimiser = torch.optim.AdamW(network.parameters(), RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1 / WARM_UP, total_iters=WARM_UP)
    # Predicting with a running average of the weights stands in for a rate that decays to each stop.
    average = torch.optim.swa_utils.AveragedModel(
        network, multi_avg_fn=torch.optim.swa_utils.get_ema_multi_avg_fn(0.95), use_buffers=True
    )
    windows, targets = views(training, resolution * SIZE), Targets(training)
    model = PixelModel(average.module.eval(), resolution, NO_ENCODER.source, NO_ENCODER.key)

    seconds, steps = 0.0, 100
    while True:
        started = time.perf_counter()
        for _ in range(steps):
            images = [
                (window, shrink(torch.from_numpy(window.render(pixels)))) for window in islice(windows, BATCH)
            ]
            batch = stack([Sample(image, image, targets.draw(window, image)) for window, image in images])
            with mixed_precision():
                output = network(batch.source, batch.image)
            loss(output, batch.target).backward()
            optimiser.step()
            optimiser.zero_grad()
            schedule.step()
            average.update_parameters(network)
        seconds += time.perf_counter() - started
        yield seconds, model, NO_ENCODER
        steps = max(50, schedule.last_epoch // 2)
