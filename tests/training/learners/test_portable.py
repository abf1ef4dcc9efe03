"""The ONNX graph against the networks that it copies. Random weights leave no layer idle."""

import copy

import numpy as np
import onnx
import onnxruntime
import pytest
import torch

from hub.shelves import Shelf
from tests.training.learners.onnx_field import OnnxField
from tests.training.learners.village import SOUTH, WEST
from training.learners import hardware
from training.learners.encoder import Encoder, load_encoder
from training.learners.field import Extent
from training.learners.head import Head
from training.learners.pixel import PixelModel
from training.learners.portable import to_onnx


@pytest.fixture(scope="module")
def exact_encoder():
    """With bfloat16, the hub's own rounding would hide a small mistake."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)
        patch.setattr(torch.cuda, "is_bf16_supported", lambda **options: False)
        hardware.fast_dtype.cache_clear()
        yield load_encoder()
    hardware.fast_dtype.cache_clear()


def random_model(encoder, deep=False):
    torch.manual_seed(0)
    head = Head(encoder.network.feature_count, class_count=2).eval().requires_grad_(False)
    for layer in head.modules():
        if isinstance(layer, torch.nn.BatchNorm2d):
            for values in (layer.bias, layer.running_mean):
                values.normal_(0, 0.2)
            layer.weight.uniform_(0.5, 1.5)
            layer.running_var.uniform_(0.1, 0.5)
    model = PixelModel(head, 0.15, encoder.source, encoder.key)
    if deep:
        network = copy.deepcopy(encoder.network)
        for weights in network.parameters():
            weights.mul_(1 + torch.randn_like(weights) / 10)
        model.tuned = Encoder(encoder.source, network)
    return model


@pytest.mark.parametrize("deep", [False, True])
def test_it_draws_the_hubs_own_maps(deep, exact_encoder, village, tmp_path):
    model = random_model(exact_encoder, deep)
    ours = model._field(village, exact_encoder, Shelf(tmp_path))
    theirs = OnnxField(to_onnx(model, exact_encoder).SerializeToString(), model, village)
    west, south = (round((edge + 35) / ours.cell) // 16 * 16 for edge in (WEST, SOUTH))
    expected, found = (
        field.read(Extent(west, south, west + 16, south + 16), lambda: None) for field in (ours, theirs)
    )
    errors = np.abs(found - expected).mean(axis=(1, 2)) / expected.std(axis=(1, 2))
    assert found.shape == (10, 16, 16)
    # Not nothing, because a feature on the border between two bytes can fall either way.
    assert errors.max() < 0.03


def test_it_is_plain_onnx_that_takes_any_batch_and_names_nothing_of_this_machine(exact_encoder):
    graph = to_onnx(random_model(exact_encoder), exact_encoder)
    onnx.checker.check_model(graph, full_check=True)
    assert {node.domain for node in graph.graph.node} == {""}
    assert not any(each.metadata_props or each.doc_string for each in [graph, graph.graph, *graph.graph.node])
    assert graph.ByteSize() < 50e6

    session = onnxruntime.InferenceSession(graph.SerializeToString())
    images = np.random.default_rng(0).integers(0, 256, (3, 3, 224, 224), np.uint8)
    (together,), (alone,) = (session.run(None, {"image": batch}) for batch in (images, images[2:]))
    assert together.shape == (3, 10, 64, 64)
    assert np.abs(together[2:] - alone).mean() < 1e-3
