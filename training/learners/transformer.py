"""The first blocks of a DINOv2 vision transformer.

It is spelled out here because the learner runs only part of the published network, and because
importing a model zoo would take a good share of the time allowed for a retrain.
"""

from math import isqrt

import torch
from torch import Tensor, nn
from torch.nn import functional

PATCH = 14
HEAD_WIDTH = 64
MEAN = (0.485, 0.456, 0.406)
STD = (0.229, 0.224, 0.225)
TAPS = (3, 6, 9, 12)  # the blocks whose outputs are read; later ones are never run


class Block(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.norm1 = nn.LayerNorm(width, eps=1e-6)
        self.qkv = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.scale1 = nn.Parameter(torch.empty(width))
        self.norm2 = nn.LayerNorm(width, eps=1e-6)
        self.expand = nn.Linear(width, 4 * width)
        self.reduce = nn.Linear(4 * width, width)
        self.scale2 = nn.Parameter(torch.empty(width))

    def forward(self, tokens: Tensor) -> Tensor:
        heads = self.qkv(self.norm1(tokens)).unflatten(-1, (3, -1, HEAD_WIDTH)).permute(2, 0, 3, 1, 4)
        attended = functional.scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2)
        tokens = torch.addcmul(tokens, self.scale1, self.mix(attended))
        hidden = functional.gelu(self.expand(self.norm2(tokens)))
        return torch.addcmul(tokens, self.scale2, self.reduce(hidden))


class Transformer(nn.Module):
    def __init__(self, weights: dict[str, Tensor]) -> None:
        super().__init__()
        _, positions, width = weights["positions"].shape
        self.feature_count = width * len(TAPS)
        with torch.device("meta"):
            self.patches = nn.Conv2d(3, width, PATCH, stride=PATCH)
            self.summary = nn.Parameter(torch.empty(1, 1, width))
            self.positions = nn.Parameter(torch.empty(1, positions, width))
            self.blocks = nn.ModuleList(Block(width) for _ in range(max(TAPS)))
        self.load_state_dict({name: value.float() for name, value in weights.items()}, assign=True)

    def forward(self, images: Tensor, depth: int = max(TAPS)) -> Tensor:
        """uint8 images (batch, y, x, RGB) to features of unit variance (batch, row, column, feature)."""
        mean, std = (255 * torch.tensor(values, device=images.device) for values in (MEAN, STD))
        patches = self.patches(((images - mean) / std).permute(0, 3, 1, 2).to(self.summary.dtype))
        grid = patches.shape[2:]
        side = isqrt(self.positions.shape[1] - 1)
        positions = self.positions[:, 1:].unflatten(1, (side, side)).permute(0, 3, 1, 2)
        patches = patches + functional.interpolate(positions, grid, mode="bicubic")
        summary = (self.summary + self.positions[:, :1]).expand(len(images), -1, -1)
        tokens = torch.cat([summary, patches.flatten(2).transpose(1, 2)], dim=1)
        taps = []
        for number, block in enumerate(self.blocks[:depth], start=1):
            tokens = block(tokens)
            if number in TAPS:
                taps.append(functional.layer_norm(tokens[:, 1:], tokens.shape[-1:]))
        return torch.cat(taps, dim=-1).unflatten(1, grid)


def from_published(published: dict[str, Tensor]) -> Transformer:
    """Build the network from weights named as on Hugging Face."""
    weights = {"summary": published["embeddings.cls_token"]}
    weights["positions"] = published["embeddings.position_embeddings"]
    layers = {"norm1": "norm1", "norm2": "norm2", "mix": "attention.output.dense"}
    layers |= {"expand": "mlp.fc1", "reduce": "mlp.fc2"}
    for kind in ("weight", "bias"):
        weights[f"patches.{kind}"] = published[f"embeddings.patch_embeddings.projection.{kind}"]
    for index in range(max(TAPS)):
        ours, theirs = f"blocks.{index}", f"encoder.layer.{index}"
        for number in (1, 2):
            weights[f"{ours}.scale{number}"] = published[f"{theirs}.layer_scale{number}.lambda1"]
        for kind in ("weight", "bias"):
            weights[f"{ours}.qkv.{kind}"] = torch.cat(
                [
                    published[f"{theirs}.attention.attention.{part}.{kind}"]
                    for part in ("query", "key", "value")
                ]
            )
            for name, published_name in layers.items():
                weights[f"{ours}.{name}.{kind}"] = published[f"{theirs}.{published_name}.{kind}"]
    return Transformer(weights)
