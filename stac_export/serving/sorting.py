"""The order of a search's items, and the token that holds a place in it."""

import bisect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from django.utils.translation import gettext as _
from rest_framework.exceptions import ValidationError

from stac_export.models import Collection
from stac_export.serving.index import Index, microseconds

ID, DATETIME, CREATED = "id", "properties.datetime", "properties.created"
TIMES = (DATETIME, CREATED)
# A value for each item, or one for them all.
COLUMNS: dict[str, Callable[[Collection, Index], np.ndarray]] = {
    ID: lambda collection, index: index.names,
    "collection": lambda collection, index: np.array(collection.name.encode()),
    DATETIME: lambda collection, index: index.moments,
    CREATED: lambda collection, index: np.array(microseconds(collection.release.created_at)),
}


class Key(NamedTuple):
    field: str
    descending: bool = False


@dataclass(frozen=True)
class Order:
    """It ends with the id, so no two items tie."""

    keys: tuple[Key, ...]

    @classmethod
    def by(cls, keys: Sequence[Key] = ()) -> "Order":
        deciding: dict[str, Key] = {}
        for key in [*keys, Key(ID)]:
            if ID not in deciding:
                deciding.setdefault(key.field, key)
        return cls(tuple(deciding.values()))

    def columns(self, collection: Collection, index: Index) -> list[np.ndarray]:
        return [COLUMNS[key.field](collection, index) for key in self.keys]

    def first(self, columns: Sequence[np.ndarray], rows: np.ndarray, count: int) -> np.ndarray:
        """The first of these rows of one index, where a row's number is its id's rank."""
        ranks = [column[rows] if column.ndim else None for column in columns[:-1]]
        return rows[self._sorted([*ranks, rows])[:count]]

    def merged(self, columns: Sequence[np.ndarray]) -> np.ndarray:
        """The order of rows from several indexes."""
        return self._sorted([np.unique(column, return_inverse=True)[1] for column in columns])

    def _sorted(self, ranks: Sequence[np.ndarray | None]) -> np.ndarray:
        pairs = zip(self.keys, ranks, strict=True)
        return np.lexsort(
            [-rank if key.descending else rank for key, rank in pairs if rank is not None][::-1]
        )

    def after(self, columns: Sequence[np.ndarray], place: Sequence[bytes | int]) -> np.ndarray:
        """Whether each row of one index comes later than a place."""
        names = columns[-1]
        last, descending = place[-1], self.keys[-1].descending
        rows = np.arange(len(names))
        if descending:
            later = rows < bisect.bisect_left(names, last)
        else:
            later = rows >= bisect.bisect_right(names, last)
        for key, column, value in reversed(list(zip(self.keys[:-1], columns, place, strict=False))):
            later = (column < value if key.descending else column > value) | ((column == value) & later)
        return later

    def token(self, place: Sequence[bytes | int]) -> str:
        """An item's own values, which keep their place as releases come and go."""
        return ",".join(value.decode() if isinstance(value, bytes) else str(value) for value in place)

    def place(self, token: str) -> list[bytes | int]:
        try:
            pairs = zip(self.keys, token.split(","), strict=True)
            return [int(np.int64(text)) if key.field in TIMES else text.encode() for key, text in pairs]
        except (ValueError, OverflowError):
            problem = _("It is not from a search with this order. Follow the last page's next link.")
            raise ValidationError({"token": [problem]}) from None
