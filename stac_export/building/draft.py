"""A release while it is being made."""

from dataclasses import dataclass
from datetime import UTC, datetime, time
from pathlib import Path

from hub.imagery.models import Imagery
from hub.projects.models import Project
from stac_export.building.terms import Terms
from stac_export.models import Collection


@dataclass(frozen=True)
class Draft:
    project: Project
    version: int
    root: Path
    imagery: Imagery
    terms: Terms
    created_at: datetime

    @property
    def name(self) -> str:
        return f"{self.project.slug}_v{self.version}"

    @property
    def title(self) -> str:
        return f"{self.project.name}, version {self.version}"

    @property
    def tags(self) -> list[str]:
        return [self.project.recipe.things, "segmentation"]

    @property
    def captured_at(self) -> datetime:
        return datetime.combine(self.imagery.date, time(), UTC)

    def collection(self, kind: Collection.Kind) -> str:
        return f"{self.name}_{kind}"

    def item(self, kind: Collection.Kind, key: str) -> str:
        return f"{self.collection(kind)}_{key}"

    def new_folder(self, kind: Collection.Kind, key: str = "") -> Path:
        """The folder for an item's files or, with no key, for the collection's own."""
        folder = self.root / self.collection(kind) / (key and self.item(kind, key))
        folder.mkdir(parents=True, exist_ok=True)
        return folder
