"""Getting a project's imagery ready for a room with no internet."""

import itertools
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapely

from hub.errors import HubError
from hub.files import replacing
from hub.geo.plane import WORLD, to_plane
from hub.imagery import tiles
from hub.imagery.models import Imagery, Raster, stack_of
from hub.imagery.rasters import stored_raster
from hub.imagery.stock import Batch
from hub.projects.models import Project

Place = tuple[int, int, int]  # zoom, x and y
TILE_BYTES = 25_000
# An editor shows this many tiles beyond a task at the area's edge.
MARGIN = 2


def require_imagery(project: Project) -> None:
    for raster in Raster.objects.filter(imagery__project=project).defer("coverage"):
        try:
            with stored_raster(raster.file):
                pass
        except (HubError, FileNotFoundError) as error:
            raise HubError(f"Its imagery is not whole. {error} Restore it from a backup.") from error


def tile_batches(project: Project) -> Iterator[Batch]:
    for role in (Imagery.Role.CURRENT, Imagery.Role.BEFORE):
        if stack := list(stack_of(project, role)):
            deepest = tiles.native_zoom(min(each.resolution for each in stack))
            yield _batch(stack[0], list(_places(stack[0], to_plane(project.area), deepest)))


def _batch(imagery: Imagery, places: list[Place]) -> Batch:
    def file(place: Place) -> Path:
        return tiles.cached_at(imagery.key, *place)

    def make(group: list[Place]) -> None:
        for place in group:
            body = tiles.tile(imagery.key, *place)
            # An empty tile is not cached as a rule, and would seem to be missing for ever.
            if not file(place).exists():
                with replacing(file(place)) as draft:
                    draft.write_bytes(body)

    name = "map tiles" if imagery.role != Imagery.Role.BEFORE else "map tiles of the earlier imagery"
    return Batch(name, places, lambda place: [file(place)], make, TILE_BYTES)


def _places(imagery: Imagery, area: shapely.Geometry, deepest: int) -> Iterator[Place]:
    """From the zoom at which the area fits on a tile, down to the imagery's full detail."""
    coverage = to_plane(imagery.coverage)
    shapely.prepare([area, coverage])
    west, south, east, north = area.bounds

    def is_shown(boxes: np.ndarray, side: float) -> np.ndarray:
        return shapely.intersects(coverage, boxes) & shapely.dwithin(area, boxes, MARGIN * side)

    for zoom, xs, ys in itertools.islice(tiles.tiles_over(is_shown), deepest + 1):
        if zoom == deepest or WORLD / 2**zoom < 2 * max(east - west, north - south):
            yield from ((zoom, x % 2**zoom, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True))
