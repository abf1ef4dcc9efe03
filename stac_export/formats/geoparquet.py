"""A collection's items as one stac-geoparquet table."""

import json
import posixpath
from collections.abc import Iterable
from pathlib import Path

from stac_export.documents.parts import Document

BATCH = 500


def write_geoparquet(path: Path, items: Iterable[Document], scratch: Path) -> None:
    """The table lies one folder above its items, so their links are counted from there."""
    from stac_geoparquet.arrow import parse_stac_ndjson_to_parquet  # It brings pandas, which is slow to load.

    lines = scratch / "items.ndjson"
    with lines.open("w", encoding="utf-8") as file:
        for item in items:
            for link in [*item["links"], *item["assets"].values()]:
                link["href"] = posixpath.normpath(f"{item['id']}/{link['href']}")
            print(json.dumps(item), file=file)
    parse_stac_ndjson_to_parquet(lines, path, chunk_size=BATCH)
