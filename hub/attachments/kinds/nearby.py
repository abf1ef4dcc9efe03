"""Joining by position: the footprint that a point is in or near, or that a camera faces."""

import numpy as np
import shapely

from hub.attachments.kinds.found import places
from hub.geo.plane import MAX_LATITUDE, shifted, to_plane
from hub.projects.models import Project

NONE = -1
SIGHT_METRES = 60
# A phone on the pavement often thinks that it is in the house behind it.
BEHIND_METRES = 3
# Straight ahead first, then wider, to the edges of a phone's picture.
GLANCES = (0, -10, 10, -20, 20, -30, 30)


class Nearby:
    """Each method gives a footprint's id for each place, or NONE."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.ids, shapes = places(project)
        self.tree = shapely.STRtree(to_plane(shapes))

    def nearest(self, lonlat: np.ndarray, metres: float) -> np.ndarray:
        points, scales = self._in_plane(lonlat)
        found = np.full(len(points), NONE)
        (point, shape), distances = self.tree.query_nearest(
            points, metres * scales.max(initial=1), return_distance=True, all_matches=False
        )
        is_near = distances <= metres * scales[point]
        found[point[is_near]] = self.ids[shape[is_near]]
        return found

    def faced(self, lonlat: np.ndarray, headings: np.ndarray) -> np.ndarray:
        points, scales = self._in_plane(lonlat)
        found = np.full(len(points), NONE)
        for glance in GLANCES:
            left = np.flatnonzero(found == NONE)
            angles = np.radians(headings[left] + glance)
            ahead = np.column_stack([np.sin(angles), np.cos(angles)]) * scales[left, None]
            start = shapely.get_coordinates(points[left])
            ends = [start + ahead * metres for metres in (BEHIND_METRES, SIGHT_METRES)]
            rays = shapely.linestrings(np.stack(ends, axis=1))
            ray, shape = self.tree.query(rays, "intersects")
            seen = shapely.intersection(rays[ray], self.tree.geometries[shape])
            order = np.lexsort((shapely.distance(points[left[ray]], seen), ray))
            first = order[np.unique(ray[order], return_index=True)[1]]
            found[left[ray[first]]] = self.ids[shape[first]]
        return found

    def _in_plane(self, lonlat: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """With the plane's scale. A GPS agrees with the footprints' source, so it takes their offset."""
        lon, lat = (lonlat[:, 0] + 180) % 360 - 180, lonlat[:, 1].clip(-MAX_LATITUDE, MAX_LATITUDE)
        points = shifted(shapely.points(lon, lat), self.project.offset_east, self.project.offset_north)
        return to_plane(points), 1 / np.cos(np.radians(lat))
