"""A new project's tasks, in the splits that its dataset has."""

import numpy as np
import shapely
from pydantic import BaseModel, Field, ValidationError

from hub.errors import HubError
from hub.geo.matching import as_array, overlaps
from hub.geo.plane import tile_bounds, to_lonlat
from hub.geo.polygons import EMPTY, joined, only_polygons, polygon_parts, repaired
from hub.projects.models import Project
from labeling.tasks import grid
from labeling.tasks.models import Split, Task
from labeling.tasks.planning import make_tasks, store_tasks
from labeling.tasks.splits import draw_blocks
from stac_export.harvesting.features import read_rows
from stac_export.harvesting.holdings import Holding
from stac_export.harvesting.opening import Opened

# About a square centimetre. Less is what rounding leaves along a border.
SPECK_SQUARE_DEGREES = 1e-14
ROUNDING_DEGREES = 1e-7


class Stated(BaseModel):
    """A task, as a release's `ground` has it."""

    split: Split
    block: int = Field(ge=0, lt=2**31)
    in_test_area: bool
    zoom: int = Field(ge=1, le=26)
    x: int = Field(ge=0, lt=2**26)
    y: int = Field(ge=0, lt=2**26)
    part: str = Field("", pattern="^[a-d]{0,2}$")
    wave: int = Field(0, ge=0, lt=10_000)


def read_tasks(source: Opened, holding: Holding) -> list[Task]:
    """Unsaved, and none if the dataset is no release that lists its tasks."""
    collection = source.main[0]
    if not (collection.release and "ground" in collection.assets):
        return []
    rows = read_rows(source.reader, collection, collection.assets["ground"])
    try:
        tasks = [Task(geometry=repaired(shape), **dict(Stated.model_validate(row))) for shape, row in rows]
    except ValidationError as error:
        raise HubError(f"A task of {source.dataset} has no proper {error.errors()[0]['loc'][0]}.") from None
    if not 0 < len(tasks) <= grid.MOST_TASKS or not _are_tiles(tasks) or not _agree(tasks, holding):
        raise HubError(f"The tasks of {source.dataset} overlap, or do not fit their tiles or their chips.")
    return tasks


def give_tasks(project: Project, tasks: list[Task], holding: Holding) -> None:
    if not tasks and holding.ground(Split.VALIDATION).is_empty:
        test_area = holding.ground(Split.TEST)
        make_tasks(project, holding.ground(), None if test_area.is_empty else test_area)
        return
    tasks = tasks or _cut_along_splits(project, holding)
    for task in tasks:
        task.project = project
    chosen = [task.geometry for task in tasks if task.in_test_area]
    area = joined([task.geometry for task in tasks])
    store_tasks(project, tasks, area, area, joined(chosen) if chosen else None)


def unfinished_parts(tasks: list[Task], holding: Holding) -> list[shapely.Geometry]:
    """What a chip leaves of its task. An import would otherwise round the thin parts up to finished."""
    tree = shapely.STRtree([task.geometry for task in tasks])
    rests = (
        tasks[index].geometry - chip.ground
        for chip in holding.chips
        for index in tree.query(chip.ground.point_on_surface(), "intersects")
    )
    return [part for rest in rests for part in polygon_parts(rest) if part.area > SPECK_SQUARE_DEGREES]


def _are_tiles(tasks: list[Task]) -> bool:
    shapes = as_array([task.geometry for task in tasks])
    keys = {(task.split, task.x, task.y, task.part, task.wave) for task in tasks}
    if len(keys) < len(tasks) or len({task.zoom for task in tasks}) > 1:
        return False
    x, y = np.array([(task.x, task.y) for task in tasks]).T
    tiles = to_lonlat(shapely.box(*tile_bounds(tasks[0].zoom, x, y)))
    if not shapely.covers(shapely.buffer(tiles, ROUNDING_DEGREES, join_style="mitre"), shapes).all():
        return False
    i, j, common = overlaps(shapes, shapes)
    return not np.any(common[i != j] > SPECK_SQUARE_DEGREES)


def _agree(tasks: list[Task], holding: Holding) -> bool:
    """Whether every chip lies on tasks of its own split."""
    grounds = as_array([chip.ground for chip in holding.chips])
    i, j, common = overlaps(grounds, as_array([task.geometry for task in tasks]))
    alike = np.array([holding.chips[a].split == tasks[b].split for a, b in zip(i, j, strict=True)], bool)
    covered = np.bincount(i[alike], common[alike], minlength=len(grounds))
    return bool(np.all(shapely.area(grounds) - covered <= SPECK_SQUARE_DEGREES))


def _cut_along_splits(project: Project, holding: Holding) -> list[Task]:
    """Where chips of two splits overlap, the ground is held out."""
    zoom = grid.zoom_for(holding.ground(), project.recipe.task_metres)
    tasks: list[Task] = []
    taken, blocks = EMPTY, 0
    for split, *others in [(Split.TEST,), (Split.VALIDATION,), (Split.TRAIN, "")]:
        ground = only_polygons(holding.ground(split, *others) - taken)
        taken |= ground
        for block in draw_blocks(grid.cut(ground, zoom), project.slug) if not ground.is_empty else ():
            fields = {"zoom": zoom, "block": blocks, "split": split, "in_test_area": split == Split.TEST}
            tasks += [Task(x=each.x, y=each.y, geometry=each.shape, **fields) for each in block.pieces]
            blocks += 1
    if not 0 < len(tasks) <= grid.MOST_TASKS:
        raise HubError(f"{holding.name} covers too much ground, or too little, to be a project.")
    return tasks
