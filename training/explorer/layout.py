"""Where a project's footprints lie, as arrays. It is read from the database once for each set of them."""

import contextlib
import functools
from dataclasses import dataclass, fields

import numpy as np
import shapely
from django.utils.translation import gettext as _

from hub.attachments.columns import inputs_version
from hub.cache import cache_dir
from hub.errors import Conflict
from hub.files import replacing
from hub.geo.matching import as_array
from hub.geo.plane import WORLD, to_lonlat, to_plane
from hub.projects.models import Project
from labeling.tasks.models import Split

# A point or a line is drawn with this much around it, in the plane.
MARGIN = 5


@dataclass(frozen=True, eq=False)
class Layout:
    """One row for each footprint, in the order of their ids. Coordinates are in the plane."""

    ids: np.ndarray
    places: np.ndarray
    """Interior points."""
    bounds: np.ndarray
    blocks: np.ndarray
    drawn: np.ndarray
    """Its block was drawn at random to be graded blind."""
    in_test_area: np.ndarray
    # Footprint i has the rings from first_ring[i] up to first_ring[i + 1], and likewise a ring's corners.
    first_ring: np.ndarray
    first_corner: np.ndarray
    corners: np.ndarray

    @functools.cached_property
    def points(self) -> np.ndarray:
        """The places in longitude and latitude."""
        return to_lonlat(shapely.points(self.places))

    @functools.cached_property
    def unwrapped(self) -> np.ndarray:
        """The places, kept together if they lie across the antimeridian."""
        east = self.places[:, 0]
        if np.ptp(east % WORLD) < np.ptp(east) - 1:
            return np.column_stack([east % WORLD, self.places[:, 1]])
        return self.places

    @functools.cached_property
    def extent(self) -> list[float]:
        bounds = self.bounds + np.tile(self.unwrapped - self.places, 2)
        return [*bounds[:, :2].min(axis=0).tolist(), *bounds[:, 2:].max(axis=0).tolist()]

    @functools.cached_property
    def typical_side(self) -> float:
        return float(np.median((self.bounds[:, 2:] - self.bounds[:, :2]).max(axis=1)))

    def near(self, west: float, south: float, east: float, north: float) -> np.ndarray:
        """The rows whose bounds overlap these."""
        left, bottom, right, top = self.bounds.T
        return np.flatnonzero((left <= east) & (right >= west) & (bottom <= north) & (top >= south))


def layout_name(project: Project) -> str:
    """It changes whenever the footprints do."""
    return f"{project.salt}-{inputs_version(project)}"


@functools.lru_cache(maxsize=2)
def layout_named(project: Project, name: str) -> Layout:
    path = cache_dir("explorer") / f"{name}.npz"
    with contextlib.suppress(FileNotFoundError), np.load(path) as arrays:
        return Layout(**arrays)
    layout = _read(project)
    with replacing(path) as draft:
        np.savez(draft, **{field.name: getattr(layout, field.name) for field in fields(layout)})
    return layout


def _read(project: Project) -> Layout:
    of_tile = (f"placement__tile__{name}" for name in ("block", "split", "in_test_area"))
    rows = list(
        project.footprints.exclude(geometry=None).order_by("pk").values_list("pk", "geometry", *of_tile)
    )
    if not rows:
        raise Conflict(
            _("%(project)s has no footprints on a map, so there is nothing to explore.")
            % {"project": project}
        )
    ids, geometries, blocks, splits, given = zip(*rows, strict=True)
    shapes = as_array(geometries)
    outlines = to_plane(shapes)
    thin = shapely.get_dimensions(outlines) < 2
    outlines[thin] = shapely.buffer(outlines[thin], MARGIN, quad_segs=3)
    parts, owner = shapely.get_parts(outlines, return_index=True)
    rings, part = shapely.get_rings(parts, return_index=True)
    corners, ring = shapely.get_coordinates(rings, return_index=True)

    in_test_area = np.array(given, bool)
    return Layout(
        ids=np.array(ids),
        places=shapely.get_coordinates(to_plane(shapely.point_on_surface(shapes))),
        bounds=shapely.bounds(outlines),
        blocks=np.unique(np.array(blocks, float), return_inverse=True)[1],
        drawn=np.array([split not in (Split.TRAIN, None) for split in splits]) & ~in_test_area,
        in_test_area=in_test_area,
        first_ring=np.searchsorted(owner[part], np.arange(len(rows) + 1)),
        first_corner=np.searchsorted(ring, np.arange(len(rings) + 1)),
        corners=corners,
    )
