"""Publishing, and reading back what was published."""

import json
import os
import subprocess
import sys
from urllib.parse import urlsplit

import numpy as np
import pystac
import rasterio
import shapely
from django.template.loader import render_to_string
from pystac.validation.stac_validator import JsonSchemaSTACValidator
from safetensors.numpy import save_file

from hub.geo.plane import to_plane
from hub.jobs.runner import run_now
from hub.progress import silent
from hub.storage.files import stored_path
from stac_export import jobs
from stac_export.models import Item
from training.examples import learnable_submissions
from training.models import Model

SCORES = {"f1": 0.75, "precision": 0.8, "recall": 0.7, "true": 10}


def publish(project, public=True, watch=silent, **order):
    run_now(jobs.publish, project, watch, public=public, **order)
    return project.releases.latest("version")


def add_champion(project, encoder="facebook/dinov2-small"):
    weights = f"{project.folder}/models/champion.safetensors"
    stored_path(weights).parent.mkdir(parents=True, exist_ok=True)
    settings = json.dumps({"encoder_source": encoder, "cutoff": 0.5})
    save_file({"head": np.arange(6, dtype=np.float32)}, stored_path(weights), {"settings": settings})
    card = {
        "architecture": "Head",
        "encoder": encoder,
        "input_size": 448,
        "mean": [0.5] * 3,
        "std": [0.2] * 3,
    }
    return Model.objects.create(
        project=project,
        version=1,
        is_champion=True,
        encoder=encoder,
        weights=weights,
        card=card,
        basis="windows",
        metrics={"validation": SCORES},
        cutoff=0.5,
        label_count=10,
        submission_ids=sorted(learnable_submissions(project)),
        seconds=1,
    )


def body_of(response):
    return b"".join(response.streaming_content) if response.streaming else response.content


def local(href):
    """An absolute link as a test client asks for it."""
    return urlsplit(href)._replace(scheme="", netloc="").geturl()


def stored_files(release):
    root = stored_path(release.folder)
    return {path.relative_to(root): path.read_bytes() for path in root.rglob("*") if path.is_file()}


def all_labels(release):
    path = stored_path(release.folder) / f"{release}_labels" / "all_labels.geojson"
    return json.loads(path.read_text("utf-8"))["features"]


def model_file(release, name):
    return next(stored_path(release.folder).rglob(name))


def properties_of(release):
    return json.loads(Item.objects.get(collection__name=f"{release}_model").document)["properties"]


def run_snippet(release, server, folder, then="", name="onnx", **environment):
    """In a process of its own, because GDAL holds the interpreter's lock while it waits for the server."""
    context = {"root": f"{server.url}/stac/", "release": release}
    code = render_to_string(f"stac_export/snippets/{name}.txt", context) + then
    subprocess.run([sys.executable, "-c", code], cwd=folder, env=os.environ | environment, check=True)


def assert_valid(documents, shared):
    """Against STAC's schemas, and that of each extension that they name."""
    checker, schemas = JsonSchemaSTACValidator(allow_list=[]), shared / "schemas"
    for path in schemas.rglob("*.json"):
        checker.schema_cache[f"https://{path.relative_to(schemas)}"] = json.loads(path.read_bytes())
    for each in documents:
        assert set(each.get("stac_extensions", ())) < set(
            pystac.validation.validate_dict(each, validator=checker)
        )


class ReleasedChip:
    """What a release holds for one task."""

    def __init__(self, release, task):
        name = f"{release}_labels_{task.split}_{task.zoom}_{task.x}_{task.y}"
        self.item = json.loads(Item.objects.get(name=name).document)
        folder = stored_path(release.folder) / f"{release}_labels" / name
        self.image_path = stored_path(release.folder) / f"{release}_source/{name}/image.tif".replace(
            "_labels_", "_source_"
        )
        self.mask_path = folder / "mask.tif"
        self.features = json.loads((folder / "labels.geojson").read_text("utf-8"))["features"]
        self.shapes = [shapely.geometry.shape(feature["geometry"]) for feature in self.features]
        with rasterio.open(self.mask_path) as raster:
            self.mask, self.transform = raster.read(1), raster.transform

    def inside(self, shape):
        """Which pixels have their centres in a shape."""
        rows, columns = np.indices(self.mask.shape) + 0.5
        return shapely.contains_xy(to_plane(shape), *(self.transform * (columns, rows)))

    def values_in(self, shape):
        return set(np.unique(self.mask[self.inside(shape)]).tolist())

    def image(self):
        with rasterio.open(self.image_path) as raster:
            return raster.read(masked=True)


def add_untrained_champion(project, resolution=0.3):
    """A real network, which can be exported and run but has learned nothing."""
    from training import workshop
    from training.learners.head import Head
    from training.learners.pixel import PixelModel

    encoder = workshop.Workshop(project).encoder
    head = Head(encoder.network.feature_count, len(project.recipe.classes)).eval()
    fitted = PixelModel(head, resolution, encoder.source, encoder.key)
    model = add_champion(project, encoder.source)
    model.weights, model.card = workshop.store(fitted, project.folder), fitted.describe()
    model.save()
    return model
