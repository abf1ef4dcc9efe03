"""Finding items, a page at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

import shapely
from django.db.models import Q

from stac_export.models import Collection, Item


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
    datetime: tuple[datetime | None, datetime | None] | None = None,
    token: str = "",
) -> Page:
    wanted = {each.pk: each for each in visible if not collections or each.name in collections}
    found = Item.objects.filter(_within(list(wanted.values()), bbox or intersects))
    if ids:
        found = found.filter(name__in=ids)
    start, end = datetime or (None, None)
    if start:
        found = found.filter(datetime__gte=start)
    if end:
        found = found.filter(datetime__lte=end)

    # Paging by name, not by row number, tells nothing of how many private items lie between.
    # Names come first, from the index, so that only this page's documents are read.
    names = list(found.filter(name__gt=token).order_by("name").values_list("name", flat=True)[: limit + 1])
    items = list(Item.objects.filter(name__in=names[:limit]).defer("geometry").order_by("name"))
    for item in items:
        item.collection = wanted[item.collection_id]
    following = names[limit - 1] if len(names) > limit else None
    return Page(items, found.count() if token or following else len(names), following)


def _within(collections: Sequence[Collection], shape: shapely.Geometry | None) -> Q:
    """Items are tested one by one only in the collections that the shape's edge runs through."""
    if shape is None:
        return Q(collection__in=collections)
    inside = [each for each in collections if shape.covers(each.extent)]
    crossed = [each for each in collections if each not in inside and shape.intersects(each.extent)]
    return Q(collection__in=inside) | Q(collection__in=crossed, geometry__intersects=shape)
