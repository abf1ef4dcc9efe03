"""An object model as one safetensors file."""

import json
from collections import defaultdict
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save as to_bytes

from hub.shelves import write_atomically
from training.learners.errors import UnusableModel
from training.learners.objects.blend import Blend
from training.learners.objects.digests import VERSION, Projection
from training.learners.objects.forest import Forest
from training.learners.objects.kernel import Kernel
from training.learners.objects.model import COLUMNS, ObjectModel, Question

FORMAT = f"object {VERSION}"
PLAIN = ("inputs", "centre", "spread", "plan", "encoder")


def save(model: ObjectModel, path: Path) -> None:
    """Tensors are named part.source.field."""
    parts: dict[str, dict[str, Any]] = {
        "kernels": model.kernels,
        "blends": model.blends,
        "projections": model.projections,
        "forests": {COLUMNS: model.forest} if model.forest else {},
    }
    tensors = {
        f"{part}.{source}.{name}": array
        for part, members in parts.items()
        for source, member in members.items()
        for name, array in vars(member).items()
    } | {f"preferences.{source}.weights": each for source, each in model.preferences.items()}
    settings = {"format": FORMAT, "question": asdict(model.question)}
    settings |= {"model": {name: getattr(model, name) for name in PLAIN}}
    arrays = {name: np.ascontiguousarray(each) for name, each in tensors.items()}
    write_atomically(path, to_bytes(arrays, {"settings": json.dumps(settings)}))


def load(path: Path) -> ObjectModel:
    parts: dict[str, dict[str, Any]] = defaultdict(lambda: defaultdict(dict))
    try:
        with safe_open(path, "np") as file:
            settings = json.loads(file.metadata()["settings"])
            if settings["format"] != FORMAT:
                raise ValueError(settings["format"])
            for key in file.offset_keys():
                part, source, name = key.split(".")
                parts[part][source][name] = file.get_tensor(key)
        return ObjectModel(
            question=Question(**settings["question"]),
            kernels={source: Kernel(**each) for source, each in parts["kernels"].items()},
            forest=Forest(**parts["forests"][COLUMNS]) if parts["forests"] else None,
            blends={source: Blend(**each) for source, each in parts["blends"].items()},
            preferences={source: each["weights"] for source, each in parts["preferences"].items()},
            projections={source: Projection(**each) for source, each in parts["projections"].items()},
            **settings["model"],
        )
    except (OSError, SafetensorError, KeyError, TypeError, ValueError) as error:
        raise UnusableModel(
            f"{path.name} is not a model that this version can read: train a new one."
        ) from error
