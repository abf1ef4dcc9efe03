"""GeoParquet, and plain Parquet with a column of WKB."""

import json
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import shapely

from hub.geo.formats.layer import Layer, Tally, rows_of, unreadable
from hub.geo.formats.table import read_placed_table

USUAL_NAMES = ("geometry", "geom", "wkb_geometry", "wkb")
ROWS_AT_ONCE = 1024


def read_geoparquet(path: Path, name: str, tally: Tally) -> Iterator[Layer]:
    import pyarrow
    import pyarrow.parquet

    try:
        with path.open("rb") as stream, pyarrow.parquet.ParquetFile(stream) as file:
            facts, schema = file.metadata, file.schema_arrow
            stated = json.loads((facts.metadata or {}).get(b"geo", "{}"))
            binary = (
                each.name
                for each in file.schema
                if each.physical_type == "BYTE_ARRAY" and each.logical_type.type != "STRING"
            )
            column = stated.get("primary_column") or next((n for n in binary if n.lower() in USUAL_NAMES), "")
            if not column:
                yield from read_placed_table(path, name, tally)
                return
            tally.add(shapes=facts.num_rows)
            about = stated.get("columns", {}).get(column, {})
            plain = [each.name for each in schema if each.name != column and not each.type.num_fields]
            shapes, properties = [np.array([], object)], []
            for batch in file.iter_batches(ROWS_AT_ONCE, columns=[column, *plain]):
                tally.add(size=batch.nbytes)
                shapes.append(tally.counted(_shapes(batch[column], about.get("encoding", "WKB"))))
                properties += rows_of({each: _values(batch[each]) for each in plain}, len(batch))
    except (pyarrow.ArrowException, OSError, ValueError, LookupError, AttributeError, TypeError) as error:
        raise unreadable(name) from error
    crs = about.get("crs")
    yield Layer(
        "GeoParquet", np.concatenate(shapes), properties, json.dumps(crs) if isinstance(crs, dict) else crs
    )


def _values(column: Any) -> list[Any]:
    cells = column.to_pylist()
    return [
        float(c) if isinstance(c, Decimal) else c.isoformat() if hasattr(c, "isoformat") else c for c in cells
    ]


def _shapes(column: Any, encoding: str) -> np.ndarray:
    """The other encodings are GeoArrow's: lists of lists of x and y."""
    column = getattr(column, "storage", column)
    if encoding == "WKB":
        return shapely.from_wkb(column.to_numpy(zero_copy_only=False), on_invalid="fix")
    offsets, is_given = list[np.ndarray](), column.is_valid().to_numpy(zero_copy_only=False)
    column, shapes = column.drop_null(), np.full(len(is_given), None)
    while hasattr(column, "offsets"):
        offsets.insert(0, column.offsets.to_numpy().astype(np.int64) - column.offsets[0].as_py())
        column = column.flatten()
    corners = np.column_stack([column.field(each).to_numpy(zero_copy_only=False) for each in "xy"])
    shapes[is_given] = shapely.from_ragged_array(
        shapely.GeometryType[encoding.upper()], corners, offsets or None
    )
    return shapes
