"""The chips' labels in COCO's instance format, with a file for each split."""

import io
import itertools
import json
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import shapely

from hub.geo.lines import body, is_line
from hub.geo.plane import to_plane
from hub.geo.polygons import only_polygons, polygon_parts
from labeling.tasks.models import Split
from stac_export.building.chips import Chip
from stac_export.building.draft import Draft
from stac_export.building.rasters import burn
from stac_export.documents.parts import Document
from stac_export.models import Collection

PARTS = ("images", "annotations")


def annotations_of(chip: Chip, class_names: Sequence[str], unknown: np.ndarray) -> Iterator[Document]:
    west, _, _, north = chip.bounds
    step = chip.transform.a
    for key, shape, properties in chip.features:
        region = only_polygons(body(shape) & chip.ground) if is_line(shape) else shape
        outline = shapely.transform(
            to_plane(region), lambda xy: ((xy - (west, north)) / (step, -step)).round(2)
        )
        polygons, (left, top, right, bottom) = polygon_parts(outline), outline.bounds
        rings = [shapely.get_coordinates(each.exterior)[:-1].ravel().tolist() for each in polygons]
        # COCO's polygons have no holes.
        has_holes = any(each.interiors for each in polygons)
        yield {
            "category_id": class_names.index(str(properties["class"])) + 1,
            "segmentation": _runs(burn(chip, [region], [1]) > 0) if has_holes else rings,
            "bbox": [left, top, round(right - left, 2), round(bottom - top, 2)],
            "area": round(outline.area, 2),
            "iscrowd": 0,
            "label": key,
        }
    if unknown.any():
        # A crowd is COCO's only way to say that anything found here is neither right nor wrong.
        (top, *_, bottom), (left, *_, right) = (
            np.flatnonzero(unknown.any(axis))[[0, -1]].tolist() for axis in (1, 0)
        )
        box = [left, top, right - left + 1, bottom - top + 1]
        crowd = {"segmentation": _runs(unknown), "bbox": box, "area": int(unknown.sum()), "iscrowd": 1}
        yield from ({"category_id": number, **crowd} for number in range(1, len(class_names) + 1))


def _runs(mask: np.ndarray) -> Document:
    """The lengths of runs down each column in turn, beginning with a run of zeros."""
    edges = np.flatnonzero(np.diff(mask.ravel("F"), prepend=False))
    return {"size": list(mask.shape), "counts": np.diff(edges, prepend=0, append=mask.size).tolist()}


class Annotations:
    """They wait in the scratch folder until the last chip is cut."""

    def __init__(self, draft: Draft, scratch: Path) -> None:
        self.draft, self.numbers = draft, itertools.count(1)
        self.spools = {key: scratch / "-".join(key) for key in itertools.product(Split.values, PARTS)}
        for spool in self.spools.values():
            spool.touch()

    def add(self, chip: Chip, annotations: Sequence[Document]) -> None:
        kind, key = Collection.Kind.SOURCE, chip.task.pk
        name = f"{self.draft.collection(kind)}/{self.draft.item(kind, chip.key)}/image.tif"
        image = {"id": key, "file_name": name, "width": chip.side, "height": chip.side}
        numbered = [{"id": next(self.numbers), "image_id": key, **each} for each in annotations]
        for part, rows in zip(PARTS, ([image], numbered), strict=True):
            with self.spools[chip.task.split, part].open("a") as spool:
                spool.writelines(json.dumps(row, separators=(",", ":")) + "\n" for row in rows)

    def write(self, path: Path) -> None:
        draft = self.draft
        head = {
            "info": {
                "description": draft.title,
                "version": str(draft.version),
                "year": draft.created_at.year,
            },
            "licenses": [{"id": n, "name": name} for n, name in enumerate(draft.terms.label_licences, 1)],
            "categories": [
                {"id": n, "name": name} for n, name in enumerate(draft.project.recipe.class_names, 1)
            ],
        }
        with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for split in Split.values:
                with io.TextIOWrapper(archive.open(f"{split}.json", "w", force_zip64=True), "ascii") as file:
                    file.write(json.dumps(head).removesuffix("}"))
                    for part in PARTS:
                        with self.spools[split, part].open() as spool:
                            file.write(f', "{part}": [\n')
                            file.writelines("," * bool(index) + row for index, row in enumerate(spool))
                            file.write("]")
                    file.write("}\n")
