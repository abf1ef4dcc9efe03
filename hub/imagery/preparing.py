"""Getting a project's imagery ready for a room with no internet."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import shapely
from django.conf import settings

from hub.errors import HubError
from hub.files import replacing, stored_path
from hub.geo.plane import WORLD, tile_bounds, to_plane
from hub.imagery import tiles
from hub.imagery.models import Imagery, Raster
from hub.imagery.rasters import open_raster
from hub.imagery.stock import Batch
from hub.projects.models import Project

Place = tuple[int, int, int]  # zoom, x and y
TILE_BYTES = 25_000
# An editor shows this many tiles beyond a task at the area's edge.
MARGIN = 2


def require_imagery(project: Project) -> None:
    for raster in Raster.objects.filter(imagery__project=project).defer("coverage"):
        try:
            with open_raster(stored_path(raster.file)):
                pass
        except HubError as error:
            raise HubError(f"Its imagery is not whole. {error} Restore it from a backup.") from error


def tile_batches(project: Project) -> Iterator[Batch]:
    for imagery in project.layers.order_by("pk"):
        yield _batch(imagery, list(_places(imagery, to_plane(project.area))))


def _batch(imagery: Imagery, places: list[Place]) -> Batch:
    def file(place: Place) -> Path:
        zoom, x, y = place
        return settings.CACHE_DIR / "tiles" / imagery.key / str(zoom) / f"{x}-{y}.webp"

    def make(group: list[Place]) -> None:
        for place in group:
            body = tiles.tile(imagery.key, *place)
            # An empty tile is not cached as a rule, and would seem to be missing for ever.
            if not file(place).exists():
                with replacing(file(place)) as draft:
                    draft.write_bytes(body)

    name = "map tiles" if imagery.role == Imagery.Role.CURRENT else "map tiles of the earlier imagery"
    return Batch(name, places, lambda place: [file(place)], make, TILE_BYTES)


def _places(imagery: Imagery, area: shapely.Geometry) -> Iterator[Place]:
    """From the zoom at which the area fits on a tile, down to the imagery's full detail."""
    coverage = to_plane(imagery.coverage)
    shapely.prepare([area, coverage])
    west, south, east, north = area.bounds
    deepest = tiles.native_zoom(imagery.resolution)
    # Ground across the antimeridian lies in the next copy of the world.
    xs, ys = np.array([-1, 0, 1]), np.zeros(3, int)
    for zoom in range(deepest + 1):
        side, boxes = WORLD / 2**zoom, shapely.box(*tile_bounds(zoom, xs, ys))
        shown = shapely.intersects(coverage, boxes) & shapely.dwithin(area, boxes, MARGIN * side)
        xs, ys = xs[shown], ys[shown]
        if zoom == deepest or side < 2 * max(east - west, north - south):
            yield from ((zoom, x % 2**zoom, y) for x, y in zip(xs.tolist(), ys.tolist(), strict=True))
        xs, ys = (2 * xs[:, None] + (0, 1, 0, 1)).ravel(), (2 * ys[:, None] + (0, 0, 1, 1)).ravel()
