"""A model's files as they leave the hub, with no word of the folders or imagery on this machine."""

import json
import re
import shutil
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.conf import settings

from hub.errors import HubError
from hub.imagery.layer import open_layer
from hub.imagery.look import data_bands
from hub.imagery.models import Imagery
from hub.storage.files import storage, stored_path
from stac_export.building.draft import Draft
from training.learners.errors import UnusableModel, WeightsUnavailable
from training.models import Model

WEIGHTS = "weights.safetensors"
LOCAL = "local"
HUGGING_FACE_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*")
# A safetensors file is the length of its header, the header as JSON, and then the tensors.
LENGTH_BYTES = 8
# It names imagery by its key in this hub, and a borrowed model's is another project's.
PRIVATE_SETTING = "learned"


def without_paths(value: Any, model: Model) -> Any:
    """JSON data in which an encoder that is a folder, and any absolute path, is just called local."""
    if isinstance(value, dict):
        return {key: without_paths(each, model) for key, each in value.items() if key != PRIVATE_SETTING}
    if isinstance(value, list):
        return [without_paths(each, model) for each in value]
    if not isinstance(value, str):
        return value
    if value in (model.encoder, model.card.get("encoder")):
        return public_encoder(value)
    return LOCAL if Path(value).is_absolute() else value


def public_encoder(source: str) -> str:
    return source if HUGGING_FACE_NAME.fullmatch(source) and not Path(source).exists() else LOCAL


def look_of_chips(draft: Draft, imagery: Imagery) -> dict[str, Any]:
    """Chips have no alpha band, so any band that came after it has another number."""
    layer = open_layer(imagery.key)
    with storage().raster(layer.files[0]) as raster:
        kept = data_bands(raster)
    look = asdict(layer.look) | {"bands": [sum(each <= band for each in kept) for band in layer.look.bands]}
    return {name: value for name, value in look.items() if name != "levels" or draft.project.recipe.is_cut}


def stored_weights(model: Model) -> Path:
    path = stored_path(model.weights)
    if not path.is_file():
        raise HubError(
            f"The weights of {model} are missing from the hub's files. Restore them, then publish."
        )
    return path


def copy_weights(model: Model, target: Path) -> None:
    with stored_weights(model).open("rb") as source, target.open("wb") as copy:
        header = json.loads(source.read(int.from_bytes(source.read(LENGTH_BYTES), "little")))
        metadata = header.get("__metadata__") or {}
        metadata.update({key: _text_without_paths(text, model) for key, text in metadata.items()})
        encoded = json.dumps(header, separators=(",", ":")).encode()
        encoded += b" " * (-len(encoded) % LENGTH_BYTES)
        copy.write(len(encoded).to_bytes(LENGTH_BYTES, "little") + encoded)
        shutil.copyfileobj(source, copy)


def write_onnx(model: Model, target: Path) -> bool:
    """False if the hub could not run the model either, as when its encoder is lost or has been replaced."""
    if "output_maps" not in model.card:
        return False
    from training.learners.encoder import load_encoder
    from training.learners.pixel import PixelModel
    from training.learners.portable import to_onnx

    try:
        fitted = PixelModel.load(stored_path(model.weights))
        graph = to_onnx(fitted, fitted.tuned or load_encoder(settings.ENCODER))
    except (UnusableModel, WeightsUnavailable):
        return False
    target.write_bytes(graph.SerializeToString())
    return True


def _text_without_paths(text: str, model: Model) -> str:
    """Metadata can hold only text, so structured settings are JSON inside it."""
    try:
        return json.dumps(without_paths(json.loads(text), model))
    except json.JSONDecodeError:
        return without_paths(text, model)
