"""Cutting the accepted work into chips, one for each task with finished ground."""

from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from dataclasses import dataclass

import shapely
from django.db.models import F, Q, QuerySet
from rasterio.transform import Affine, from_bounds

from hub.geo.geojson import Feature
from hub.geo.lines import body, cut_to, is_line
from hub.geo.matching import as_array
from hub.geo.plane import Bounds, tile_bounds
from hub.geo.polygons import joined, only_polygons, polygon_parts
from hub.imagery.models import Imagery, imagery_under
from hub.projects.models import Project
from labeling.tasks.exporting import exported_features, label_features
from labeling.tasks.finished import batch_labels, batched_ground, truth
from labeling.tasks.models import Label, Task
from stac_export.building.draft import Draft

LARGEST_SIDE = 4096
# A chip's kind if all its labels were graded in batches.
BATCHED = "batched"
# About a square centimetre. Less is what rounding leaves of a neighbour's label along a border.
SPECK_SQUARE_DEGREES = 1e-14


@dataclass(frozen=True)
class Chip:
    """A task's map tile. Geometry is in longitude and latitude."""

    task: Task
    imagery: Imagery
    """What its labels were drawn on."""
    side: int
    kind: str
    """Of the accepted submission, or BATCHED."""
    ground: shapely.Geometry
    """Finished ground."""
    known: shapely.Geometry
    """Where a pixel's class is known."""
    features: list[Feature]
    """Labels, clipped to the finished ground."""
    regions: list[tuple[shapely.Geometry, str]]
    """What they cover, with their classes. A line covers a strip, even from beyond the chip."""

    @property
    def key(self) -> str:
        # A tile has several tasks where the test area's edge runs through it, or imagery's did, or a mapper
        # has divided it.
        task = self.task
        return f"{task.split}_{task.zoom}_{task.x}_{task.y}{task.part}" + f"_{task.wave}" * bool(task.wave)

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


def finished_tiles(project: Project) -> QuerySet[Task]:
    """Those with accepted work of their own, or under that of a batch."""
    tiles = project.tasks.filter(is_batch=False)
    shapes = list(batch_labels(project).values_list("geometry", flat=True))
    rows = list(tiles.filter(accepted=None).values_list("pk", "geometry")) if shapes else []
    under = shapely.STRtree(shapes).query(as_array([shape for _, shape in rows]), predicate="intersects")[0]
    return tiles.filter(Q(accepted__isnull=False) | Q(pk__in={rows[index][0] for index in under}))


def cut_chips(draft: Draft) -> Iterator[Chip]:
    tasks = finished_tiles(draft.project).annotate(ground=F("accepted__ground"), kind=F("accepted__kind"))
    layers: dict[int | None, Imagery] = {each.pk: each for each in draft.stack()}
    for task in tasks.order_by("y", "x", "pk").iterator(200):
        if batched := batched_ground(draft.project, [task.split], task.geometry):
            parts = (shape & task.geometry for shape in batched)
            task.ground = joined([part for each in (task.ground, *parts) for part in polygon_parts(each)])
        # An import can give a task labels and no ground, when they reach in from next door.
        if not task.ground:
            continue
        # Asking for this split alone withholds the test split's labels from the others.
        found = truth(draft.project, [task.split], within=task.ground)
        labels = Label.objects.filter(pk__in=[label.pk for label in found.labels])
        imagery = layers[imagery_under(draft.project, task.geometry)]
        west, _, east, _ = tile_bounds(task.zoom, task.x, task.y)
        regions = [(body(label.geometry), label.class_name) for label in found.labels]
        # Graders say nothing of the ground between the footprints, where there may be others.
        is_graded = draft.project.recipe.shape == "grade"
        yield Chip(
            task=task,
            imagery=imagery,
            kind=task.kind or BATCHED,
            side=min(max(1, round((east - west) / imagery.resolution)), LARGEST_SIDE),
            ground=task.ground,
            known=joined([shape for shape, _ in regions]) & found.ground if is_graded else found.known,
            features=list(_clipped(_licensed(draft, label_features(draft.project, labels)), task.ground)),
            regions=regions,
        )


def whole_features(draft: Draft) -> Generator[Feature, None, None]:
    return _licensed(draft, exported_features(draft.project, draft.project.labels.all()))


def _licensed(draft: Draft, features: Iterable[Feature]) -> Generator[Feature, None, None]:
    for key, shape, properties in features:
        yield key, shape, {**properties, "license": draft.terms.licence_of_label(str(properties["license"]))}


def _clipped(features: Iterable[Feature], ground: shapely.Geometry) -> Iterator[Feature]:
    shapely.prepare(ground)
    for key, shape, properties in features:
        whole = ground.covers(shape)
        if is_line(shape):
            part = cut_to(shape, ground)
        elif whole:
            part = shape
        else:
            part = only_polygons(shape & ground)
        if part.length if is_line(shape) else part.area > SPECK_SQUARE_DEGREES:
            yield key, part, {**properties, "clipped": not whole}
