"""The one item of a project on a table."""

from collections.abc import Mapping
from pathlib import Path

import shapely

from stac_export import layout
from stac_export.building.draft import Draft
from stac_export.documents import parts
from stac_export.documents.labels import label_terms
from stac_export.documents.parts import Document
from stac_export.models import Collection

KIND, KEY = Collection.Kind.LABELS, "table"
FILES = {
    "csv": (layout.TABLE_CSV, "The rows as CSV"),
    "parquet": (layout.TABLE_PARQUET, "The rows as Parquet"),
}


def table_item(
    draft: Draft, extent: shapely.Geometry, folder: Path, types: Mapping[str, str], rows: int
) -> Document:
    project = draft.project
    return parts.item(
        draft,
        KIND,
        KEY,
        shape=extent,
        moment=draft.captured_at,
        extensions=[],
        properties={
            "description": f"Accepted {draft.what}, a row for each, with its columns and its split.",
            "trainathon:columns": [{"name": name, "type": kind} for name, kind in types.items()],
            "trainathon:rows": rows,
            "trainathon:id_column": project.id_column,
            "trainathon:group_column": project.group_column,
            "trainathon:answer_column": project.answer_column,
            **label_terms(draft),
        },
        assets={
            key: parts.asset(
                folder / name, parts.MEDIA_TYPES[Path(name).suffix], title, ["data", "labels"], {}
            )
            for key, (name, title) in FILES.items()
        },
    )
