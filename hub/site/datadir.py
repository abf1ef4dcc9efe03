"""The folder that holds a hub's state."""

import os
import secrets
from pathlib import Path

from filelock import FileLock
from platformdirs import user_data_path

from hub.files import replacing

VARIABLE = "TRAINATHON_DATA_DIR"


def data_dir() -> Path:
    path = Path(os.environ.get(VARIABLE) or user_data_path("trainathon")).expanduser().resolve()
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    return path


def keep_demo_apart(scene: Path | None) -> None:
    """Give each demo a folder of its own, unless the user chose one."""
    name = scene.resolve().name if scene else "practice-town"
    os.environ[VARIABLE] = os.environ.get(VARIABLE) or str(user_data_path("trainathon-demo") / name)


def given_secret() -> str:
    return os.environ.get("TRAINATHON_SECRET_KEY", "")


def keep_secret(folder: Path, key: str) -> None:
    with replacing(folder / "secret_key") as draft:
        draft.touch(mode=0o600)
        with draft.open("w") as file:
            file.write(key)
            file.flush()
            os.fsync(file.fileno())


def secret_key(folder: Path) -> str:
    """The hub's secret, made on first use and readable only by its owner, unless one is given."""
    if given := given_secret():
        return given
    path = folder / "secret_key"
    with FileLock(folder / "secret_key.lock"):
        if not path.exists() or not path.stat().st_size:
            keep_secret(folder, secrets.token_urlsafe(50))
        return path.read_text().strip()
