"""Map tiles, cached on disk."""

import contextlib
import fcntl
import functools
import io
import itertools
import math
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shapely
from django.conf import settings
from django.urls import reverse
from PIL import Image

from hub.cache import cache_dir
from hub.files import replacing
from hub.geo.plane import WORLD, tile_bounds, to_plane
from hub.imagery.layer import open_layer
from hub.imagery.models import Imagery, imagery_of, stack_of
from hub.licences import OSM_CREDIT
from hub.projects.models import Project

SIDE = 256
DEEPEST_ZOOM = 26


def is_tile(zoom: int, x: int, y: int) -> bool:
    return zoom <= DEEPEST_ZOOM and max(x, y) < 2**zoom


def native_zoom(resolution: float) -> int:
    """The first zoom that shows nearly all of the imagery's detail."""
    return max(0, math.ceil(math.log2(WORLD / SIDE / resolution) - 0.2))


def tiles_over(
    is_wanted: Callable[[np.ndarray, float], np.ndarray],
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """Zoom after zoom, the x and y of the tiles whose boxes in the plane, of some side, are wanted."""
    # Ground across the antimeridian lies in the next copy of the world.
    xs, ys = np.array([-1, 0, 1]), np.zeros(3, int)
    for zoom in range(DEEPEST_ZOOM + 1):
        kept = is_wanted(shapely.box(*tile_bounds(zoom, xs, ys)), WORLD / 2**zoom)
        xs, ys = xs[kept], ys[kept]
        yield zoom, xs, ys
        xs, ys = (2 * xs[:, None] + (0, 1, 0, 1)).ravel(), (2 * ys[:, None] + (0, 0, 1, 1)).ravel()


def map_config(project: Project, role: str = Imagery.Role.CURRENT) -> dict[str, Any] | None:
    """What a map in the browser needs to show the project's imagery, once it has some."""
    stack = list(stack_of(project, role))
    if not stack:
        return None
    imagery = stack[0]
    first_tile = reverse("api-tile", args=[project.slug, imagery.key, 0, 0, 0])
    credits = [", ".join(filter(None, [each.credit, each.licence])) for each in reversed(stack)]
    return {
        "tiles": first_tile.removesuffix("0/0/0") + "{z}/{x}/{y}",
        "maxZoom": native_zoom(min(each.resolution for each in stack)),
        "bounds": imagery.coverage.bounds,
        "credit": " · ".join(filter(None, [*dict.fromkeys(credits), OSM_CREDIT if project.uses_osm else ""])),
    }


def preview_url(project: Project) -> str:
    """A tile from the middle of the project's imagery, to show on its card."""
    imagery = imagery_of(project)
    if imagery is None:
        return ""
    middle, zoom = to_plane(imagery.coverage.point_on_surface()), max(0, native_zoom(imagery.resolution) - 1)
    x, y = (int((0.5 + offset / WORLD) * 2**zoom) for offset in (middle.x, -middle.y))
    return reverse("api-tile", args=[project.slug, imagery.key, zoom, x, y])


def tile(key: str, zoom: int, x: int, y: int) -> bytes:
    """A JPEG, which is the quickest to make, or a WebP that is transparent where there is no imagery."""
    path = cached_at(key, zoom, x, y)
    with contextlib.suppress(FileNotFoundError):
        return path.read_bytes()
    # A browser asks for neighbours together, and each would draw them all.
    with _turn_at(x // 2, y // 2):
        with contextlib.suppress(FileNotFoundError):
            return path.read_bytes()
        return _draw_four(key, zoom, x // 2, y // 2)[x, y]


def cached_at(key: str, zoom: int, x: int, y: int) -> Path:
    return Path(f"{settings.CACHE_DIR}/tiles/{key}/{zoom}/{x}-{y}")


def media_type(tile: bytes) -> str:
    return "image/webp" if tile.startswith(b"RIFF") else "image/jpeg"


@contextlib.contextmanager
def _turn_at(x: int, y: int) -> Iterator[None]:
    with contextlib.ExitStack() as held:
        with contextlib.suppress(OSError):
            fcntl.flock(
                held.enter_context((cache_dir("locks") / f"tiles-{x % 8}-{y % 8}").open("a")), fcntl.LOCK_EX
            )
        yield


def _draw_four(key: str, zoom: int, x: int, y: int) -> dict[tuple[int, int], bytes]:
    """The tiles under this one of the zoom above. Together they take little longer than one alone."""
    if not zoom:
        return {(0, 0): encode(open_layer(key).render(tile_bounds(0, 0, 0), SIDE, SIDE))}
    whole = open_layer(key).render(tile_bounds(zoom - 1, x, y), 2 * SIDE, 2 * SIDE)
    drawn, is_worth_keeping = {}, whole[3].any()
    for east, south in itertools.product((0, 1), repeat=2):
        place, picture = (
            (2 * x + east, 2 * y + south),
            whole[:, south * SIDE :, east * SIDE :][:, :SIDE, :SIDE],
        )
        drawn[place] = (
            _jpeg(picture) if picture[3].all() else encode(picture) if picture[3].any() else blank()
        )
        # With a full disk, people can still map.
        if is_worth_keeping:
            with contextlib.suppress(OSError), replacing(cached_at(key, zoom, *place)) as draft:
                draft.write_bytes(drawn[place])
    return drawn


def _jpeg(picture: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    Image.merge("RGB", [Image.fromarray(band) for band in picture[:3]]).save(
        buffer, "JPEG", quality=85, optimize=True
    )
    return buffer.getvalue()


def encode(picture: np.ndarray) -> bytes:
    buffer = io.BytesIO()
    Image.fromarray(picture.transpose(1, 2, 0)).save(buffer, "WEBP", quality=85, method=1)
    return buffer.getvalue()


@functools.cache
def blank() -> bytes:
    return encode(np.zeros((4, SIDE, SIDE), np.uint8))
