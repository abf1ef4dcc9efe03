"""Joining imported grades to footprints by geometry."""

import statistics
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import shapely

from hub import licences
from hub.footprints.found import fingerprint
from hub.footprints.models import Footprint
from hub.geo.matching import as_array, matches, on_free_ground
from hub.geo.plane import grown, shifted, to_plane, units_per_metre
from hub.projects.models import Project
from labeling.tasks.incoming import Given, Incoming
from labeling.tasks.models import Split

# Two drawings of one roof, from different imagery, often share no more than this.
LEAST_IOU = 0.3
# A surveyor stands in front of the building.
NEAR_METRES = 5


def join_grades(project: Project, incoming: Incoming) -> None:
    """Leave one grade, or none, for each footprint spoken of. Call it under the project's lock."""
    given, notes = incoming.given, incoming.notes
    if project.recipe.shape != "grade" or all(each.footprint for each in given):
        return
    east, north = project.offset_east, project.offset_north
    window = shapely.box(*shapely.total_bounds([each.geometry for each in given]))
    near = project.footprints.filter(geometry__bboverlaps=grown(window, abs(east) + abs(north) + NEAR_METRES))
    stored = list(near.order_by("pk"))
    pairs = _pairs(given, stored)
    if east or north:
        # A file made from the footprints' own source needs their offset. One drawn on the imagery does not.
        moved = [replace(each, geometry=shifted(each.geometry, east, north)) for each in given]
        if len(better := _pairs(moved, stored)) > len(pairs):
            given, pairs = moved, better
            notes["moved by the footprints' offset"] += len(given)

    spoken: dict[str, list[Given]] = defaultdict(list)
    footprints = {each.source_id: each for each in stored}
    for index, footprint in pairs.items():
        spoken[footprint.source_id].append(given[index])
    for each in _on_free_ground(
        project, [g for i, g in enumerate(given) if i not in pairs], stored, incoming
    ):
        name = fingerprint(each.geometry)
        fields = {
            "geometry": each.geometry,
            "attributes": each.attributes,
            "licence": each.licence,
            "tag": each.tag,
            "identifiers": each.identifiers,
        }
        footprints.setdefault(name, Footprint(project=project, source_id=name, **fields))
        spoken[name].append(each)
    incoming.given = [_graded(footprints[name], answers, incoming) for name, answers in spoken.items()]


def _pairs(given: Sequence[Given], stored: Sequence[Footprint]) -> dict[int, Footprint]:
    """The footprint that each shape stands for, by the shape's index."""
    if not stored:
        return {}
    shapes, grounds = [each.geometry for each in given], [each.geometry for each in stored]
    keys = {index: fingerprint(shape) for index, shape in enumerate(shapes) if shape.area}
    # Rows with one and the same polygon stand for one footprint.
    distinct = list({key: index for index, key in keys.items()}.values())
    found = matches([shapes[index] for index in distinct], grounds, LEAST_IOU)
    by_key = {keys[distinct[i]]: stored[j] for i, j in found}
    pairs = {index: by_key[key] for index, key in keys.items() if key in by_key}

    tree = shapely.STRtree(to_plane(as_array(grounds)))
    for index in (index for index in range(len(shapes)) if index not in keys):
        reach = NEAR_METRES * units_per_metre(shapes[index])
        nearest = tree.query_nearest(to_plane(shapes[index]), max_distance=reach)
        if len(nearest) == 1:
            pairs[index] = stored[nearest[0]]
    return pairs


def _on_free_ground(
    project: Project, rest: Sequence[Given], stored: Sequence[Footprint], incoming: Incoming
) -> list[Given]:
    """Of the shapes with no footprint, the polygons that can become one."""
    if project.recipe.cells:
        incoming.leave_out(rest, "no grid cell matches")
        return []
    polygons = [each for each in rest if each.geometry.area]
    points = [each for each in rest if not each.geometry.area]
    incoming.leave_out(points, f"no single footprint within {NEAR_METRES} m")
    found = on_free_ground([each.geometry for each in polygons], [each.geometry for each in stored])
    free, clashing = list[Given](), list[Given]()
    for each, is_free in zip(polygons, found, strict=True):
        (free if is_free else clashing).append(each)
    incoming.leave_out(clashing, "overlapping footprints but matching none")
    return free


def _graded(footprint: Footprint, answers: list[Given], incoming: Incoming) -> Given:
    graded, notes = [each for each in answers if each.class_name], incoming.notes
    # Points with numbers are samples of their district, such as a survey's clusters.
    if len(graded) > 1 and all(each.value is not None and not each.geometry.area for each in graded):
        notes["averaged with the other points in one footprint"] += len(graded)
        mean = statistics.mean(each.value or 0 for each in graded)
        graded = [replace(min(graded, key=lambda each: each.split != Split.TEST), value=mean)]
    if len({(each.class_name, each.value) for each in graded}) > 1:
        incoming.leave_out(graded, "different grades for one footprint")
        graded = []
    if not graded:
        return replace(answers[0], geometry=footprint.geometry, class_name=None, footprint=footprint)
    notes["skipped: the same grade for one footprint again"] += len(graded) - 1
    first = min(graded, key=lambda each: each.split != Split.TEST)
    return replace(
        first,
        geometry=footprint.geometry,
        footprint=footprint,
        attributes={**footprint.attributes, **first.attributes},
        # The grade has the file's licence, and the outline has the footprint's.
        licence=licences.combined([first.licence, footprint.licence]),
    )
