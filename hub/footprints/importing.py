"""Adding footprints to a project, from a file or from Overpass."""

import contextlib
import itertools
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import shapely
from django.db import transaction
from django.utils.translation import gettext as _

from hub import licences
from hub.archives import unpacked
from hub.errors import Conflict, HubError
from hub.files import require_file, scratch_folder
from hub.footprints import overpass
from hub.footprints.found import OUTSIDE, Account, Found, fingerprints
from hub.footprints.osm import files as osm_files
from hub.footprints.osm.reading import Wanted, read_osm
from hub.footprints.spool import Spool
from hub.footprints.storing import OSM_NAME, TWICE, Rows, is_kept, store_footprints
from hub.geo.bulk import Packed
from hub.geo.matching import as_array
from hub.geo.plane import grown
from hub.geo.vectors import (
    Shapes,
    lines_among,
    listed,
    polygons_among,
    read_features,
    require_overlap,
    require_polygons,
)
from hub.progress import Progress, stage
from hub.projects.lifecycle import require_area
from hub.projects.models import Project
from hub.recipes.recipe import Recipe
from hub.wording import number

MOST_FOOTPRINTS = 5_000_000
MOST_NAMED = 50
BATCH = 20_000
POINT_METRES = 10


def require_footprints(project: Project) -> None:
    require_area(project)
    if project.recipe.cells:
        raise Conflict(_("This project grades grid cells, so it takes no other footprints."))


def require_osm(project: Project) -> None:
    require_footprints(project)
    if not project.recipe.osm_key:
        raise Conflict(
            _("This project's recipe names no OpenStreetMap tag. Import a vector file, such as GeoJSON.")
        )


def import_footprints(
    project: Project, path: Path, progress: Progress, licence: str = "", whole: bool = False
) -> list[str]:
    """Store the file's shapes that touch the area, and report on them. Importing again never duplicates.

    With `whole`, the file has all that OpenStreetMap has in the area, so what it lacks was deleted there.
    """
    require_footprints(project)
    progress(0, f"Reading {path.name}")
    account = Account()
    with _osm_in(path) as osm:
        if osm:
            require_osm(project)
            found, licence = (
                _from_osm(project, osm, path.name, account, stage(progress, 0, 0.7)),
                licences.OSM,
            )
        else:
            file = _shapes_for(project.recipe, read_features(path))
            account, licence = (
                Account(file.notes, [file.summary, *file.remarks]),
                licences.licence_of_file(file.properties, licence),
            )
            found = _from_shapes(file, project.area, account)
        if report := _store(project, found, licence, account, whole, progress):
            return report
    if account.elsewhere and not account.broken:
        require_overlap(account.elsewhere, project.area, path.name, "the project's area")
    nothing = f"{path.name} holds no {project.recipe.things}."
    raise HubError(" ".join([nothing, *listed(account.notes), *account.remarks]))


def import_from_overpass(project: Project, progress: Progress) -> list[str]:
    """The same from Overpass. Nothing is stored unless it has answered for the whole area."""
    require_osm(project)
    recipe, account = project.recipe, Account()
    with scratch_folder() as folder:
        as_lines = recipe.shape == "line"
        replies = overpass.download(project.area, recipe.osm_key, as_lines, folder, stage(progress, 0, 0.6))
        found = _from_osm(project, replies, _("Overpass's reply"), account, stage(progress, 0.6, 0.7))
        report = _store(project, _only_inside(found, account), licences.OSM, account, True, progress)
    # A server that has only one region answers like this for all others, so nothing is removed.
    nothing = f"OpenStreetMap has no {recipe.things} in the project's area, so nothing was changed."
    return report or [nothing, *listed(account.notes), *account.remarks]


def _only_inside(found: Iterator[Found], account: Account) -> Iterator[Found]:
    """What lies in the corners of the boxes that were asked for is no news."""
    yield from found
    del account.notes[OUTSIDE]


@contextlib.contextmanager
def _osm_in(path: Path) -> Iterator[list[Path]]:
    """The file, or the members of a zip, if they are OpenStreetMap's."""
    require_file(path)
    if osm_files.is_osm(path) or not zipfile.is_zipfile(path):
        yield [path] if osm_files.is_osm(path) else []
    else:
        with unpacked(path, osm_files.SUFFIXES, osm_files.MOST_GIGABYTES * 10**9) as members:
            yield members


def _from_osm(
    project: Project, paths: list[Path], name: str, account: Account, progress: Progress
) -> Iterator[Found]:
    recipe = project.recipe
    wanted = Wanted(recipe.osm_key, recipe.shape == "line", project.area, lambda tag: is_kept(tag, recipe))
    yield from read_osm(paths, name, wanted, account, progress)
    if broken := account.broken:
        more = f" and {len(broken) - MOST_NAMED:,} more" * (len(broken) > MOST_NAMED)
        account.remarks.append(f"Those skipped are {', '.join(broken[:MOST_NAMED])}{more}.")


def _shapes_for(recipe: Recipe, given: Shapes) -> Shapes:
    """A list of places can be graded. Traced outlines are never made up."""
    if recipe.shape == "line":
        return lines_among(given)
    found = polygons_among(given)
    if recipe.shape == "grade" and not found.shapes:
        found = polygons_among(given, keep_points=True)
        found.shapes = [grown(each, POINT_METRES / 2).envelope for each in found.shapes]
        found.notes[f"repaired: a point became a square of {POINT_METRES} m"] += len(found.shapes)
    return require_polygons(found)


def _from_shapes(file: Shapes, area: shapely.Geometry, account: Account) -> Iterator[Found]:
    shapely.prepare(area)
    shapes = as_array(file.shapes)
    is_inside = shapely.intersects(area, shapes)
    account.leave_out(shapes[~is_inside])
    named: dict[str, tuple[shapely.Geometry, dict[str, Any]]] = {}
    rows = itertools.compress(file.properties, is_inside)
    for shape, row, fingerprint in zip(shapes[is_inside], rows, fingerprints(shapes[is_inside]), strict=True):
        # overpass turbo's exports keep OpenStreetMap's names. The parts of one thing may share its name.
        name = str(row.get("@id") or row.get("id"))
        if not OSM_NAME.fullmatch(name) or (name in named and named[name][0] != shape):
            name = fingerprint
        named.setdefault(name, (shape, row))
    account.notes[TWICE] += int(is_inside.sum()) - len(named)
    rest = iter(named)
    while names := list(itertools.islice(rest, BATCH)):
        own, tags = zip(*(named[each] for each in names), strict=True)
        yield Found(names, Packed.of(as_array(own)), tags)


def _store(
    project: Project, found: Iterable[Found], licence: str, account: Account, whole: bool, progress: Progress
) -> list[str]:
    """All waits on disk until the project is locked. With nothing to store, there is no report."""
    count = 0
    with Spool[Rows]() as spool:
        for each in found:
            if (count := count + len(each.names)) > MOST_FOOTPRINTS:
                text = _("One import may add %(most)s footprints. Split the area into several projects.")
                raise HubError(text % {"most": number(MOST_FOOTPRINTS)})
            if each.names:
                spool.add(Rows.of(each, project.recipe))
        if not count:
            return []
        progress(0.7, "Storing footprints")
        with transaction.atomic():
            project.lock()
            project.refresh_from_db(fields=["offset_east", "offset_north"])
            offset = project.offset_east, project.offset_north
            return store_footprints(project, spool, licence, account, whole, offset)
