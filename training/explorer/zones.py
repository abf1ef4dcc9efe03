"""Sharing footprints out among districts or the cells of a grid. Each goes where its interior point is."""

import functools
import itertools
from dataclasses import dataclass, field

import numpy as np
import shapely
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.geo.matching import as_array
from hub.geo.plane import to_lonlat, units_per_metre
from hub.geo.polygons import joined
from hub.wording import number
from training.counts.structures import holders
from training.explorer.districts import Districts, require_few
from training.explorer.layout import Layout

LEAST_METRES, MOST_METRES = 10, 1_000_000
# With no size given, the grid is the finest of these that has no more cells than fit on a page.
SIZES = [step * 10**power for power, step in itertools.product(range(2, 6), (1, 2, 5))]
HANDY_CELLS = 40


@dataclass(frozen=True, eq=False)
class Zones:
    """Only those that hold footprints."""

    names: list[str]
    shapes: np.ndarray
    of_footprints: np.ndarray
    """The index of each footprint's zone, or the number of zones if it is in none."""
    metres: int | None = None
    file: str = ""
    repairs: dict[str, int] = field(default_factory=dict)
    column: str = ""
    empty: int = 0
    """Districts that hold no footprint."""
    merged: int = 0
    """Districts that are several shapes of one name."""
    contested: int = 0
    """Footprints that lie in more than one district."""


def zones_of(layout: Layout, districts: Districts | None, grid: int | None = None, column: str = "") -> Zones:
    """The grid if a size is given or there are no districts, and otherwise the districts."""
    if districts and grid is None:
        return _districts(layout, districts, districts.column_named(column))
    if grid is not None and not LEAST_METRES <= grid <= MOST_METRES:
        raise HubError(
            _("A grid's cells must be from %(least)s to %(most)s m wide.")
            % {"least": LEAST_METRES, "most": number(MOST_METRES)}
        )
    return _grid(layout, grid or _handy_metres(layout))


@functools.lru_cache(maxsize=4)
def _districts(layout: Layout, districts: Districts, column: str) -> Zones:
    parts: dict[str, list[shapely.Geometry]] = {}
    for name, shape in zip(districts.names(column), districts.shapes, strict=True):
        parts.setdefault(name, []).append(shape)
    shapes = as_array([each[0] if len(each) == 1 else joined(each) for each in parts.values()])
    # The smallest comes first, so that a town keeps its own from the province around it.
    order = np.argsort(shapely.area(shapes), kind="stable")
    first, last = (holders(layout.points, shapes[each]) for each in (order, order[::-1]))
    holder = np.where(first < 0, len(shapes), order[first])
    used = np.setdiff1d(holder, [len(shapes)])
    names = np.array(list(parts), object)[used].tolist()
    return Zones(
        names,
        shapes[used],
        np.searchsorted(used, holder),
        file=districts.file,
        repairs=districts.notes,
        column=column,
        empty=len(shapes) - len(used),
        merged=sum(len(parts[name]) > 1 for name in names),
        contested=int(((first >= 0) & (first + last != len(shapes) - 1)).sum()),
    )


@functools.lru_cache(maxsize=4)
def _grid(layout: Layout, metres: int) -> Zones:
    side = _side(layout, metres)
    cells, of_footprints = _cells(layout, side)
    require_few(len(cells))
    east, north = cells.T
    columns, rows = east - east.min() + 1, north.max() - north + 1
    return Zones(
        [f"{_letters(column)}{row}" for column, row in zip(columns.tolist(), rows.tolist(), strict=True)],
        to_lonlat(shapely.box(*(side * each for each in (east, north, east + 1, north + 1)))),
        of_footprints,
        metres=metres,
    )


@functools.lru_cache(maxsize=2)
def _handy_metres(layout: Layout) -> int:
    def is_handy(metres: int) -> bool:
        return len(_cells(layout, _side(layout, metres))[0]) <= HANDY_CELLS

    return min(itertools.takewhile(is_handy, reversed(SIZES)), default=MOST_METRES)


def _side(layout: Layout, metres: int) -> float:
    return metres * units_per_metre(to_lonlat(shapely.box(*layout.extent)))


def _cells(layout: Layout, side: float) -> tuple[np.ndarray, np.ndarray]:
    """The cells that hold footprints, and each footprint's."""
    places = (layout.unwrapped // side).astype(np.int64)
    _keys, first, of_footprints = np.unique(places @ (2**32, -1), return_index=True, return_inverse=True)
    return places[first], of_footprints


def _letters(column: int) -> str:
    """As a spreadsheet names its columns."""
    before, last = divmod(column - 1, 26)
    return (_letters(before) if before else "") + chr(ord("A") + last)
