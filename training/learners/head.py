"""The small network that is trained: a window's features and pixels in, its maps out."""

import torch
from torch import Tensor, nn

from training.learners import maps
from training.learners.hardware import device

FEATURE_DROPOUT = 0.3
# This share of windows teach areas from their pixels alone. Features tell one place from another so well
# that a head would otherwise learn where the flood was, and not what water looks like.
WINDOW_DROPOUT = 0.5
OFFSET_UNIT = 8  # cells, which brings offsets to the scale of the other outputs


def _layer(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Sequential:
    convolution = nn.Conv2d(inputs, outputs, size, stride, (size - stride) // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class Head(nn.Module):
    def __init__(
        self, feature_count: int, class_count: int, shape: str = "outline", band_count: int = 0
    ) -> None:
        """`band_count` is how many bands it reads beside the colours."""
        super().__init__()
        self.feature_count = feature_count
        self.class_count = class_count
        self.shape, self.band_count = shape, band_count
        self.project = nn.Sequential(nn.Dropout2d(FEATURE_DROPOUT), _layer(feature_count, 96, size=1))
        self.context = nn.ModuleList(_layer(96, 96) for _ in range(3))
        self.unfold = nn.Sequential(_layer(96, 4 * 48, size=1), nn.PixelShuffle(2))
        self.fine_pixels = _layer(3 + band_count, 16, size=4, stride=2)
        self.coarse_pixels = _layer(16, 48, size=4, stride=2)
        self.coarse = _layer(48, 48)
        self.narrow = nn.Sequential(_layer(48, 16, size=1), nn.Upsample(scale_factor=2, mode="bilinear"))
        self.fine = _layer(16, 16)
        self.answer = nn.Conv2d(16, len(maps.names(shape)) + class_count, 1)
        self.to(device(), memory_format=torch.channels_last)  # type: ignore[call-overload]

    def forward(self, features: Tensor, image: Tensor) -> Tensor:
        """Features (batch, row, column, feature) and image (batch, y, x, band) to (batch, map, y, x)."""
        if self.training and self.shape == "area":
            features = features * (
                torch.rand(len(features), 1, 1, 1, device=features.device) > WINDOW_DROPOUT
            )
        patches = self.project(features.permute(0, 3, 1, 2))
        for layer in self.context:
            patches = patches + layer(patches)
        values = torch.cat([image[..., :3], image[..., 4:]], dim=-1)
        fine = self.fine_pixels((values / 64 - 2).permute(0, 3, 1, 2))
        coarse = self.unfold(patches) + self.coarse_pixels(fine)
        coarse = coarse + self.coarse(coarse)
        output = self.answer(self.fine(self.narrow(coarse) + fine)).float().contiguous()
        if self.shape == "outline":
            output[:, maps.OFFSET] *= OFFSET_UNIT
        return output

    def hidden_filters(self) -> list[nn.Parameter]:
        """The convolutions' weights, but for those that touch pixels or maps."""
        outer = self.fine_pixels[0].weight, self.answer.weight
        return [w for w in self.parameters() if w.ndim == 4 and all(w is not other for other in outer)]
