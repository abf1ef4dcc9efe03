"""The small network that is trained: features and pixels in, maps out."""

import torch
from torch import Tensor, nn
from torch.nn import functional

# Channels of the head's output, followed by one for each class.
MAPS = ("mask", "edge", "depth", "round", "direction_cos", "direction_sin")
MASK, EDGE, DEPTH, ROUND = range(4)
DIRECTION = slice(4, 6)
CLASSES = slice(len(MAPS), None)

REACH = 6  # patches: nothing farther away can change a cell


def _layer(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    # Batch normalisation is a fixed scaling once trained, so a cell does not depend on how ground is tiled.
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - stride) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


def _double(maps: Tensor) -> Tensor:
    return functional.interpolate(maps, scale_factor=2, mode="bilinear")


class Head(nn.Module):
    def __init__(self, feature_count: int, class_count: int) -> None:
        super().__init__()
        self.feature_count = feature_count
        self.class_count = class_count
        self.project = _layer(feature_count, 96, size=1)
        self.context = nn.ModuleList(_layer(96, 96) for _ in range(3))
        self.unfold = nn.Sequential(_layer(96, 4 * 48, size=1), nn.PixelShuffle(2))
        self.fine_pixels = _layer(3, 16, size=4, stride=2)
        self.coarse_pixels = _layer(16, 48, size=4, stride=2)
        self.coarse = nn.Sequential(_layer(48, 48), _layer(48, 16, size=1))
        self.fine = _layer(16, 16)
        self.maps = nn.Conv2d(16, len(MAPS) + class_count, 1)

    def forward(self, features: Tensor, image: Tensor) -> Tensor:
        """Features (batch, row, column, feature) and RGBA (batch, y, x, 4) to (batch, map, y, x)."""
        patches = self.project(features.permute(0, 3, 1, 2))
        for layer in self.context:
            patches = patches + layer(patches)
        fine = self.fine_pixels((image[..., :3].to(torch.float32) / 64 - 2).permute(0, 3, 1, 2))
        coarse = self.coarse(self.unfold(patches) + self.coarse_pixels(fine))
        return self.maps(self.fine(_double(coarse) + fine))
