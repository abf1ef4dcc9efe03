"""Cutting the accepted work into chips, one for each task with finished ground."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass

import shapely
from django.db.models import F, QuerySet
from rasterio.transform import Affine, from_bounds

from hub.geo.geojson import Feature
from hub.geo.plane import Bounds, tile_bounds
from hub.geo.polygons import joined, polygon_parts
from hub.projects.models import Project
from labeling.tasks.exporting import label_features
from labeling.tasks.finished import truth
from labeling.tasks.models import Label, Task
from stac_export.building.draft import Draft

LARGEST_SIDE = 4096
# About a square centimetre. Less is what rounding leaves of a neighbour's label along a border.
SPECK_SQUARE_DEGREES = 1e-14


@dataclass(frozen=True)
class Chip:
    """A task's map tile. Geometry is in longitude and latitude."""

    task: Task
    side: int
    ground: shapely.Geometry
    """Finished ground."""
    known: shapely.Geometry
    """Where a pixel's class is known."""
    features: list[Feature]
    """Labels, clipped to the finished ground."""

    @property
    def key(self) -> str:
        # A tile has several tasks where the test area's edge runs through it, or a mapper has divided it.
        task = self.task
        return f"{task.split}_{task.zoom}_{task.x}_{task.y}{task.part}"

    @property
    def bounds(self) -> Bounds:
        return tile_bounds(self.task.zoom, self.task.x, self.task.y)

    @property
    def transform(self) -> Affine:
        return from_bounds(*self.bounds, self.side, self.side)

    @property
    def class_counts(self) -> Counter[str]:
        return Counter(str(properties["class"]) for _, _, properties in self.features)


def accepted_tasks(project: Project) -> QuerySet[Task]:
    return project.tasks.filter(accepted__isnull=False)


def cut_chips(draft: Draft) -> Iterator[Chip]:
    tasks = accepted_tasks(draft.project).annotate(ground=F("accepted__ground"))
    for task in tasks.order_by("y", "x", "pk").iterator(200):
        # An import can give a task labels and no ground, when they reach in from next door.
        if task.ground.is_empty:
            continue
        # Asking for this split alone withholds the test split's labels from the others.
        found = truth(draft.project, [task.split], within=task.ground)
        labels = Label.objects.filter(pk__in=[label.pk for label in found.labels])
        west, _, east, _ = tile_bounds(task.zoom, task.x, task.y)
        yield Chip(
            task=task,
            side=min(max(1, round((east - west) / draft.imagery.resolution)), LARGEST_SIDE),
            ground=task.ground,
            known=found.known,
            features=list(_clipped(released_features(draft, labels), task.ground)),
        )


def released_features(draft: Draft, labels: QuerySet[Label]) -> Generator[Feature, None, None]:
    for key, shape, properties in label_features(draft.project, labels):
        yield key, shape, {**properties, "license": draft.terms.licence_of_label(str(properties["license"]))}


def _clipped(features: Iterable[Feature], ground: shapely.Geometry) -> Iterator[Feature]:
    shapely.prepare(ground)
    for key, shape, properties in features:
        whole = ground.covers(shape)
        part = shape if whole else joined(polygon_parts(shape & ground))
        if part.area > SPECK_SQUARE_DEGREES:
            yield key, part, {**properties, "clipped": not whole}
