"""What a collection's items are searched by, as arrays.

Counting the items under a large shape takes either database a tenth of a second or more, and numpy a few
milliseconds. A release never changes, so an index is made once, cached as a file, and never goes stale.
"""

import contextlib
import functools
import hashlib
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import shapely

from hub.cache import cache_dir
from hub.files import replacing
from stac_export.models import Collection, Item

FORMAT = 1
REMEMBERED_COLLECTIONS = 4096
EPOCH = datetime.fromtimestamp(0, UTC)


@dataclass(frozen=True)
class Index:
    """A row for each item, in order of id."""

    pks: np.ndarray
    names: np.ndarray  # as bytes
    moments: np.ndarray  # in microseconds
    bounds: np.ndarray  # (side, row)
    odd_rows: np.ndarray  # of the few items that are not their own bounding boxes
    odd_shapes: np.ndarray

    def named(self, names: Sequence[str]) -> np.ndarray:
        """Whether each item has one of these ids."""
        fitting = [each for name in names if len(each := name.encode()) <= self.names.itemsize]
        wanted = np.array(fitting, self.names.dtype)
        first, after = (self.names.searchsorted(wanted, side) for side in ("left", "right"))
        found = np.zeros(len(self.names), bool)
        found[first[after > first]] = True
        return found


def microseconds(moment: datetime) -> int:
    return (moment - EPOCH) // timedelta(microseconds=1)


def index_of(collection: Collection) -> Index:
    """Only for a collection that has all its items."""
    return _index(collection.release.folder, collection.pk)


@functools.lru_cache(REMEMBERED_COLLECTIONS)
def _index(folder: str, collection: int) -> Index:
    key = hashlib.sha256(f"{FORMAT} {folder} {collection}".encode()).hexdigest()[:32]
    path = cache_dir("search") / f"{key}.npz"
    try:
        with np.load(path) as file:
            arrays = dict(file)
    except (OSError, EOFError, ValueError, zipfile.BadZipFile):
        arrays = _read_items(collection)
        _keep(arrays, path)
    odd = shapely.from_wkb(arrays.pop("odd_shapes").tobytes())
    return Index(**arrays, odd_shapes=shapely.get_parts(odd))


def _read_items(collection: int) -> dict[str, np.ndarray]:
    # Sorted here, as a database's order depends on its locale.
    rows = sorted(
        Item.objects.filter(collection=collection).values_list("name", "pk", "datetime", "geometry")
    )
    names, pks, moments, geometries = zip(*rows, strict=True) if rows else [()] * 4
    shapes = np.array(geometries, object)
    bounds = shapely.bounds(shapes).T.copy()
    boxes = shapely.normalize(shapely.box(*bounds))
    odd_rows = np.flatnonzero(~shapely.equals_exact(shapely.normalize(shapes), boxes, 0))
    return {
        "pks": np.array(pks, np.int64),
        "names": np.array([name.encode() for name in names], bytes),
        "moments": np.array([microseconds(moment) for moment in moments], np.int64),
        "bounds": bounds,
        "odd_rows": odd_rows,
        "odd_shapes": np.frombuffer(shapely.GeometryCollection(list(shapes[odd_rows])).wkb, np.uint8),
    }


def _keep(arrays: dict[str, np.ndarray], path: Path) -> None:
    # A full disk costs only time.
    with contextlib.suppress(OSError), replacing(path) as draft:
        np.savez(draft, allow_pickle=False, **arrays)
