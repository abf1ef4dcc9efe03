"""The accepted labels that OpenStreetMap lacks, moved back into its frame."""

from collections.abc import Iterator

import shapely
from django.db.models import Q, QuerySet

from hub import licences
from hub.geo.lines import HALF_WIDTH_METRES, as_line, body, chains, line_parts, metres_long
from hub.geo.matching import as_array, overlaps
from hub.geo.plane import Bounds, grown, shifted
from hub.geo.polygons import joined
from hub.projects.models import Project
from labeling.bridges.osm.offers import PUBLIC_DOMAIN, imagery_in, offer_of
from labeling.bridges.osm.tagging import osm_tags
from labeling.bridges.osm.writing import Tagged
from labeling.tasks.models import Label

# An outline that shares more than this of itself, or of a footprint, is in OpenStreetMap already.
MOST_SHARED = 0.1
# A line that runs beside a known one for less than this only meets or crosses it.
MEETING_METRES = 4 * HALF_WIDTH_METRES
# About 5 cm. A line that ends this close to another gets a node in common with it.
JUNCTION_DEGREES = 5e-7


def lacking(project: Project, bbox: Bounds | None = None) -> list[Tagged]:
    """`bbox` is in OpenStreetMap's frame. What it has is judged by the footprints imported from it."""
    offer_of(project)
    east, north, recipe = project.offset_east, project.offset_north, project.recipe
    labels = project.labels.filter(_is_ours()).order_by("pk")
    if bbox:
        labels = labels.filter(geometry__bboverlaps=shifted(shapely.box(*bbox), east, north).envelope)
    rows = list(labels.values_list("geometry", "attributes", "submission__task"))
    if not rows:
        return []
    shapes, source = [shape for shape, _, _ in rows], imagery_in(project).credit
    tags = [{**osm_tags(recipe, attributes), "source": source} for _, attributes, _ in rows]
    window = grown(shapely.box(*shapely.total_bounds(shapes)), HALF_WIDTH_METRES)
    known = list(_in_osm(project).filter(geometry__bboverlaps=window).values_list("geometry", flat=True))
    if recipe.shape == "line":
        # Joined lines would differ from box to box, and so overlap in an editor that asks for several.
        sides = [None if bbox else task for _, _, task in rows]
        found = _network(list(_new_stretches(shapes, known)), tags, sides)
    else:
        found = [(shapes[index], tags[index]) for index in _new_outlines(shapes, known)]
    return [(shifted(shape, -east, -north), row) for shape, row in found]


def withheld(project: Project) -> int:
    """How many accepted labels came from files whose terms may not suit OpenStreetMap."""
    return project.labels.exclude(_is_ours()).exclude(licence=licences.OSM).count()


def _is_ours() -> Q:
    """Drawn here, or free of all terms. The default licence of an imported file is only a guess."""
    drawn_here = Q(footprint=None, licence=licences.LABELS_DEFAULT) & ~Q(origin=Label.Origin.IMPORTED)
    return drawn_here | Q(licence__in=PUBLIC_DOMAIN)


def _in_osm(project: Project) -> QuerySet:
    """Even one that a mapper marked as gone is still there."""
    return project.footprints.filter(licence=licences.OSM)


def _new_outlines(shapes: list[shapely.Geometry], known: list[shapely.Geometry]) -> list[int]:
    ours, theirs = as_array(shapes), as_array(known)
    i, j, common = overlaps(ours, theirs)
    shared = common > MOST_SHARED * shapely.area([ours[i], theirs[j]]).min(axis=0)
    return sorted(set(range(len(shapes))) - set(i[shared]))


def _new_stretches(
    shapes: list[shapely.Geometry], known: list[shapely.Geometry]
) -> Iterator[tuple[int, shapely.LineString]]:
    """Each with the index of its shape."""
    strips = shapely.STRtree([body(each) for each in known])
    for index, shape in enumerate(shapes):
        beside = joined(list(strips.geometries[strips.query(shape)]))
        for line in line_parts(shape):
            along = line_parts(shapely.line_merge(as_line(line_parts(line & beside))))
            if beside.covers(line) or any(metres_long(each) > MEETING_METRES for each in along):
                yield from (
                    (index, each) for each in line_parts(line - beside) if metres_long(each) > MEETING_METRES
                )
            else:
                yield index, line


def _network(
    stretches: list[tuple[int, shapely.LineString]], tags: list[dict[str, object]], sides: list[int | None]
) -> list[tuple[shapely.Geometry, dict[str, object]]]:
    """Stretches that agree are joined across task borders, and lines that meet share a corner."""
    found = []
    for alike in {repr(row): row for row in tags}.values():
        group = [(line, sides[index]) for index, line in stretches if tags[index] == alike]
        found += [
            (line, alike) for _, line in chains([line for line, _ in group], [side for _, side in group])
        ]
    ends = shapely.STRtree([shapely.get_point(line, end) for line, _ in found for end in (0, -1)])

    def with_junctions(line: shapely.LineString) -> shapely.Geometry:
        near = ends.geometries[sorted(ends.query(line, "dwithin", JUNCTION_DEGREES))]
        return shapely.snap(line, shapely.multipoints(near), JUNCTION_DEGREES)

    return [(with_junctions(line), row) for line, row in found]
