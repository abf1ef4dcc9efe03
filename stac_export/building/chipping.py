"""Writing each chip's imagery, labels and mask."""

import os
from collections import Counter, deque
from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from hub.geo.geojson import write_collection
from hub.progress import Progress
from labeling.tasks.exporting import grade_property
from labeling.tasks.models import Split
from stac_export.building import rasters
from stac_export.building.chips import Chip, cut_chips, finished_tiles
from stac_export.building.contents import Contents
from stac_export.building.draft import Draft
from stac_export.documents.labels import labels_item
from stac_export.documents.parts import Document
from stac_export.documents.source import source_collection, source_item
from stac_export.formats import coco
from stac_export.models import Collection

Kind = Collection.Kind
THREADS = min(4, os.cpu_count() or 1)


@dataclass(frozen=True)
class Written:
    chip: Chip
    items: list[Document]
    annotations: list[Document]
    known_share: float


def write_chips(contents: Contents, annotations: coco.Annotations, progress: Progress) -> None:
    draft, total = contents.draft, finished_tiles(contents.draft.project).count()
    splits, empty, known = Counter[str](), 0, 0.0
    for done, written in enumerate(_written(draft), 1):
        for item in written.items:
            contents.add_item(item)
        annotations.add(written.chip, written.annotations)
        splits[written.chip.task.split] += 1
        empty += not written.chip.features
        known += written.known_share
        progress(done / total, f"Cutting chips: {done:,} of {total:,}")
    for kind in draft.layers:
        contents.collections[kind] = source_collection(draft, kind, contents.extent)
    contents.summary |= {
        "chips": splits.total(),
        "chips_by_split": {split: splits[split] for split in Split.values},
        "empty_chips": empty,
        "known_share": round(known / splits.total(), 3),
    }


def _written(draft: Draft) -> Iterator[Written]:
    """Only this thread reads the database, whose snapshot it holds. The others work on pixels."""
    opened = {each: rasters.Source(each) for each in [*draft.stack(), *draft.stack(Kind.BEFORE)]}
    pending: deque[Future[Written]] = deque()
    with ThreadPoolExecutor(THREADS) as pool:
        for chip in cut_chips(draft):
            layers = draft.layers | {Kind.SOURCE: chip.imagery}
            sources = {kind: opened[imagery] for kind, imagery in layers.items()}
            pending.append(pool.submit(_write, draft, sources, chip))
            if len(pending) > THREADS:
                yield pending.popleft().result()
        yield from (each.result() for each in pending)


def _write(draft: Draft, sources: dict[Collection.Kind, rasters.Source], chip: Chip) -> Written:
    pixels, items = {kind: source.pixels(chip) for kind, source in sources.items()}, []
    for kind in draft.layers:
        image = draft.new_folder(kind, chip.key) / "image.tif"
        sources[kind].write(image, chip, pixels[kind])
        items.append(source_item(draft, kind, chip, image, sources[kind]))
    folder, names = draft.new_folder(Kind.LABELS, chip.key), draft.project.recipe.class_names
    labels, mask = folder / "labels.geojson", folder / "mask.tif"
    classes = rasters.class_mask(chip, names, pixels[Kind.SOURCE])
    unknown, recipe = classes == rasters.UNKNOWN, draft.project.recipe
    values = rasters.number_mask(chip, grade_property(recipe), ~unknown) if recipe.number else classes
    rasters.write_mask(mask, chip, values)
    write_collection(labels, chip.features)
    known_share = 1 - float(np.mean(unknown))
    items.append(labels_item(draft, chip, labels, mask, known_share))
    annotations = [] if recipe.number else list(coco.annotations_of(chip, names, unknown))
    return Written(chip, items, annotations, known_share)
