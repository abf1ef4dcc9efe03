"""Adding footprints to a project from a file."""

import hashlib
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import shapely
from django.db import transaction
from django.utils.translation import gettext

from hub import licences
from hub.errors import Conflict, HubError
from hub.footprints import osm
from hub.footprints.identifiers import identifiers_in
from hub.footprints.models import Footprint
from hub.footprints.signals import footprints_imported
from hub.geo.lines import body
from hub.geo.matching import matches
from hub.geo.plane import shifted
from hub.geo.vectors import listed, read_lines, read_polygons, require_overlap
from hub.progress import Progress
from hub.projects.lifecycle import note_licence, require_area
from hub.projects.models import Project
from hub.wording import counted


def import_footprints(project: Project, path: Path, progress: Progress, licence: str = "") -> list[str]:
    """Store the file's shapes that touch the area, and report on them. Importing again never duplicates."""
    require_area(project)
    progress(0, f"Reading {path.name}")
    recipe, area = project.recipe, project.area
    if recipe.cells:
        raise Conflict(gettext("This project grades grid cells, so it takes no other footprints."))
    notes: Counter[str] = Counter()
    found: Iterator[osm.Found]
    if osm.is_osm(path):
        read = osm.read_ways if recipe.shape == "line" else osm.read_areas
        found, licence = read(path, recipe.osm_key, notes), licences.OSM
    else:
        file = read_lines(path) if recipe.shape == "line" else read_polygons(path)
        notes, licence = file.notes, licences.licence_of_file(file.properties, licence)
        found = ((None, *pair) for pair in zip(file.shapes, file.properties, strict=True))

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
        source_id, attributes = name or fingerprint(shape), recipe.attributes_in(tags)
        footprints[source_id] = Footprint(
            project=project,
            source_id=source_id,
            geometry=shape,
            attributes=attributes,
            identifiers=identifiers_in(tags) if recipe.shape == "grade" else {},
            tag=recipe.tag_in(tags),
            licence=licence,
        )
    if not footprints:
        if outside:
            require_overlap(outside, area, path.name, "the project's area")
        raise HubError(" ".join([f"{path.name} holds no {recipe.things}.", *listed(notes)]))

    progress(0.8, "Storing footprints")
    with transaction.atomic():
        project.lock()
        _place(project, list(footprints.values()))
        _recognise(project, footprints)
        return store_footprints(project, list(footprints.values()), licence, notes)


def store_footprints(
    project: Project, footprints: list[Footprint], licence: str, notes: Counter[str]
) -> list[str]:
    """Add them, or update those of the same name. Call it under the project's lock."""
    before = project.footprints.count()
    Footprint.objects.bulk_create(
        footprints,
        batch_size=1000,
        update_conflicts=True,
        unique_fields=["source_id", "project"],
        # The default licence is only a guess, and never replaces a known one.
        update_fields=[
            "geometry",
            "attributes",
            "identifiers",
            "tag",
            *["licence"] * (licence != licences.LABELS_DEFAULT),
        ],
    )
    for part in licences.parts(licence):
        note_licence(project, part)
    added = project.footprints.count() - before
    replies = footprints_imported.send(Footprint, project=project)
    notes["known already"] += len(footprints) - added
    return [
        f"Added {counted(added, 'footprint')}.",
        *listed(notes),
        *(line for _, lines in replies for line in lines or ()),
    ]


def fingerprint(shape: shapely.Geometry) -> str:
    """A name for a shape that has none, the same whichever corner its ring starts from."""
    return "shape/" + hashlib.sha256(shapely.normalize(shape).wkb).hexdigest()[:24]


def _place(project: Project, footprints: list[Footprint]) -> None:
    project.refresh_from_db(fields=["offset_east", "offset_north"])
    moved = shifted([each.geometry for each in footprints], project.offset_east, project.offset_north)
    for footprint, shape in zip(footprints, moved, strict=True):
        footprint.geometry = shape


def _recognise(project: Project, footprints: dict[str, Footprint]) -> None:
    """Give a footprint the name of the stored one in its place, as when OSM data comes again as GeoJSON."""
    stored = dict(project.footprints.values_list("source_id", "geometry"))
    new = [footprint for name, footprint in footprints.items() if name not in stored]
    free = [(name, shape) for name, shape in stored.items() if name not in footprints]
    if not new or not free:
        return
    for i, j in matches([body(each.geometry) for each in new], [body(shape) for _, shape in free], 0.5):
        new[i].source_id = free[j][0]
