"""A scene: a folder with imagery, labels, and the areas where those labels are complete."""

import json
from dataclasses import dataclass
from pathlib import Path

from hub.errors import HubError
from hub.licences import spdx


@dataclass(frozen=True)
class Scene:
    folder: Path

    def __post_init__(self) -> None:
        if not self.folder.is_dir():
            raise HubError(f"There is no folder at {self.folder}.")
        if (self.folder / "after").is_dir():
            raise HubError(
                f"{self.folder} is a before-and-after scene. The demo needs one with outlines to trace."
            )
        for path in (self.imagery, self.labels, self.train):
            if not path.exists():
                raise HubError(f"{self.folder} is not a scene: it has no {path.name}.")

    @property
    def imagery(self) -> Path:
        return self.folder / "image" if (self.folder / "image").is_dir() else self.folder / "image.tif"

    @property
    def labels(self) -> Path:
        return self.folder / "labels.geojson"

    @property
    def train(self) -> Path:
        return self.folder / "train.geojson"

    @property
    def test(self) -> Path:
        return self.folder / "test.geojson"

    def fact(self, name: str, about: str = "") -> str:
        """A line of source.json, from its section `about` if that has one."""
        path = self.folder / "source.json"
        source = json.loads(path.read_bytes()) if path.exists() else {}
        section = source.get(about)
        return str((section.get(name) if isinstance(section, dict) else None) or source.get(name, ""))

    def licence(self, about: str) -> str:
        """Blank unless source.json plainly names one. Remarks in brackets are passed over."""
        stated = self.fact("license", about) or self.fact("licence", about)
        try:
            return spdx(stated.partition("(")[0])
        except HubError:
            return ""
