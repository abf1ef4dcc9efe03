"""A stranger's weights. Safetensors holds no code, but its settings could ask for any amount of memory.

Importing this module loads torch.
"""

import dataclasses
import json
import math
from pathlib import Path

import torch
from django.conf import settings
from safetensors import SafetensorError, safe_open

from hub.errors import HubError
from stac_export.harvesting.features import MALFORMED
from training.learners.encoder import load_encoder
from training.learners.errors import UnusableModel
from training.learners.pixel import PixelModel
from training.weights import encoder_weights

MOST_FEATURES = 16_384


def checked_model(path: Path, class_count: int, owner: str) -> PixelModel:
    """Only if it can run here, on this hub's encoder or its own."""
    try:
        with safe_open(path, "pt") as file:
            head = json.loads(file.metadata()["settings"])["head"]
            if head["class_count"] != class_count or not 0 < head["feature_count"] <= MOST_FEATURES:
                raise ValueError("head")
            if not 0 <= head.get("band_count", 0) <= MOST_FEATURES:
                raise ValueError("bands")
            if not all(torch.isfinite(file.get_tensor(name)).all() for name in file.offset_keys()):
                raise ValueError("tensors")
        model = PixelModel.load(path)
        numbers = [model.resolution, *dataclasses.astuple(model.calibration)]
        if not (all(map(math.isfinite, numbers)) and model.resolution > 0 and 0 <= model.cutoff <= 1):
            raise ValueError("settings")
    except (*MALFORMED, SafetensorError, RuntimeError, UnusableModel) as error:
        raise HubError(f"The weights of {owner} are not a model that this version can read.") from error
    if model.head.shape != "outline":
        raise HubError(
            f"The model of {owner} draws {model.head.shape}s. Only one of outlines can be borrowed."
        )
    with encoder_weights():
        encoder = model.tuned or load_encoder(settings.ENCODER)
    if not model.suits(encoder) or encoder.network.feature_count != model.head.feature_count:
        raise HubError(f"The model of {owner} was trained on another encoder than this hub's.")
    # The file's name for its encoder is never used to find one.
    key = str(model.encoder_key)[:64]
    return dataclasses.replace(model, encoder_source=settings.ENCODER, encoder_key=key, learned={})
