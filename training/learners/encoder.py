"""The frozen pretrained network that turns pixels into features."""

import hashlib
import logging
from pathlib import Path

import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from training.learners.errors import WeightsUnavailable
from training.learners.hardware import device, fast_dtype
from training.learners.transformer import TAPS, Transformer, from_published

DEFAULT_SOURCE = "facebook/dinov2-small"
WEIGHTS_FILE = "model.safetensors"


class Encoder:
    def __init__(self, source: str, network: Transformer) -> None:
        self.source = source
        self.key = _fingerprint(network)
        self.network = network.to(device(), fast_dtype()).requires_grad_(False)

    def embed(self, images: Tensor) -> Tensor:
        """uint8 images (batch, y, x, RGB) to features (batch, row, column, feature)."""
        return self.network(images.to(device()))


def load_encoder(source: str = DEFAULT_SOURCE) -> Encoder:
    """Load DINOv2 from a folder, or by its name on Hugging Face. Only a first use needs the network."""
    folder = Path(source).expanduser()
    path = folder / WEIGHTS_FILE if folder.is_dir() else _download(source)
    try:
        return Encoder(source, from_published(load_file(path)))
    except (OSError, SafetensorError, KeyError, RuntimeError) as error:
        raise WeightsUnavailable(
            f"{source} holds no readable DINOv2 weights: choose a folder with the {WEIGHTS_FILE} "
            f"of {DEFAULT_SOURCE}."
        ) from error


def _download(name: str) -> Path:
    import huggingface_hub
    from huggingface_hub.utils import disable_progress_bars

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        if isinstance(path := huggingface_hub.try_to_load_from_cache(name, WEIGHTS_FILE), str):
            return Path(path)
        with disable_progress_bars():
            return Path(huggingface_hub.hf_hub_download(name, WEIGHTS_FILE))
    except Exception as error:  # its HTTP client's errors come through as they are, with no common base
        raise WeightsUnavailable(
            f"{name} is not a folder and could not be downloaded from huggingface.co: connect to the "
            f"internet once, or choose a folder that holds its {WEIGHTS_FILE}."
        ) from error


def _fingerprint(network: Transformer) -> str:
    """The same for the same weights wherever they came from. A sample of each tensor tells them apart."""
    digest = hashlib.sha256(repr(TAPS).encode())
    for weights in network.state_dict().values():
        digest.update(weights.flatten()[:256].bfloat16().to("cpu", torch.float32).numpy().tobytes())
    return digest.hexdigest()[:16]
