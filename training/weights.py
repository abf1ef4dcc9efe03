"""Saying that pretrained weights are missing, in words that any volunteer may be shown."""

import contextlib
import functools
from collections.abc import Iterator

from training.learners.errors import WeightsUnavailable


@contextlib.contextmanager
def _explained(variable: str, name: str) -> Iterator[None]:
    """The learner's own message can name a folder on the hub's machine."""
    try:
        yield
    except WeightsUnavailable as error:
        raise WeightsUnavailable(
            "The pretrained weights could not be loaded. Whoever runs the hub can connect it to the internet "
            f"once, or set {variable} to a folder with the model.safetensors of {name}."
        ) from error


encoder_weights = functools.partial(_explained, "TRAINATHON_ENCODER", "facebook/dinov2-small")
tracer_weights = functools.partial(_explained, "TRAINATHON_TRACER", "facebook/sam2.1-hiera-tiny")
