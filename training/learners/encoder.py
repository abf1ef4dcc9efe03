"""The frozen pretrained network that turns pixels into features."""

import hashlib

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from training.learners.errors import WeightsUnavailable
from training.learners.hardware import device, fast_dtype
from training.learners.published import WEIGHTS_FILE, locate
from training.learners.transformer import TAPS, Transformer, from_published

DEFAULT_SOURCE = "facebook/dinov2-small"


class Encoder:
    def __init__(self, source: str, network: Transformer) -> None:
        self.source = source
        self.key = _fingerprint(network)
        self.network = network.to(device(), fast_dtype()).requires_grad_(False)

    def embed(self, images: Tensor, depth: int = max(TAPS)) -> Tensor:
        """uint8 images (batch, y, x, RGB) to features (batch, row, column, feature)."""
        return self.network(images.to(device()), depth)


def load_encoder(source: str = DEFAULT_SOURCE) -> Encoder:
    """Load DINOv2 from a folder, or by its name on Hugging Face. Only a first use needs the network."""
    path = locate(source)
    try:
        return Encoder(source, from_published(load_file(path)))
    except (OSError, SafetensorError, KeyError, RuntimeError) as error:
        raise WeightsUnavailable(
            f"{source} holds no readable DINOv2 weights: choose a folder with the {WEIGHTS_FILE} "
            f"of {DEFAULT_SOURCE}."
        ) from error


def _fingerprint(network: Transformer) -> str:
    """The same for the same weights wherever they came from. A sample of each tensor tells them apart."""
    digest = hashlib.sha256(repr(TAPS).encode())
    for weights in network.state_dict().values():
        digest.update(weights.flatten()[:256].bfloat16().to("cpu", torch.float32).numpy().tobytes())
    return digest.hexdigest()[:16]
