"""A release as something to learn from: its frozen labels, on its project's imagery."""

import json

import numpy as np
import rasterio
import shapely
from rasterio import features

from hub.geo.plane import to_plane
from hub.geo.polygons import joined
from hub.geo.vectors import read_polygons
from hub.imagery.layer import layer_of
from hub.projects.lifecycle import require_outliner
from hub.storage.files import storage
from labeling.tasks.models import Split
from stac_export import layout
from stac_export.building.rasters import UNKNOWN
from stac_export.models import Collection, Release
from training.bases import Material
from training.learners.ground import Examples, polygonal
from training.learners.pooling import Place


def material_of_release(release: Release) -> Material:
    require_outliner(release.project)
    collection = release.collections.get(kind=Collection.Kind.LABELS)
    folder, names = (
        storage().folder(f"{release.folder}/{collection.name}"),
        release.project.recipe.class_names,
    )
    known = []
    for name, document in collection.items.values_list("name", "document"):
        if json.loads(document)["properties"]["ml-aoi:split"] != Split.TEST:
            with rasterio.open(folder / name / "mask.tif") as mask:
                valid = mask.read(1) != UNKNOWN
                patches = features.shapes(valid.astype(np.uint8), valid, transform=mask.transform)
                known += [
                    shapely.geometry.shape(patch).buffer(mask.res[0] / 100, join_style="mitre")
                    for patch, _ in patches
                ]

    labels = read_polygons(folder / layout.ALL_LABELS)
    shapes = to_plane(labels.shapes)
    withheld = np.array([row["split"] == Split.TEST for row in labels.properties], bool)
    classes = np.array([names.index(row["class"]) for row in labels.properties])
    ground = polygonal(joined(known) - joined(list(shapes[withheld])))
    examples = Examples(list(shapes[~withheld]), classes[~withheld].tolist(), ground).within(ground)
    imagery = [release.summary["imagery"], *release.summary["deliveries"]]
    licences = {*release.summary["label_licences"], *(each["licence"] for each in imagery)} - {""}
    return Material(
        Place(layer_of(release.project), examples),
        names,
        {"name": release.name, "licences": sorted(licences), "credits": release.summary["label_credits"]},
    )
