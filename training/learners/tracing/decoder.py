"""SAM 2.1's prompt encoder and mask decoder: from features and clicks to four masks."""

from math import tau
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from training.learners.embeddings import FEATURE_STEP
from training.learners.tracing.features import Features
from training.learners.tracing.weights import Weights, attend

HEADS = 8
MASKS = 4
SPAN = 64  # tokens across the images that it was trained on. Positions keep that scale in a view of any size.
FREQUENCIES = "prompt_encoder.shared_embedding.positional_embedding"
# The one layer that tuning adds. It mixes the pixel learner's features into SAM's.
CONTEXT_LAYER = "mask_decoder.transformer.context"
CONTEXT_GAIN = 0.25  # They are far larger than SAM's, and would otherwise swamp them in a few steps.
PARTS = (
    *(f"mask_decoder.{part}" for part in ("transformer", "upscale", "output", "iou", "mask", "obj")),
    *(f"prompt_encoder.{part}" for part in ("point", "not_a_point", "no_mask", "shared")),
)


def read_decoder(path: Path) -> Weights:
    return Weights.read(path, PARTS)


def with_context(weights: Weights, features: Features) -> Weights:
    """A decoder that can learn from the context, and that answers as before until it has."""
    shape = features.coarse.shape[-1], features.context.shape[-1]
    added = {f"{CONTEXT_LAYER}.weight": torch.zeros(shape), f"{CONTEXT_LAYER}.bias": torch.zeros(shape[0])}
    return Weights(weights | added)


def decode(weights: Weights, features: Features, points: Tensor, inside: Tensor) -> tuple[Tensor, Tensor]:
    """Logits (batch, mask, y, x), and the IoU that it expects of each mask.

    `points` is (batch, click, xy) from 0 to 1 across the features, and `inside` says which are on the object.
    """
    batch, side = len(points), features.coarse.shape[1]
    kinds = weights["prompt_encoder.point_embed.weight"][inside.long()]
    clicks = _position(weights, points, side) + kinds
    outputs = torch.cat(
        [weights[f"mask_decoder.{name}.weight"] for name in ("obj_score_token", "iou_token", "mask_tokens")]
    )
    end = weights["prompt_encoder.not_a_point_embed.weight"]
    prompt = torch.cat([outputs.expand(batch, -1, -1), clicks, end.expand(batch, -1, -1)], dim=1)
    steps = (torch.arange(side) + 0.5) / side
    places = _position(weights, torch.cartesian_prod(steps, steps).flip(1), side)
    image = features.coarse.flatten(1, 2).expand(batch, -1, -1)
    image = image + weights["prompt_encoder.no_mask_embed.weight"].to(image.dtype)
    if f"{CONTEXT_LAYER}.weight" in weights:
        context = weights.linear(CONTEXT_LAYER, features.context.flatten(1, 2))
        image = image + CONTEXT_GAIN * FEATURE_STEP * context

    tokens, image = _exchange(weights, prompt, image, places.to(image.dtype))

    cells = _doubled(weights, "mask_decoder.upscale_conv1", image.unflatten(1, (side, side)))
    cells = functional.gelu(weights.norm("mask_decoder.upscale_layer_norm", cells + features.middle))
    cells = functional.gelu(_doubled(weights, "mask_decoder.upscale_conv2", cells) + features.fine)
    filters = [
        _perceptron(weights, f"mask_decoder.output_hypernetworks_mlps.{index}", tokens[:, 2 + index])
        for index in range(MASKS)
    ]
    logits = (cells.flatten(1, 2) @ torch.stack(filters, dim=2)).transpose(1, 2)
    expected = _perceptron(weights, "mask_decoder.iou_prediction_head", tokens[:, 1])
    return logits.float().unflatten(2, cells.shape[1:3]), expected.float().sigmoid()


def _exchange(weights: Weights, prompt: Tensor, image: Tensor, places: Tensor) -> tuple[Tensor, Tensor]:
    """The two-way transformer, in which the prompt's tokens and the image read each other."""

    def attention(name: str, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        queries, keys, values = (
            weights.linear(f"{name}.{letter}_proj", each)
            for letter, each in zip("qkv", (queries, keys, values), strict=True)
        )
        return weights.linear(f"{name}.o_proj", attend(queries, keys, values, HEADS))

    def norm(name: str, values: Tensor) -> Tensor:
        return weights.norm(name, values, 1e-5)

    stem = "mask_decoder.transformer"
    tokens = attention(f"{stem}.layers.0.self_attn", prompt, prompt, prompt)
    for index in range(2):
        layer, placed = f"{stem}.layers.{index}", image + places
        if index:
            tokens = tokens + attention(f"{layer}.self_attn", tokens + prompt, tokens + prompt, tokens)
        tokens = norm(f"{layer}.layer_norm1", tokens)
        read = attention(f"{layer}.cross_attn_token_to_image", tokens + prompt, placed, image)
        tokens = norm(f"{layer}.layer_norm2", tokens + read)
        hidden = weights.linear(f"{layer}.mlp.proj_in", tokens).relu()
        tokens = norm(f"{layer}.layer_norm3", tokens + weights.linear(f"{layer}.mlp.proj_out", hidden))
        read = attention(f"{layer}.cross_attn_image_to_token", placed, tokens + prompt, tokens)
        image = norm(f"{layer}.layer_norm4", image + read)
    read = attention(f"{stem}.final_attn_token_to_image", tokens + prompt, image + places, image)
    return norm(f"{stem}.layer_norm_final_attn", tokens + read), image


def _position(weights: Weights, points: Tensor, side: int) -> Tensor:
    # Not a matrix product, which mixed precision would round to a fraction of a wave.
    phases = tau * ((2 * points[..., None] - 1) * side / SPAN * weights[FREQUENCIES]).sum(dim=-2)
    return torch.cat([phases.sin(), phases.cos()], dim=-1)


def _doubled(weights: Weights, layer: str, grid: Tensor) -> Tensor:
    """A 2 by 2 transposed convolution as a matrix product, which is quicker to run and to tune."""
    weight, bias = weights.of(layer)
    blocks = functional.linear(grid, weight.permute(2, 3, 1, 0).flatten(0, 2), bias.repeat(4))
    return blocks.unflatten(3, (2, 2, -1)).transpose(2, 3).flatten(3, 4).flatten(1, 2)


def _perceptron(weights: Weights, name: str, values: Tensor) -> Tensor:
    for layer in ("proj_in", "layers.0"):
        values = weights.linear(f"{name}.{layer}", values).relu()
    return weights.linear(f"{name}.proj_out", values)
