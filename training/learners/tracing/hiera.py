"""SAM 2.1 tiny's image encoder, at an input size that its attention windows divide with no padding."""

from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from training.learners.hardware import device, fast_dtype
from training.learners.tracing.grid import INPUT
from training.learners.tracing.weights import Weights, attend
from training.learners.transformer import MEAN, STD

BACKBONE = "vision_encoder.backbone"
HEAD_WIDTH = 96
# Each block's attention window, where 0 is the whole image.
WINDOWS = (8, 8, 4, 4, 14, 0, 14, 0, 14, 0, 14, 7)
LAST_OF_STAGE = (0, 2, 9, 11)


class ImageEncoder:
    def __init__(self, path: Path) -> None:
        found = Weights.read(path, ("vision_encoder.", "mask_decoder.conv_s", "no_memory_embedding"))
        side = INPUT // 4
        positions = functional.interpolate(found[f"{BACKBONE}.pos_embed"], side, mode="bicubic")
        positions += found[f"{BACKBONE}.pos_embed_window"].tile(side // 8, side // 8)
        found["positions"] = positions.permute(0, 2, 3, 1).contiguous()
        self.weights = Weights({name: each.to(device(), fast_dtype()) for name, each in found.items()})

    @torch.no_grad()
    def embed(self, image: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """From a uint8 image (INPUT, INPUT, RGB) to three levels (y, x, channel), coarsest first."""
        weights = self.weights
        mean, deviation = torch.tensor([MEAN, STD])
        pixels = ((image / 255 - mean) / deviation)[None].permute(0, 3, 1, 2).to(device(), fast_dtype())
        patches = functional.conv2d(pixels, *weights.of(f"{BACKBONE}.patch_embed.projection"), 4, 3)
        grid = patches.permute(0, 2, 3, 1) + weights["positions"]
        stages: list[Tensor] = []
        for index, window in enumerate(WINDOWS):
            grid = self._block(f"{BACKBONE}.blocks.{index}", grid, window or grid.shape[1])
            if index in LAST_OF_STAGE:
                stages.append(weights.linear(f"vision_encoder.neck.convs.{3 - len(stages)}", grid[0]))
        fine, middle, coarse, top = stages
        coarse += top.repeat_interleave(2, 0).repeat_interleave(2, 1) + weights["no_memory_embedding"]
        return (
            coarse.cpu(),
            weights.linear("mask_decoder.conv_s1", middle).cpu(),
            weights.linear("mask_decoder.conv_s0", fine).cpu(),
        )

    def _block(self, name: str, grid: Tensor, window: int) -> Tensor:
        weights, count = self.weights, grid.shape[1] // window
        normed = weights.norm(f"{name}.layer_norm1", grid)
        windows = normed.reshape(count, window, count, window, -1).transpose(1, 2).flatten(0, 1)
        queries, keys, values = weights.linear(f"{name}.attn.qkv", windows).chunk(3, dim=-1)
        if f"{name}.proj.weight" in weights:
            grid, queries = _halved(weights.linear(f"{name}.proj", normed)), _halved(queries)
        mixed = attend(
            queries.flatten(1, 2), keys.flatten(1, 2), values.flatten(1, 2), keys.shape[-1] // HEAD_WIDTH
        )
        mixed = mixed.reshape(count, count, *queries.shape[1:]).transpose(1, 2).reshape(grid.shape)
        grid = grid + weights.linear(f"{name}.attn.proj", mixed)
        hidden = weights.linear(f"{name}.mlp.proj_in", weights.norm(f"{name}.layer_norm2", grid))
        return grid + weights.linear(f"{name}.mlp.proj_out", functional.gelu(hidden))


def _halved(grid: Tensor) -> Tensor:
    return functional.max_pool2d(grid.permute(0, 3, 1, 2), 2).permute(0, 2, 3, 1)
