"""A GeoDjango backend on plain SQLite: EWKB blobs, shapely predicates and an R*Tree index.

It needs no SpatiaLite, and offers only the lookups in `Operations.gis_operators`.
"""

import functools
import sqlite3
import time
from typing import Any

import shapely
from django.contrib.gis.db.backends.base.features import BaseSpatialFeatures
from django.contrib.gis.db.backends.base.operations import BaseSpatialOperations
from django.db.backends.sqlite3 import base, features, operations

from hub.geo.sqlite import rtree


@functools.lru_cache(maxsize=16)
def _shape(ewkb: bytes) -> shapely.Geometry:
    # A query passes the same shape again with every row.
    return shapely.from_wkb(ewkb)


@functools.lru_cache(maxsize=16)
def _bounds(ewkb: bytes) -> tuple[float, ...]:
    return shapely.from_wkb(ewkb).bounds


def _intersects(stored: bytes | None, wanted: bytes) -> bool:
    return stored is not None and _shape(wanted).intersects(shapely.from_wkb(stored))


class Lookup:
    """Narrows rows by the index, then applies the exact test if there is one."""

    def __init__(self, function: str | None = None) -> None:
        self.function = function

    def as_sql(
        self, connection: Any, lookup: Any, template: dict[str, str], params: Any
    ) -> tuple[str, list[Any]]:
        sql, values = rtree.narrowing(connection, lookup.lhs, lookup.rhs.extent)
        if self.function:
            return f"({sql} AND {self.function}({template['lhs']}, %s))", [*values, *params]
        return sql, values


class Features(BaseSpatialFeatures, features.DatabaseFeatures):
    has_spatialrefsys_table = False
    supports_transform = False


class Operations(BaseSpatialOperations, operations.DatabaseOperations):
    gis_operators = {"intersects": Lookup("shape_intersects"), "bboverlaps": Lookup()}

    @staticmethod
    def Adapter(geometry: Any) -> bytes:  # noqa: N802
        return bytes(geometry.ewkb)

    def geo_db_type(self, f: Any) -> str:
        return "blob"

    def get_geom_placeholder(self, f: Any, value: Any, compiler: Any) -> str:
        return "%s"


class Cursor(base.SQLiteCursorWrapper):
    def convert_query(self, query: str, *, param_names: Any = None) -> str:
        """Django's regular expression takes longer than many a query does."""
        if param_names is None and "%%" not in query:
            return query.replace("%s", "?")
        return super().convert_query(query, param_names=param_names)


class DatabaseWrapper(base.DatabaseWrapper):
    features_class = Features
    ops_class = Operations
    transaction_mode: str | None

    def create_cursor(self, name: str | None = None) -> Cursor:
        return self.connection.cursor(factory=Cursor)

    def _start_transaction_under_autocommit(self) -> None:
        """Ask for the write lock often. SQLite's own pauses start at a millisecond, and soon reach 100."""
        seconds = self.settings_dict["OPTIONS"].get("timeout", 5)
        started = time.monotonic()
        with self.wrap_database_errors:
            self.connection.execute("PRAGMA busy_timeout=0")
            try:
                while not self._begins(is_last_try=(waited := time.monotonic() - started) > seconds):
                    time.sleep(min(0.005, 0.0001 + waited / 20))
            finally:
                self.connection.execute(f"PRAGMA busy_timeout={int(1000 * seconds)}")

    def _begins(self, is_last_try: bool) -> bool:
        try:
            self.connection.execute(f"BEGIN {self.transaction_mode or ''}")
        except sqlite3.OperationalError as error:
            # Any other kind of busy, such as that of a read which is still open, does not pass by waiting.
            if is_last_try or error.sqlite_errorcode not in (
                sqlite3.SQLITE_BUSY,
                sqlite3.SQLITE_BUSY_RECOVERY,
            ):
                raise
            return False
        return True

    def get_new_connection(self, conn_params: Any) -> Any:
        connection = super().get_new_connection(conn_params)
        connection.create_function("shape_intersects", 2, _intersects, deterministic=True)
        connection.create_function(
            "shape_bound", 2, lambda ewkb, side: _bounds(ewkb)[side], deterministic=True
        )
        return connection
