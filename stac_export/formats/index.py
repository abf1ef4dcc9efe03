"""A table with a row for each chip, which is all that a simple data loader needs."""

import csv
from collections.abc import Iterable
from pathlib import Path

from stac_export.building.draft import Draft
from stac_export.documents.parts import ML_AOI_SPLITS, Document
from stac_export.models import Collection

IMAGES = {Collection.Kind.SOURCE: "image", Collection.Kind.BEFORE: "before"}
SPLITS = {theirs: str(ours) for ours, theirs in ML_AOI_SPLITS.items()}


def columns(draft: Draft) -> list[str]:
    return [
        "chip",
        "split",
        "level",
        "objects",
        "known_share",
        "labels",
        "mask",
        *map(IMAGES.__getitem__, draft.layers),
    ]


def write_index(path: Path, draft: Draft, label_items: Iterable[Document]) -> None:
    """Paths are counted from the table's own folder."""
    with path.open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(columns(draft))
        for item in label_items:
            name, said = item["id"], item["properties"]
            key = name.removeprefix(f"{item['collection']}_")
            table.writerow(
                [
                    key,
                    SPLITS[said["ml-aoi:split"]],
                    said["trainathon:level"],
                    sum(each["count"] for each in said["label:overviews"][0]["counts"]),
                    said["trainathon:known_share"],
                    f"{name}/labels.geojson",
                    f"{name}/mask.tif",
                    *(
                        f"../{draft.collection(kind)}/{draft.item(kind, key)}/image.tif"
                        for kind in draft.layers
                    ),
                ]
            )
