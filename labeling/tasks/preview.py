"""What an area would come to, before its tasks are made."""

import functools
from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from hub.geo.geojson import geometry_json
from hub.geo.plane import WORLD, area_km2, to_plane
from hub.geo.polygons import polygon_parts
from hub.projects.models import Policy, Project
from labeling.tasks.planning import Plan, plan_tasks

# Recipes size their tasks for this.
TASK_MINUTES = 5
# An outline is drawn to within this share of a task's width.
DETAIL = 1 / 50


@dataclass(frozen=True)
class Preview:
    plan: Plan
    people_for_each: int

    @property
    def tasks(self) -> int:
        return len(self.plan.pieces)

    @functools.cached_property
    def km2(self) -> float:
        return area_km2(self.plan.ground)

    @property
    def km2_without_imagery(self) -> float:
        """Nothing, if it is only that the two edges differ a little."""
        whole = area_km2(self.plan.area)
        return whole - self.km2 if self.km2 < 0.99 * whole else 0

    @property
    def hours(self) -> float:
        """Of mapping alone. A task on the edge counts by its share of a tile."""
        tiles = to_plane(self.plan.ground).area / (WORLD / 2**self.plan.pieces.zoom) ** 2
        return max(tiles, 1) * self.people_for_each * TASK_MINUTES / 60

    def for_map(self) -> dict[str, Any]:
        """A browser draws the grid from the zoom, so this does not grow with the number of tasks."""
        zoom, ground, test_area = self.plan.pieces.zoom, self.plan.ground, self.plan.test_area
        return {
            "zoom": zoom,
            "ground": outline_json(ground, DETAIL * 360 / 2**zoom),
            "test": test_area and outline_json(test_area, DETAIL * 360 / 2**zoom),
        }


def preview(
    project: Project, area: shapely.Geometry | None = None, test_area: shapely.Geometry | None = None
) -> Preview:
    people = project.votes if project.policy == Policy.CONSENSUS else 1
    return Preview(plan_tasks(project, area, test_area), people)


def outline_json(shape: shapely.Geometry, degrees: float | None = None) -> dict[str, Any]:
    """Only to look at: it has fewer corners, and may cross itself."""
    fewer = shapely.simplify(shape, degrees or shape.area**0.5 / 1000, preserve_topology=False)
    parts = shapely.MultiPolygon(polygon_parts(fewer) or polygon_parts(shape))
    return geometry_json(shapely.transform(parts, lambda xy: np.round(xy, 7)))
