"""Published weights, wherever they are."""

import logging
from pathlib import Path

from training.learners.errors import WeightsUnavailable

WEIGHTS_FILE = "model.safetensors"


def locate(source: str) -> Path:
    """The weights in a folder, or by their name on Hugging Face. Only a first use needs the network."""
    folder = Path(source).expanduser()
    if folder.is_dir():
        return folder / WEIGHTS_FILE
    import huggingface_hub
    from huggingface_hub.utils import disable_progress_bars

    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)
    try:
        if isinstance(path := huggingface_hub.try_to_load_from_cache(source, WEIGHTS_FILE), str):
            return Path(path)
        with disable_progress_bars():
            return Path(huggingface_hub.hf_hub_download(source, WEIGHTS_FILE))
    except Exception as error:  # its HTTP client's errors have no common base
        raise WeightsUnavailable(
            f"{source} is not a folder and could not be downloaded from huggingface.co: connect the hub to "
            f"the internet once, or choose a folder that holds its {WEIGHTS_FILE}."
        ) from error
