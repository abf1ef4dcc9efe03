"""What a project on a table releases in place of chips: its answered rows, as one item."""

import contextlib

import shapely

from labeling.tables.exporting import answered_rows
from stac_export import layout
from stac_export.building.chips import whole_features
from stac_export.building.contents import Contents
from stac_export.documents.table import KEY, KIND, table_item
from stac_export.formats.table import write_parquet


def write_table(contents: Contents) -> None:
    draft, project = contents.draft, contents.draft.project
    attached = {name for each in project.attachments.all() for name in each.columns}
    with contextlib.closing(whole_features(draft)) as found:
        features = list(found)
    sheet, folder = answered_rows(project, features, attached), draft.new_folder(KIND, KEY)
    (folder / layout.TABLE_CSV).write_bytes(sheet.csv())
    types = write_parquet(folder / layout.TABLE_PARQUET, sheet)
    extent = shapely.GeometryCollection([shape for _, shape, _ in features if shape]).envelope
    contents.add_item(table_item(draft, extent, folder, types, len(sheet.rows)))
    contents.summary["table"] = {
        "rows": project.footprints.count(),
        "group": project.group_column,
        "answer": project.answer_column,
        "groups": project.labels.values("footprint__group").distinct().count(),
    }
    if attached:
        contents.notes.append(
            "Attached columns are left out of the table, since they have their own licences."
        )
