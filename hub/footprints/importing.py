"""Adding footprints to a project from a file."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import shapely
from django.db import transaction

from hub import licences
from hub.errors import HubError
from hub.footprints import osm
from hub.footprints.models import Footprint
from hub.footprints.signals import footprints_imported
from hub.geo.matching import matches
from hub.geo.vectors import listed, read_polygons, require_overlap
from hub.progress import Progress
from hub.projects.lifecycle import note_licence, require_tasks
from hub.projects.models import Project
from hub.wording import counted

Found = tuple[str | None, shapely.Geometry, dict[str, Any]]


def import_footprints(project: Project, path: Path, progress: Progress, licence: str = "") -> list[str]:
    """Store the file's shapes that touch the area, and report on them. Importing again never duplicates."""
    require_tasks(project)
    progress(0, f"Reading {path.name}")
    recipe, area = project.recipe, project.area
    notes: Counter[str] = Counter()
    found: Iterator[Found]
    if osm.is_osm(path):
        found, licence = osm.read_areas(path, recipe.osm_key, notes), licences.OSM
    else:
        polygons = read_polygons(path)
        notes, licence = polygons.notes, licences.licence_of_file(polygons.properties, licence)
        pairs = zip(polygons.shapes, polygons.properties, strict=True)
        found = ((None, shape, properties) for shape, properties in pairs)

    shapely.prepare(area)
    footprints: dict[str, Footprint] = {}
    outside: list[shapely.Geometry] = []
    for count, (name, shape, tags) in enumerate(found):
        if count % 5000 == 0:
            progress(0.1, f"Reading {path.name}: {count:,} shapes")
        if not shapely.intersects(area, shape):
            notes["left out: outside the project's area"] += 1
            outside = outside or [shape]
            continue
        source_id, attributes = name or _fingerprint(shape), recipe.attributes_in(tags)
        footprints[source_id] = Footprint(
            project=project, source_id=source_id, geometry=shape, attributes=attributes, licence=licence
        )
    if not footprints:
        if outside:
            require_overlap(outside, area, path.name, "the project's area")
        raise HubError(" ".join([f"{path.name} holds no {recipe.things}.", *listed(notes)]))

    progress(0.8, "Storing footprints")
    with transaction.atomic():
        project.lock()
        before = project.footprints.count()
        _recognise(project, footprints)
        Footprint.objects.bulk_create(
            footprints.values(),
            batch_size=1000,
            update_conflicts=True,
            unique_fields=["source_id", "project"],
            # The default licence is only a guess, and never replaces a known one.
            update_fields=["geometry", "attributes", *["licence"] * (licence != licences.LABELS_DEFAULT)],
        )
        note_licence(project, licence)
        added = project.footprints.count() - before
        replies = footprints_imported.send(Footprint, project=project)
    notes["known already"] += len(footprints) - added
    return [
        f"Added {counted(added, 'footprint')}.",
        *listed(notes),
        *(line for _, lines in replies for line in lines or ()),
    ]


def _fingerprint(shape: shapely.Geometry) -> str:
    """A name for a shape that has none, the same whichever corner its ring starts from."""
    return "shape/" + hashlib.sha256(shapely.normalize(shape).wkb).hexdigest()[:24]


def _recognise(project: Project, footprints: dict[str, Footprint]) -> None:
    """Give a footprint the name of the stored one in its place, as when OSM data comes again as GeoJSON."""
    stored = dict(project.footprints.values_list("source_id", "geometry"))
    new = [footprint for name, footprint in footprints.items() if name not in stored]
    free = [(name, shape) for name, shape in stored.items() if name not in footprints]
    for i, j in matches([each.geometry for each in new], [shape for _, shape in free], least_iou=0.5):
        new[i].source_id = free[j][0]
