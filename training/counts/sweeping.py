"""Running a model over the whole area, a chunk at a time, and keeping what it finds."""

from collections import defaultdict
from collections.abc import Callable

import numpy as np
import shapely
from django.db import transaction
from django.utils import timezone

from hub.geo.plane import tile_bounds, to_plane
from hub.geo.polygons import joined
from hub.progress import Progress, stage
from training.counts.models import Chunk, Sweep
from training.counts.structures import places_of, structures
from training.predicting import Predictor

# Tiles a side. Waiting training starts after at most one chunk.
CHUNK_TILES = 4


def advance(sweep: Sweep, progress: Progress, should_yield: Callable[[], bool]) -> bool:
    """Do the missing chunks until `should_yield` says so, and tell whether the sweep is finished."""
    project = sweep.model.project
    squares = defaultdict(list)
    for zoom, x, y, shape in project.tasks.values_list("zoom", "x", "y", "geometry"):
        squares[zoom, x // CHUNK_TILES, y // CHUNK_TILES].append(shape)
    stored = set(sweep.chunks.values_list("column", "row"))
    missing = sorted(square for square in squares if square[1:] not in stored)

    progress(len(stored) / len(squares), "Loading the model")
    predictor, names = Predictor(sweep.model), project.recipe.class_names
    for done, (zoom, column, row) in enumerate(missing, len(stored)):
        if done > len(stored) and should_yield():
            return False
        report = stage(progress, done / len(squares), (done + 1) / len(squares))
        outlines = list(predictor.find(joined(squares[zoom, column, row]), report))
        found = structures(
            [each.geometry for each in outlines], [names.index(each.class_name) for each in outlines]
        )
        owned = found[_in_square(found, zoom, column, row)]
        Chunk.objects.create(sweep=sweep, column=column, row=row, structures=owned.tobytes())

    with transaction.atomic():
        Sweep.objects.filter(model__project=project).exclude(pk=sweep.pk).delete()
        sweep.finished_at = timezone.now()
        sweep.save()
    return True


def _in_square(found: np.ndarray, zoom: int, column: int, row: int) -> np.ndarray:
    """Two of a square's edges belong to it, so that a point on a border has one owner."""
    west, _, _, north = tile_bounds(zoom, column * CHUNK_TILES, row * CHUNK_TILES)
    east, _, _, south = tile_bounds(zoom, (column + 1) * CHUNK_TILES, (row + 1) * CHUNK_TILES)
    x, y = shapely.get_coordinates(to_plane(places_of(found))).T
    return (west <= x) & (x < east) & (south < y) & (y <= north)
