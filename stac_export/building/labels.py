"""The labels as a whole, and the ground that they were mapped on."""

import contextlib
from collections import Counter
from collections.abc import Iterator
from typing import Any

from hub.geo.geojson import Feature, write_collection
from labeling.tasks.models import Level
from stac_export import layout
from stac_export.building.chips import whole_features
from stac_export.building.contents import Contents
from stac_export.building.numbers import number_summary
from stac_export.documents.labels import labels_collection
from stac_export.formats.geopackage import write_geopackage
from stac_export.models import Collection

KIND = Collection.Kind.LABELS
TASK_FIELDS = ("split", "block", "in_test_area", "zoom", "x", "y", "part", "wave")
# Of a line that was joined from stretches that differ.
MIXED = "mixed"


def write_labels(contents: Contents) -> None:
    draft, labels = contents.draft, contents.draft.project.labels.all()
    folder = draft.new_folder(KIND)
    counts: dict[str, Counter[str]] = {name: Counter() for name in ("class", "origin", "level", "split")}

    def counting(features: Iterator[Feature]) -> Iterator[Feature]:
        for feature in features:
            for name, counter in counts.items():
                counter[str(feature[2][name] or MIXED)] += 1
            yield feature

    # A query left open by an error would hold the snapshot, and SQLite would refuse to clean up.
    with contextlib.closing(whole_features(draft)) as features:
        count = write_collection(folder / layout.ALL_LABELS, counting(features))

    tallies = {name: dict(sorted(counter.items())) for name, counter in counts.items()}
    suggesters = draft.project.trained.filter(pk__in=labels.values("suggestion__model_id"))
    contents.collections[KIND] = labels_collection(
        draft, contents.extent, tallies, list(suggesters.defer("submission_ids", "card", "report"))
    )
    contents.add_asset(KIND, "all_labels", folder / layout.ALL_LABELS, "Every object, whole, once", "labels")
    if contents.extent:
        write_geopackage(folder / layout.ALL_LABELS, folder / layout.GEOPACKAGE)
        contents.add_asset(KIND, "geopackage", folder / layout.GEOPACKAGE, "The same as GeoPackage", "labels")
    contents.summary |= {"labels": count, **{f"labels_by_{name}": each for name, each in tallies.items()}}
    if draft.project.recipe.number:
        numbers: list[Any] = list(labels.values_list("submission__task__split", "value"))
        contents.summary["number"] = number_summary(draft.project.recipe, numbers)
        contents.collections[KIND]["trainathon:number"] = contents.summary["number"]
    if traced := labels.filter(suggestion__traced=True).count():
        contents.notes.append(f"{traced:,} of {count:,} labels began as a click, traced with Meta's SAM 2.1.")
    if unreviewed := counts["level"][Level.UNREVIEWED]:
        contents.notes.append(f"{unreviewed:,} of {count:,} labels are unreviewed, and marked so.")


def write_ground(contents: Contents) -> None:
    path = contents.draft.new_folder(KIND) / layout.GROUND
    tiles = contents.draft.project.tasks.filter(is_batch=False).order_by("pk")
    with contextlib.closing(tiles.values("pk", "geometry", *TASK_FIELDS).iterator()) as tasks:
        write_collection(path, ((row.pop("pk"), row.pop("geometry"), row) for row in tasks))
    contents.add_asset(KIND, "ground", path, "Every task, with its split", "metadata")
