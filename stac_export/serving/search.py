"""Finding items, a page at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
import shapely

from stac_export.models import Collection, Item
from stac_export.serving.index import Index, index_of, microseconds
from stac_export.serving.places import surrounds, touched
from stac_export.serving.sorting import Key, Order

Interval = tuple[datetime | None, datetime | None]


@dataclass(frozen=True)
class Page:
    items: list[Item]
    matched: int
    token: str | None
    """Asks for the next page, if there is one."""


def search(
    visible: Iterable[Collection],
    *,
    limit: int,
    collections: Sequence[str] | None = None,
    ids: Sequence[str] | None = None,
    bbox: shapely.Geometry | None = None,
    intersects: shapely.Geometry | None = None,
    datetime: Interval | None = None,
    sortby: Sequence[Key] | None = None,
    token: str = "",
) -> Page:
    order, shape, names = Order.by(sortby or ()), bbox or intersects, set(collections or ())
    place = order.place(token) if token else None
    shapely.prepare(shape)
    wanted = {
        each.pk: each
        for each in visible
        if (not names or each.name in names) and (shape is None or shape.intersects(each.extent))
    }

    # Each collection puts forward a page and one more, with the values that they are sorted by.
    matched, offers = 0, []
    for collection in wanted.values():
        index = index_of(collection)
        found = _matching(index, ids, datetime or (None, None))
        if shape is not None and found.any() and not surrounds(shape, collection.extent):
            found &= touched(index, shape)
        matched += int(np.count_nonzero(found))
        columns = order.columns(collection, index)
        if place and found.any():
            found &= order.after(columns, place)
        if found.any():
            rows = order.first(columns, np.flatnonzero(found), limit + 1)
            offers.append([np.broadcast_to(each, found.shape)[rows] for each in [index.pks, *columns]])
    if not offers:
        return Page([], matched, None)

    pks, *columns = map(np.concatenate, zip(*offers, strict=True))
    rows = order.merged(columns)[:limit]
    following = order.token([each[rows[-1]].item() for each in columns]) if len(pks) > limit else None
    return Page(_items(pks[rows].tolist(), wanted), matched, following)


def _matching(index: Index, ids: Sequence[str] | None, interval: Interval) -> np.ndarray:
    found = index.named(ids) if ids else np.ones(len(index.pks), bool)
    start, end = interval
    if start:
        found &= index.moments >= microseconds(start)
    if end:
        found &= index.moments <= microseconds(end)
    return found


def _items(pks: list[int], collections: dict[int, Collection]) -> list[Item]:
    found = Item.objects.only("collection", "name", "document").in_bulk(pks)
    for item in found.values():
        item.collection = collections[item.collection_id]
    return [found[pk] for pk in pks if pk in found]
