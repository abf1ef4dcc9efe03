"""What a project traces with now, and which of its tiles are ready for that."""

import dataclasses
from dataclasses import dataclass

from django.conf import settings
from django.db.models import QuerySet

from hub.geo.plane import units_per_metre
from hub.imagery.layer import Layer, layer_of
from hub.projects.models import Project
from hub.storage.sharing import shelf
from training.learners.tracing.grid import CANDIDATES, Grid, Place, resolution_for
from training.tracing.models import Tuning


@dataclass(frozen=True)
class Setup:
    project: Project
    layer: Layer
    grid: Grid
    tuning: Tuning | None

    @property
    def asks_champion(self) -> bool:
        return self.tuning is not None and self.tuning.asks_champion

    def unready(self, places: list[Place]) -> list[Place]:
        """The tiles that cannot answer a click yet. Any champion's candidates will do."""
        lacking = self.grid.lacking(places)
        if self.asks_champion:
            lacking += self.grid.lacking(places, CANDIDATES)
        return list(dict.fromkeys(lacking))

    def for_tuning(self, size: float) -> "Setup":
        """With all that a tuned tracer reads, at the scale that suits objects this many units across."""
        resolution = resolution_for(size, self.layer.resolution, self.grid.resolution)
        grid = dataclasses.replace(self.grid, resolution=resolution, context=settings.ENCODER)
        return dataclasses.replace(self, grid=grid)


def tunings_of(project: Project) -> QuerySet[Tuning]:
    """Those that go with the hub's present encoders."""
    return project.tunings.filter(source=settings.TRACER, encoder=settings.ENCODER)


def setup_of(project: Project) -> Setup:
    layer = layer_of(project)
    tuning = tunings_of(project).exclude(weights="").first()
    resolution = tuning.resolution if tuning else resolution_for(_likely_size(project), layer.resolution)
    grid = Grid(
        shelf("tracing"), repr((layer.key, settings.TRACER)), resolution, tuning.encoder if tuning else ""
    )
    return Setup(project, layer, grid, tuning)


def _likely_size(project: Project) -> float:
    """Before there are labels, the recipe's reach is the best guess at an object's width."""
    somewhere = project.tasks.values_list("geometry", flat=True).earliest("pk")
    return project.recipe.reach_metres * units_per_metre(somewhere)
