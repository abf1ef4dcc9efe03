"""Inserting very many rows with shapes. A model instance for each would cost ten times as much."""

import contextlib
import itertools
from collections.abc import Iterable, Sequence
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


def insert_shapes(common: models.Model, shapes: Packed, **columns: Iterable[Any]) -> None:
    """A row like `common` for each `geometry`, but for the columns.

    Their values are as the database takes them. Call it in a transaction.
    """
    if not shapes.values:
        return
    meta, quote = common._meta, connection.ops.quote_name
    columns["geometry"] = shapes.values
    for each in meta.fields:
        if each.column not in columns and not each.primary_key:
            value = each.get_db_prep_save(each.pre_save(common, True), connection)
            columns[str(each.column)] = itertools.repeat(value, len(shapes.values))
    names, marks = ", ".join(map(quote, columns)), ", ".join(["%s"] * len(columns))
    field, is_sqlite = meta.get_field("geometry"), connection.vendor == "sqlite"
    with (
        connection.cursor() as cursor,
        indexing(cursor, field, shapes.bounds) if is_sqlite else contextlib.nullcontext(),
    ):
        rows: Any = zip(*columns.values(), strict=True)
        cursor.executemany(f"INSERT INTO {quote(meta.db_table)} ({names}) VALUES ({marks})", rows)
