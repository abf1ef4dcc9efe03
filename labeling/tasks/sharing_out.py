"""Which task gets each imported polygon, and each piece of an imported line or area."""

from collections import defaultdict
from collections.abc import Sequence

import shapely

from hub.geo.lines import STUB_METRES, as_line, cut_to, is_line, line_parts, metres_long
from hub.geo.matching import as_array
from hub.geo.polygons import joined, reaches_into
from labeling.tasks.borders import owners
from labeling.tasks.incoming import Given
from labeling.tasks.models import Label, Task

# What no task holds is under None.
Shares = defaultdict[Task | None, list[Label]]


def holders(given: Sequence[Given], tasks: Sequence[Task]) -> list[Task | None]:
    """Each shape's owner, unless it has a split already and also lies on a task of that split."""
    found = owners([each.geometry for each in given], tasks)
    tree = shapely.STRtree([task.geometry for task in tasks])
    for index, (each, owner) in enumerate(zip(given, found, strict=True)):
        if each.split and owner and owner.split != each.split:
            near = (tasks[at] for at in tree.query(each.geometry))
            alike = [t for t in near if t.split == each.split and reaches_into(each.geometry, t.geometry)]
            found[index] = owners([each.geometry], alike)[0] or owner
    return found


def share_polygons(given: Sequence[Given], tasks: Sequence[Task]) -> Shares:
    shares: Shares = defaultdict(list)
    for each, task in zip(given, holders(given, tasks), strict=True):
        shares[task].append(each.label())
    return shares


def share_pieces(given: Sequence[Given], grounds: dict[Task, shapely.Geometry]) -> Shares:
    """Each line or area cut to the ground that the import finishes in each task."""
    shares: Shares = defaultdict(list)
    tasks = sorted(grounds, key=lambda task: task.pk)
    tree = shapely.STRtree(as_array([grounds[task] for task in tasks]))
    for each in given:
        served: list[shapely.Geometry] = []
        for task in (tasks[index] for index in sorted(tree.query(each.geometry, "intersects"))):
            stretch = _not_on(cut_to(each.geometry, grounds[task]), served)
            if not stretch.is_empty:
                shares[task].append(each.label(stretch))
                served.append(grounds[task])
        if not served:
            shares[None].append(each.label())
    return shares


def _not_on(line: shapely.Geometry, grounds: list[shapely.Geometry]) -> shapely.Geometry:
    """A line that runs along a border lies on both tasks, and must be stored once."""
    if not grounds or line.is_empty or not is_line(line):
        return line
    taken = joined(grounds)
    if all(metres_long(part) <= STUB_METRES for part in line_parts(line & taken)):
        return line
    return as_line([part for part in line_parts(line - taken) if metres_long(part) > STUB_METRES])
