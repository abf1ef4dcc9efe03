"""A pixel model as one ONNX graph, from a window's colour bytes to its maps.

It follows `Transformer`, `Embeddings`, `Head` and `Field` step by step, and a test holds it to their answers.
torch's exporter would save writing them twice, but takes ten seconds of a release, and records source paths.
"""

from math import isqrt
from typing import Any

import numpy as np
import onnx
import torch
from torch import nn
from torch.nn import functional

from training.learners import maps
from training.learners.embeddings import FEATURE_STEP, PIXELS_PER_CELL
from training.learners.encoder import Encoder
from training.learners.graph import Graph
from training.learners.head import OFFSET_UNIT, Head
from training.learners.pixel import PixelModel
from training.learners.transformer import HEAD_WIDTH, MEAN, STD, TAPS, Block, Transformer
from training.learners.windows import CELLS, PATCHES, SIZE

INPUT, OUTPUT = "image", "maps"
BANDS, ROWS = 1, 2  # axes
END = 2**31


def to_onnx(model: PixelModel, encoder: Encoder) -> onnx.ModelProto:
    """uint8 (batch, RGB and any further bands, y, x) to float32 (batch, map, y, x), both north up."""
    graph, head = Graph(), model.head
    count = len(maps.names(head.shape)) + head.class_count
    image = _upside_down(graph, graph.take_bytes(INPUT, ["batch", 3 + head.band_count, SIZE, SIZE]))
    colours = graph("Slice", image, [0], [3], [BANDS])
    features = _rounded(graph, _encode(graph, model.encoder_in_use(encoder).network, colours))
    drawn = _draw(graph, head, features, _shrink(graph, image))
    finish = _finish if head.shape == "outline" else _finish_mask
    return graph.give(_upside_down(graph, finish(graph, drawn)), OUTPUT, ["batch", count, CELLS, CELLS])


def _upside_down(graph: Graph, planes: str) -> str:
    """The learner's rows run from south to north."""
    return graph("Slice", planes, [-1], [-END], [ROWS], [-1])


def _encode(graph: Graph, network: Transformer, image: str) -> str:
    features = graph("Transpose", embed(graph, network, image, PATCHES), perm=[0, 2, 1])
    return graph("Reshape", features, [0, 0, PATCHES, PATCHES])


def embed(graph: Graph, network: Transformer, image: str, across: int, depth: int = max(TAPS)) -> str:
    """(batch, RGB, y, x), which is `across` patches wide, to (batch, patch, feature)."""
    mean, std = (255 * np.reshape(values, (3, 1, 1)) for values in (MEAN, STD))
    patches = _apply(graph, network.patches, graph("Div", graph("Sub", image, mean), std))
    positions, width = network.positions.float(), network.positions.shape[-1]
    side = isqrt(positions.shape[1] - 1)
    grid = positions[:, 1:].unflatten(1, (side, side)).permute(0, 3, 1, 2)
    places = functional.interpolate(grid, across, mode="bicubic").flatten(2).transpose(1, 2)
    tokens = graph("Transpose", graph("Reshape", patches, [0, width, across**2]), perm=[0, 2, 1])
    # The summary token is added to a row of zeros, which needs no knowledge of the batch's size.
    tokens = graph("Pad", tokens, [0, 1, 0, 0, 0, 0])
    tokens = graph("Add", tokens, torch.cat([network.summary.float() + positions[:, :1], places], dim=1))
    taps = []
    for number, block in enumerate(network.blocks[:depth], start=1):
        assert isinstance(block, Block)
        tokens = _block(graph, block, tokens)
        if number in TAPS:
            taps.append(graph("LayerNormalization", graph("Slice", tokens, [1], [END], [1]), np.ones(width)))
    return graph("Concat", *taps, axis=-1)


