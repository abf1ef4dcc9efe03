"""Adding many rows to an R*Tree at once, by writing whole nodes. Row by row takes five times as long.

The layout of its tables is part of SQLite's file format, and `rtreecheck` verifies it.
"""

import contextlib
import math
from collections.abc import Iterator
from typing import Any

import numpy as np
from django.db import OperationalError

from hub.geo.sqlite.rtree import index_name, insert_trigger

FEWEST = 1000
ROOT = 1
# A node is its depth if it is the root, its number of cells, and the cells: a row or a node, with its box.
CELL = np.dtype([("id", ">i8"), ("box", ">f4", 4)])


@contextlib.contextmanager
def indexing(cursor: Any, field: Any, bounds: np.ndarray) -> Iterator[None]:
    """Index the rows that the block inserts by these bounds. Only its transaction lacks the trigger."""
    index = index_name(field)
    if len(bounds) < FEWEST or not _is_writable(cursor, index):
        yield
        return
    cursor.execute(f"DROP TRIGGER {index}_insert")
    yield
    (last,) = cursor.execute("SELECT last_insert_rowid()").fetchone()
    _append(cursor, index, _in_strips(_cells(np.arange(last - len(bounds), last) + 1, bounds)))
    cursor.execute(insert_trigger(field))


def _is_writable(cursor: Any, index: str) -> bool:
    """The SQLite that comes with macOS guards these tables."""
    try:
        cursor.execute(f"DELETE FROM {index}_parent WHERE 0")
    except OperationalError:
        return False
    return True


def _cells(ids: np.ndarray, bounds: np.ndarray) -> np.ndarray:
    """Boxes are west, east, south and north, rounded outwards."""
    exact, outwards = bounds[:, [0, 2, 1, 3]], np.array([-np.inf, np.inf] * 2, np.float32)
    near = exact.astype(np.float32)
    cells = np.empty(len(ids), CELL)
    cells["id"] = ids
    cells["box"] = np.where(np.sign(near - exact) == -np.sign(outwards), np.nextafter(near, outwards), near)
    return cells


def _in_strips(cells: np.ndarray) -> np.ndarray:
    """Neighbours in this order make nearly square nodes."""
    strips = np.argsort(np.argsort(cells["box"][:, 0])) // math.isqrt(50 * len(cells))
    return cells[np.lexsort((cells["box"][:, 2] * (-1) ** strips, strips))]


def _append(cursor: Any, index: str, cells: np.ndarray) -> None:
    """At each level from the leaves up, the last node is filled, and new ones follow it."""
    (root,) = cursor.execute(f"SELECT data FROM {index}_node WHERE nodeno = {ROOT}").fetchone()
    (highest,) = cursor.execute(f"SELECT max(nodeno) FROM {index}_node").fetchone()
    path = [(ROOT, _cells_in(root))]
    for _level in range(int.from_bytes(root[:2])):
        child = int(path[-1][1]["id"][-1])
        (data,) = cursor.execute(f"SELECT data FROM {index}_node WHERE nodeno = {child}").fetchone()
        path[-1] = path[-1][0], path[-1][1][:-1]
        path.append((child, _cells_in(data)))
    room, level = (len(root) - 4) // CELL.itemsize, 0
    while path:
        number, own = path.pop()
        cells = np.concatenate([own, cells], dtype=CELL)
        starts = np.arange(0, len(cells), room)
        numbers = np.array([number, *range(highest + 1, highest + len(starts))])
        highest += len(starts)
        if number == ROOT and len(starts) > 1:
            numbers[0], path = highest, [(ROOT, cells[:0])]
        depth = (0 if path else level).to_bytes(2)
        parts = (depth + len(each).to_bytes(2) + each.tobytes() for each in np.split(cells, starts[1:]))
        nodes = zip(numbers.tolist(), (each.ljust(len(root), b"\0") for each in parts), strict=True)
        cursor.executemany(f"REPLACE INTO {index}_node VALUES (%s, %s)", list(nodes))
        order = np.argsort(cells["id"])
        homes = zip(cells["id"][order].tolist(), numbers[order // room].tolist(), strict=True)
        cursor.executemany(f"REPLACE INTO {index}_{'parent' if level else 'rowid'} VALUES (%s, %s)", homes)
        least, most = (each.reduceat(cells["box"], starts) for each in (np.minimum, np.maximum))
        cells, level = _cells(numbers, np.hstack([least[:, ::2], most[:, 1::2]])), level + 1


def _cells_in(node: bytes) -> np.ndarray:
    return np.frombuffer(node, CELL, int.from_bytes(node[2:4]), 4)
