"""Inserting very many rows with shapes. A model instance for each would cost ten times as much."""

import contextlib
from collections.abc import Sequence
from typing import Any

import numpy as np
import shapely
from django.db import connection, models

from hub.geo.sqlite import rtree


def as_stored(shapes: np.ndarray) -> tuple[list[bytes], np.ndarray]:
    """Their values for a `ShapeField`, and their bounds."""
    return shapely.to_wkb(shapely.set_srid(shapes, 4326), include_srid=True).tolist(), shapely.bounds(shapes)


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
    columns = ", ".join(quote(each) for each in [*names, *(each.column for each in rest)])
    marks = ", ".join(["%s"] * (len(names) + len(rest)))
    is_sqlite = connection.vendor == "sqlite"
    with (
        connection.cursor() as cursor,
        rtree.adding(cursor, meta.get_field("geometry"), bounds) if is_sqlite else contextlib.nullcontext(),
    ):
        cursor.executemany(
            f"INSERT INTO {quote(meta.db_table)} ({columns}) VALUES ({marks})",
            [(*row, *same) for row in rows],
        )
