"""Inserting very many rows with shapes. A model instance for each would cost ten times as much."""

import contextlib
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import shapely
from django.db import connection, models

from hub.geo.sqlite.packing import indexing

# What makes little-endian WKB into EWKB in longitude and latitude, in place of its fifth byte.
HAS_SRID = b"\x20" + (4326).to_bytes(4, "little")


@dataclass(frozen=True)
class Packed:
    """Shapes as a `ShapeField` stores them, with their bounds."""

    values: list[bytes]
    bounds: np.ndarray

    @classmethod
    def of(cls, shapes: np.ndarray) -> Self:
        plain = shapely.to_wkb(shapes, byte_order=1)
        return cls([each[:4] + HAS_SRID + each[5:] for each in plain], shapely.bounds(shapes))

    @classmethod
    def of_paths(cls, corners: np.ndarray, sizes: np.ndarray, bounds: np.ndarray, as_rings: bool) -> Self:
        """Lines, or polygons with no holes, straight from their corners."""
        start = b"\1\3\0\0" + HAS_SRID + b"\1\0\0\0" if as_rings else b"\1\2\0\0" + HAS_SRID
        heads = {size: start + size.to_bytes(4, "little") for size in np.unique(sizes).tolist()}
        data, rows = (
            corners.astype("<f8").tobytes(),
            zip(sizes.tolist(), (16 * sizes.cumsum()).tolist(), strict=True),
        )
        return cls([heads[size] + data[end - 16 * size : end] for size, end in rows], bounds)

    def shapes(self) -> np.ndarray:
        return shapely.from_wkb(np.array(self.values, object))

    def only(self, places: Sequence[int]) -> Self:
        return type(self)([self.values[at] for at in places], self.bounds[list(places)])


def insert_shapes(
    common: models.Model, names: Sequence[str], rows: Sequence[Sequence[Any]], bounds: np.ndarray
) -> None:
    """Rows like `common`, but for the named fields, whose values are as the database takes them.

    The shape is in the field `geometry`. Call it in a transaction.
    """
    if not rows:
        return
    meta, quote = common._meta, connection.ops.quote_name
    rest = [each for each in meta.fields if each.name not in names and not each.primary_key]
    same = tuple(each.get_db_prep_save(each.pre_save(common, True), connection) for each in rest)
    columns = ", ".join(quote(each) for each in [*names, *(str(each.column) for each in rest)])
    marks = ", ".join(["%s"] * (len(names) + len(rest)))
    is_sqlite = connection.vendor == "sqlite"
    with (
        connection.cursor() as cursor,
        indexing(cursor, meta.get_field("geometry"), bounds) if is_sqlite else contextlib.nullcontext(),
    ):
        cursor.executemany(
            f"INSERT INTO {quote(meta.db_table)} ({columns}) VALUES ({marks})",
            [(*row, *same) for row in rows],
        )
