"""Filling a hub with releases whose items are copies of a real release's, moved to other ground."""

import json
import tempfile
from pathlib import Path

import shapely
from django.db import connection, transaction

from benchmarks.shelf import Place, places
from hub.geo.geojson import geometry_json
from hub.progress import silent
from hub.site.demo.town import write_town
from labeling.tasks.importing import import_labels
from stac_export.building.publishing import publish_release
from stac_export.models import Collection, Item, Release
from tests.play import new_project

KINDS = ("source", "labels")
PARTLY_FINISHED = 20  # one chip in this many has ground that is not a box


def stock(items: int) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_town(folder, columns=2, rows=2)
        project = new_project("town", folder / "image.tif")
        import_labels(project, folder / "labels.geojson", folder / "train.geojson", silent)
    original = publish_release(project, silent, public=True)
    with transaction.atomic():
        for number, place in enumerate(places(items), start=2):
            release = Release.objects.get(pk=original.pk)
            release.pk, release._state.adding = None, True
            release.name, release.folder, release.version = place.name, f"copies/{place.name}", number
            release.is_public, release.submission_ids = place.is_public, list(range(place.chips))
            release.save()
            for kind in KINDS:
                _copy(original.collections.get(kind=kind), release, place)
    with connection.cursor() as cursor:
        cursor.execute("ANALYZE")


def _copy(original: Collection, release: Release, place: Place) -> None:
    collection = release.collections.create(
        name=f"{release}_{original.kind}",
        kind=original.kind,
        extent=shapely.box(*place.bounds),
        document=original.document.replace(original.release.name, release.name),
    )
    sample = original.items.earliest("name")
    text = sample.document.replace(original.release.name, release.name)
    key = sample.name.removeprefix(original.name)

    def item(number: int) -> Item:
        name, shape = place.item(original.kind, number), place.square(number)
        if number % PARTLY_FINISHED == 0:
            shape = shapely.Polygon(shape.exterior.coords[:3])
        document = json.loads(text.replace(key, name.removeprefix(collection.name)))
        document |= {"geometry": geometry_json(shape), "bbox": shape.bounds}
        document["properties"]["datetime"] = place.captured_at.isoformat()
        return Item.from_document(collection, document)

    Item.objects.bulk_create(map(item, range(place.chips)), batch_size=500)
