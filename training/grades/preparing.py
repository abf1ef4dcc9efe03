"""Describing footprints ahead of an event."""

from collections.abc import Iterator

from hub.imagery.stock import Batch
from hub.projects.models import Project
from training.grades.things import Things, shelf
from training.learners.objects.sources import Source

FOOTPRINT_BYTES = 17_000


def grading_batches(project: Project) -> Iterator[Batch]:
    things = Things(project)
    for name, source in things.sources(things.plan).items():
        yield _batch(f"groups of footprints' {name}", source)


def _batch(name: str, source: Source) -> Batch:
    digests, lots = shelf(), source.lots()
    return Batch(
        name,
        lots,
        lambda lot: [digests.lot_path(source, lot)],
        lambda some: list(digests.describe(source, some)),
        FOOTPRINT_BYTES * sum(map(len, lots)) // len(lots),
    )
