"""Which tile each footprint lies on, kept in a table so that a large project need not be measured again."""

from collections.abc import Sequence

import numpy as np
import shapely
from django.db.models import F, Q, QuerySet

from hub.footprints.models import Footprint
from hub.geo.matching import as_array
from hub.geo.plane import WORLD
from hub.projects.models import Project
from hub.recipes.recipe import Recipe
from hub.runs import in_runs
from labeling.tasks import gathering
from labeling.tasks.borders import owners, tasks_under
from labeling.tasks.models import Placement, Split

# A footprint this many tasks wide is a district. It is graded in a batch, since no tile could show it.
DISTRICT_TASKS = 2


def place(project: Project, footprints: QuerySet[Footprint]) -> None:
    """Work out these footprints' tiles afresh. Call it under the project's lock."""
    rows = list(footprints.exclude(geometry=None).values_list("pk", "geometry"))
    if not rows or not project.tasks.filter(is_batch=False).exists():
        return
    shapes = [shape for _, shape in rows]
    tiles, large = owners(shapes, tasks_under(project.pk, shapes)), are_districts(shapes, project.recipe)
    placed = Placement.objects.filter(footprint__project=project)
    found = zip(rows, tiles, large, strict=True)
    now = {(key, tile.pk if tile else None, is_district) for (key, _), tile, is_district in found}
    changed = now - set(placed.filter(footprint__in=footprints).values_list("pk", "tile", "is_district"))
    Placement.objects.bulk_create(
        [Placement(footprint_id=key, tile_id=tile, is_district=large) for key, tile, large in changed],
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["footprint"],
        update_fields=["tile", "is_district"],
    )

    # What has moved onto another split's ground must not be graded in this one.
    waiting = placed.filter(batch__in=gathering.untouched_batches(project), is_district=False)
    strays = waiting.filter(Q(tile=None) | ~Q(tile__split=F("batch__split")))
    gathering.move(dict.fromkeys(strays.values_list("pk", flat=True)))
    districts = placed.filter(is_district=True, batch=None, footprint__labels=None).order_by(
        "-tile__priority"
    )
    for split in Split.values:
        for run in in_runs(
            list(districts.filter(tile__split=split).values_list("pk", "tile__priority")), gathering.SIZE
        ):
            gathering.shelve(project, [key for key, _ in run], split, priority=run[0][1])
    gathering.drop_empty(project)


def are_districts(shapes: Sequence[shapely.Geometry], recipe: Recipe) -> list[bool]:
    items = as_array(shapes)
    square_metres = shapely.area(items) * np.cos(np.radians(shapely.bounds(items)[:, 1])) * (WORLD / 360) ** 2
    return (square_metres > (DISTRICT_TASKS * recipe.task_metres) ** 2).tolist()
