"""The order in which a release's parts are written."""

from hub.progress import Progress, stage
from stac_export import layout
from stac_export.building.changes import changes_in
from stac_export.building.chipping import write_chips
from stac_export.building.contents import Contents
from stac_export.building.facts import facts_of
from stac_export.building.labels import write_ground, write_labels
from stac_export.building.model import write_model
from stac_export.building.predictions import write_predictions
from stac_export.building.table import write_table
from stac_export.building.totals import write_totals
from stac_export.documents import parts
from stac_export.formats.coco import Annotations
from stac_export.formats.croissant import write_croissant
from stac_export.formats.datasheet import write_datasheet
from stac_export.formats.geoparquet import write_geoparquet
from stac_export.formats.index import write_index
from stac_export.models import Collection
from training.models import champion_of

Kind = Collection.Kind


def write_release(contents: Contents, with_predictions: bool, progress: Progress) -> None:
    draft = contents.draft
    contents.summary |= facts_of(draft)
    if draft.project.is_sensitive:
        write_totals(contents)
    else:
        _write_details(contents, with_predictions, progress)
    if draft.current and draft.current.date_is_assumed:
        contents.notes.append("The imagery's capture date is unknown, so the date of its import is given.")
    contents.summary["changes"] = changes_in(contents)

    progress(1, "Writing the datasheet and the tables")
    # GeoParquet needs a geometry.
    for kind in contents.collections if contents.extent else ():
        write_geoparquet(
            table := draft.new_folder(kind) / layout.GEOPARQUET, contents.items(kind), contents.scratch
        )
        contents.add_asset(kind, "items", table, "Every item, as stac-geoparquet", "collection-mirror")
    _describe(contents, Kind.TOTALS if draft.project.is_sensitive else Kind.LABELS)


def _write_details(contents: Contents, with_predictions: bool, progress: Progress) -> None:
    draft, share = contents.draft, 0.3 if with_predictions else 1
    contents.notes += draft.terms.notes
    if draft.project.is_table:
        write_table(contents)
        write_labels(contents)
    else:
        _write_on_imagery(contents, stage(progress, 0, share))
    progress(share, "Writing the model")
    champion = champion_of(draft.project)
    write_model(contents, champion)
    if champion and with_predictions:
        write_predictions(contents, champion, stage(progress, share, 1))


def _write_on_imagery(contents: Contents, progress: Progress) -> None:
    draft = contents.draft
    folder, annotations = draft.new_folder(Kind.LABELS), Annotations(draft, contents.scratch)
    write_chips(contents, annotations, progress)
    progress(1, "Writing the labels")
    write_labels(contents)
    write_ground(contents)
    write_index(folder / layout.CHIPS, draft, contents.items(Kind.LABELS))
    contents.add_asset(Kind.LABELS, "chips", folder / layout.CHIPS, "Each chip's split and files", "metadata")
    # COCO holds only classes.
    if not draft.project.recipe.number:
        annotations.write(folder / layout.COCO)
        contents.add_asset(
            Kind.LABELS, "coco", folder / layout.COCO, "COCO instances for each split", "labels"
        )


def _describe(contents: Contents, kind: Collection.Kind) -> None:
    draft, collection = contents.draft, contents.collections[kind]
    datasheet, croissant = (draft.new_folder(kind) / name for name in (layout.DATASHEET, layout.CROISSANT))
    write_datasheet(datasheet, draft, contents.summary, contents.notes)
    contents.add_asset(kind, "datasheet", datasheet, "Datasheet", "metadata")
    write_croissant(croissant, draft, collection, contents.notes)
    link = {"rel": layout.CROISSANT_REL, "href": f"./{croissant.name}", "title": "Croissant"}
    collection["links"].append(link | {"type": parts.MEDIA_TYPES[croissant.suffix]})
    collection |= {
        f"trainathon:{name}": contents.summary[name] for name in ("changes", "quality", "coverage")
    }
