"""Making a tile's features and candidates. Importing this module loads torch."""

import functools
from collections.abc import Sequence
from pathlib import Path

import shapely
from django.conf import settings

from hub.progress import Progress, stage
from training.learners.published import locate
from training.learners.tracing.candidates import write_candidates
from training.learners.tracing.features import embed_context, embed_tile
from training.learners.tracing.grid import CANDIDATES, CONTEXT, FEATURES, Place, found_by
from training.learners.tracing.hiera import ImageEncoder
from training.models import champion_of
from training.tracing.setups import Setup
from training.weights import tracer_weights
from training.workshop import Workshop, load


@functools.lru_cache(maxsize=1)
def _encoder(path: Path) -> ImageEncoder:
    return ImageEncoder(path)


def prepare(setup: Setup, places: list[Place], with_candidates: bool, progress: Progress) -> None:
    """Make whatever these tiles lack."""
    grid = setup.grid
    lacking = grid.lacking(places)
    for done, place in enumerate(lacking):
        progress(0.7 * done / len(lacking), "Reading the imagery")
        if grid.lacking([place], FEATURES):
            with tracer_weights():
                encoder = _encoder(locate(settings.TRACER))
            embed_tile(grid, place, setup.layer, encoder)
        if grid.context and grid.lacking([place], CONTEXT):
            embed_context(grid, place, setup.layer, Workshop(setup.project).encoder)
    if with_candidates:
        _find_candidates(setup, places, stage(progress, 0.7, 1))


def _find_candidates(setup: Setup, places: Sequence[Place], progress: Progress) -> None:
    grid, champion = setup.grid, champion_of(setup.project)
    assert champion
    stale = {*grid.lacking(places, CANDIDATES), *grid.lacking(places, found_by(champion.pk))}
    if stale:
        region = shapely.union_all([grid.square(place) for place in stale])
        outlines = list(Workshop(setup.project).outlines(load(champion), region, progress, cutoff=0))
        for place in stale:
            write_candidates(grid, place, champion.pk, outlines)