def _block(graph: Graph, block: Block, tokens: str) -> str:
    width = block.mix.in_features
    joint = _apply(graph, block.qkv, _apply(graph, block.norm1, tokens))
    heads = graph("Reshape", joint, [0, 0, 3, width // HEAD_WIDTH, HEAD_WIDTH])
    query, key, value = (
        graph("Transpose", graph("Gather", heads, index, axis=2), perm=order)
        for index, order in enumerate([[0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3]])
    )
    attention = graph("Softmax", graph("Mul", graph("MatMul", query, key), HEAD_WIDTH**-0.5), axis=-1)
    attended = graph("Transpose", graph("MatMul", attention, value), perm=[0, 2, 1, 3])
    mixed = _apply(graph, block.mix, graph("Reshape", attended, [0, 0, width]))
    tokens = graph("Add", tokens, graph("Mul", mixed, block.scale1))
    hidden = _apply(graph, block.expand, _apply(graph, block.norm2, tokens))
    gate = graph("Add", graph("Erf", graph("Div", hidden, 2**0.5)), 1.0)
    gelu = graph("Mul", graph("Mul", hidden, gate), 0.5)
    return graph("Add", tokens, graph("Mul", _apply(graph, block.reduce, gelu), block.scale2))


def _rounded(graph: Graph, features: str) -> str:
    """The head has only ever seen features that were cached as bytes."""
    steps = graph("Clip", graph("Round", graph("Div", features, FEATURE_STEP)), -127.0, 127.0)
    return graph("Mul", steps, FEATURE_STEP)


def _shrink(graph: Graph, image: str) -> str:
    """As two products, because runtimes differ in how they antialias. torch rounds to bytes after each."""
    size = CELLS * PIXELS_PER_CELL, SIZE
    shares = functional.interpolate(torch.eye(SIZE)[None, None], size, mode="bilinear", antialias=True)[0, 0]
    narrow = graph("Floor", graph("Add", graph("MatMul", image, shares.T), 0.5))
    return graph("Floor", graph("Add", graph("MatMul", shares, narrow), 0.5))


def _draw(graph: Graph, head: Head, features: str, image: str) -> str:
    patches = _apply(graph, head.project, features)
    for layer in head.context:
        patches = graph("Add", patches, _apply(graph, layer, patches))
    fine = _apply(graph, head.fine_pixels, graph("Sub", graph("Div", image, 64.0), 2.0))
    coarse = graph("Add", _apply(graph, head.unfold, patches), _apply(graph, head.coarse_pixels, fine))
    coarse = graph("Add", coarse, _apply(graph, head.coarse, coarse))
    joined = graph("Add", _apply(graph, head.narrow, coarse), fine)
    return _apply(graph, head.answer, _apply(graph, head.fine, joined))


def _finish(graph: Graph, drawn: str) -> str:
    chances, direction, offset, classes = (
        graph("Slice", drawn, [part.start], [part.stop or END], [BANDS])
        for part in (maps.CHANCES, maps.DIRECTION, maps.OFFSET, maps.CLASSES)
    )
    parts = graph("Sigmoid", chances), direction, graph("Mul", offset, float(OFFSET_UNIT)), classes
    return graph("Concat", *parts, axis=BANDS)


def _finish_mask(graph: Graph, drawn: str) -> str:
    mask, classes = (graph("Slice", drawn, [start], [stop], [BANDS]) for start, stop in [(0, 1), (1, END)])
    return graph("Concat", graph("Sigmoid", mask), classes, axis=BANDS)


def _apply(graph: Graph, layer: Any, value: str) -> str:
    """One of torch's own layers, as it works once training is over."""
    match layer:
        case nn.Sequential():
            for each in layer:
                value = _apply(graph, each, value)
            return value
        case nn.Linear():
            return graph("Add", graph("MatMul", value, graph.halved(layer.weight.T)), layer.bias)
        case nn.Conv2d():
            bias = [] if layer.bias is None else [layer.bias]
            return graph("Conv", value, layer.weight, *bias, strides=layer.stride, pads=layer.padding * 2)
        case nn.LayerNorm():
            return graph("LayerNormalization", value, layer.weight, layer.bias, epsilon=layer.eps)
        case nn.BatchNorm2d():
            learned = layer.weight, layer.bias, layer.running_mean, layer.running_var
            return graph("BatchNormalization", value, *learned, epsilon=layer.eps)
        case nn.ReLU():
            return graph("Relu", value)
        case nn.PixelShuffle():
            return graph("DepthToSpace", value, blocksize=layer.upscale_factor, mode="CRD")
        case nn.Upsample(mode="bilinear"):
            scales = [1.0, 1.0, layer.scale_factor, layer.scale_factor]
            return graph("Resize", value, "", scales, mode="linear")
        case nn.Dropout2d():
            return value
    raise NotImplementedError(f"{layer} has no ONNX form yet.")
