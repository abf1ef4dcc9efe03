"""A release while it is being made."""

from dataclasses import dataclass
from datetime import UTC, datetime, time
from pathlib import Path

from hub.imagery.models import Imagery
from hub.projects.models import Project
from stac_export.building.terms import Terms
from stac_export.models import Collection

SHAPES = {"outline": "outlines", "line": "centre lines", "area": "extents", "grade": "grades"}


def captured_at(imagery: Imagery) -> datetime:
    return datetime.combine(imagery.date, time(), UTC)


@dataclass(frozen=True)
class Draft:
    project: Project
    version: int
    root: Path
    is_public: bool
    current: Imagery | None
    """None for a project on a table."""
    before: Imagery | None
    deliveries: list[Imagery]
    """Oldest first. Some chips are cut from these."""
    terms: Terms
    created_at: datetime

    @property
    def imagery(self) -> Imagery:
        """For what only a release with chips has."""
        assert self.current
        return self.current

    @property
    def name(self) -> str:
        return f"{self.project.slug}_v{self.version}"

    @property
    def title(self) -> str:
        return f"{self.project.name}, version {self.version}"

    @property
    def tags(self) -> list[str]:
        return [self.project.recipe.things, "totals" if self.project.is_sensitive else self.purpose]

    @property
    def purpose(self) -> str:
        if self.project.recipe.number:
            return "regression"
        return "classification" if self.project.recipe.shape == "grade" else "segmentation"

    @property
    def what(self) -> str:
        recipe = self.project.recipe
        return f"{SHAPES[recipe.shape]} of {recipe.things}"

    @property
    def citation(self) -> str:
        authors = f"Contributors to {self.project.name}"
        return f"{authors} ({self.created_at.year}). {self.title} [Data set]. {self.name}."

    @property
    def layers(self) -> dict[Collection.Kind, Imagery]:
        """The imagery that the release holds."""
        if self.project.is_sensitive or self.current is None:
            return {}
        current = {Collection.Kind.SOURCE: self.imagery} if self.terms.with_imagery else {}
        return current | (
            {Collection.Kind.BEFORE: self.before} if self.before and self.terms.with_before else {}
        )

    def stack(self, kind: Collection.Kind = Collection.Kind.SOURCE) -> list[Imagery]:
        """All the imagery that a collection's chips, or their labels, were made on."""
        return [
            *filter(
                None, [self.before] if kind == Collection.Kind.BEFORE else [self.current, *self.deliveries]
            )
        ]

    @property
    def captured_at(self) -> datetime:
        return captured_at(self.current) if self.current else self.created_at

    def collection(self, kind: Collection.Kind) -> str:
        return f"{self.name}_{kind}"

    def item(self, kind: Collection.Kind, key: str) -> str:
        return f"{self.collection(kind)}_{key}"

    def new_folder(self, kind: Collection.Kind, key: str = "") -> Path:
        """The folder for an item's files or, with no key, for the collection's own."""
        folder = self.root / self.collection(kind) / (key and self.item(kind, key))
        folder.mkdir(parents=True, exist_ok=True)
        return folder
