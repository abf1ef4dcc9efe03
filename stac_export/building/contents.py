"""Writing a release's files, and describing each as it is written."""

import contextlib
import json
import os
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import IO, Any

import numpy as np
import shapely
from django.db.models import Count

from hub.geo.geojson import write_collection
from hub.imagery.layer import layer_of
from hub.progress import Progress
from labeling.tasks.models import Level, Split
from stac_export import layout
from stac_export.building import rasters
from stac_export.building.chips import Chip, accepted_tasks, cut_chips, released_features
from stac_export.building.draft import Draft
from stac_export.building.model import write_model
from stac_export.documents.labels import labels_collection, labels_item
from stac_export.documents.parts import Document
from stac_export.documents.source import source_collection, source_item
from stac_export.models import Collection

Kind = Collection.Kind
THREADS = min(4, os.cpu_count() or 1)


class Contents:
    """Items go to the spool, a line each, so that a release of any size takes the same memory."""

    def __init__(self, draft: Draft, spool: IO[str]) -> None:
        self.draft, self.spool = draft, spool
        self.source = rasters.Source(layer_of(draft.project))
        self.collections: dict[Collection.Kind, Document] = {}
        self.summary: dict[str, Any] = {}
        self.notes = list(draft.terms.notes)
        self.extent: shapely.Geometry = shapely.Polygon()

    def write(self, progress: Progress) -> None:
        self._write_chips(progress)
        progress(1, "Writing the labels and the model")
        self._write_labels()
        self._describe_imagery()
        self._write_model()

    def items(self) -> Iterator[Document]:
        self.spool.seek(0)
        return map(json.loads, self.spool)

    def _add(self, item: Document) -> None:
        print(json.dumps(item), file=self.spool)
        self.extent = shapely.GeometryCollection([self.extent, shapely.box(*item["bbox"])]).envelope

    def _write_chips(self, progress: Progress) -> None:
        total = accepted_tasks(self.draft.project).count()
        splits, empty = Counter[str](), 0
        for done, (chip, items) in enumerate(self._written_chips(), 1):
            for item in items:
                self._add(item)
            splits[chip.task.split] += 1
            empty += not chip.features
            progress(done / total, f"Cutting chips: {done:,} of {total:,}")
        self.summary |= {
            "chips": splits.total(),
            "chips_by_split": {split: splits[split] for split in Split.values},
            "empty_chips": empty,
        }

    def _written_chips(self) -> Iterator[tuple[Chip, list[Document]]]:
        """Only this thread reads the database, whose snapshot it holds. The others work on pixels."""
        pending: deque[Future[tuple[Chip, list[Document]]]] = deque()
        with ThreadPoolExecutor(THREADS) as pool:
            for chip in cut_chips(self.draft):
                pending.append(pool.submit(self._write_chip, chip))
                if len(pending) > THREADS:
                    yield pending.popleft().result()
            yield from (each.result() for each in pending)

    def _write_chip(self, chip: Chip) -> tuple[Chip, list[Document]]:
        draft, items = self.draft, []
        pixels = self.source.pixels(chip)
        if draft.terms.with_imagery:
            image = draft.new_folder(Kind.SOURCE, chip.key) / "image.tif"
            self.source.write(image, chip, pixels)
            items.append(source_item(draft, chip, image, self.source))
        folder = draft.new_folder(Kind.LABELS, chip.key)
        labels, mask = folder / "labels.geojson", folder / "mask.tif"
        classes = rasters.class_mask(chip, draft.project.recipe.class_names, pixels)
        rasters.write_mask(mask, chip, classes)
        write_collection(labels, chip.features)
        known_share = float(np.mean(classes != rasters.UNKNOWN))
        return chip, [*items, labels_item(draft, chip, labels, mask, known_share)]

    def _write_labels(self) -> None:
        draft, labels = self.draft, self.draft.project.labels.all()
        path = draft.new_folder(Kind.LABELS) / layout.ALL_LABELS
        # A query left open by an error would hold the snapshot, and SQLite would refuse to clean up.
        with contextlib.closing(released_features(draft, labels)) as features:
            count = write_collection(path, features)
        columns = {"class": "class_name", "origin": "origin", "level": "submission__task__level"}
        counts = {
            name: dict(labels.values_list(column).annotate(count=Count("pk")).order_by(column))
            for name, column in columns.items()
        }
        suggesters = draft.project.trained.filter(pk__in=labels.values("suggestion__model_id"))
        self.collections[Kind.LABELS] = labels_collection(
            draft, self.extent, path, counts, list(suggesters.defer("submission_ids", "card"))
        )
        self.summary |= {
            "labels": count,
            **{f"labels_by_{name}": each for name, each in counts.items()},
            "label_licences": draft.terms.label_licences,
            "label_credits": draft.terms.label_credits,
        }
        if traced := labels.filter(suggestion__traced=True).count():
            self.notes.append(f"{traced:,} of {count:,} labels began as a click, traced with Meta's SAM 2.1.")
        if unreviewed := counts["level"].get(Level.UNREVIEWED):
            self.notes.append(f"{unreviewed:,} of {count:,} labels are unreviewed, and marked so.")

    def _describe_imagery(self) -> None:
        imagery = self.draft.imagery
        if self.draft.terms.with_imagery:
            self.collections[Kind.SOURCE] = source_collection(self.draft, self.extent)
        self.summary["imagery"] = {
            "included": self.draft.terms.with_imagery,
            "licence": imagery.licence,
            "credit": imagery.credit,
            "date": imagery.date.isoformat(),
            "date_is_assumed": imagery.date_is_assumed,
            "metres_per_pixel": imagery.metres_per_pixel,
        }
        if imagery.date_is_assumed:
            self.notes.append("The imagery's capture date is unknown, so the date of its import is given.")

    def _write_model(self) -> None:
        model = write_model(self.draft, self.extent)
        if model.item and model.collection:
            self._add(model.item)
            self.collections[Kind.MODEL] = model.collection
        self.summary["model"] = model.summary
        self.notes += model.notes
