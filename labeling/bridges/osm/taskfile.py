"""A task as an .osm file, and the edited file as an answer. Both are in the imagery's frame."""

from dataclasses import dataclass
from pathlib import Path

import shapely
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.geo.lines import cut_to
from hub.geo.polygons import reaches_into
from hub.recipes.recipe import Recipe
from labeling.bridges.handouts import Piece, neighbours_of, pieces_of
from labeling.bridges.models import Handout
from labeling.bridges.osm.reading import Element, read_elements
from labeling.bridges.osm.tagging import BORDER, CLASS, NEIGHBOUR, START, main_key, osm_tags
from labeling.bridges.osm.writing import Tagged, osm_xml
from labeling.bridges.returns import Returned, answer_from, is_untouched
from labeling.tasks.answers import MOST_LABELS, Answer
from labeling.tasks.models import Task


@dataclass(frozen=True)
class Edits:
    answer: Answer
    left_out: int
    """Shapes that lie outside the task, or are not the recipe's things."""
    undecided: int
    """Suggestions that were neither accepted nor deleted."""
    unknown_tags: list[str]


def task_file(handout: Handout) -> bytes:
    task, recipe, pieces = handout.task, handout.task.project.recipe, pieces_of(handout)
    # An edit accepts a suggestion, so moving another shape's corner must not drag one along.
    apart: list[Tagged] = [
        (task.geometry.boundary, {BORDER: task.pk}),
        *((shape, {NEIGHBOUR: "yes"}) for shape in neighbours_of(handout)),
        *(_tagged(each, recipe) for each in pieces if each.kind == "suggestion"),
    ]
    mapped = (_tagged(each, recipe) for each in pieces if each.kind != "suggestion")
    return osm_xml(mapped, apart, task.geometry.bounds)


def _tagged(piece: Piece, recipe: Recipe) -> Tagged:
    tags = {START: piece.name, **osm_tags(recipe, piece.attributes)}
    if len(recipe.classes) > 1 or main_key(recipe) == CLASS:
        tags[CLASS] = piece.class_name
    # The mapper accepts a suggestion by adding this tag.
    if piece.kind == "suggestion":
        del tags[main_key(recipe)]
    return piece.geometry, tags


def read_edits(handout: Handout, path: Path) -> Edits:
    task, recipe, pieces = handout.task, handout.task.project.recipe, pieces_of(handout)
    elements = read_elements(path)
    _require_own(task, elements)
    named = {piece.name: piece for piece in pieces}
    shapes, undecided, left_out = [], [], 0
    unknown: set[str] = set()
    for element in elements:
        if BORDER in element.tags or NEIGHBOUR in element.tags:
            continue
        piece = named.get(element.tags.get(START, ""))
        if _is_undecided(element, piece, recipe):
            undecided.append(element.tags[START])
        elif not _is_a_thing(element, piece, recipe) or not _is_inside(element, task):
            left_out += 1
        else:
            name = piece.name if piece else _downloaded_as(element, task, pieces)
            attributes = _attributes(element, named.get(name), recipe, unknown)
            shapes.append(Returned(_shape(element, recipe), element.tags.get(CLASS, ""), name, attributes))
    if len(shapes) > MOST_LABELS:
        raise HubError(_("A task can have %(most)s shapes at most.") % {"most": MOST_LABELS})
    if not shapes and not any(BORDER in each.tags for each in elements):
        raise HubError(_("Nothing in this file belongs to task %(id)s.") % {"id": task.pk})
    return Edits(
        answer_from(shapes, pieces, handout.gone, undecided), left_out, len(undecided), sorted(unknown)
    )


def at_place(shape: shapely.Geometry, fault: str) -> HubError:
    """A file's shapes have no numbers that a mapper could see, but JOSM can jump to a place."""
    corner = shapely.get_coordinates(shape)[0]
    place = f"{corner[1]:.7f}, {corner[0]:.7f}"
    return HubError(_("Shape %(number)s %(fault)s") % {"number": f"({place})", "fault": fault})


def _require_own(task: Task, elements: list[Element]) -> None:
    borders = {each.tags[BORDER] for each in elements if BORDER in each.tags}
    if borders and str(task.pk) not in borders:
        raise HubError(_("This file is of another task. Choose the file of task %(id)s.") % {"id": task.pk})


def _is_undecided(element: Element, piece: Piece | None, recipe: Recipe) -> bool:
    if piece is None or piece.kind != "suggestion" or main_key(recipe) in element.tags:
        return False
    area = element.area
    return area is not None and is_untouched(area, piece)


def _is_a_thing(element: Element, piece: Piece | None, recipe: Recipe) -> bool:
    """Without the main tag it still is one if it is an edited suggestion, or was drawn and never tagged."""
    if main_key(recipe) in element.tags:
        return element.tags[main_key(recipe)] != "no"
    if piece:
        return piece.kind == "suggestion"
    is_bare = not element.tags.keys() - {CLASS, *(each.name for each in recipe.attributes)}
    return is_bare and not element.osm_id and (recipe.shape == "line" or element.area is not None)


def _is_inside(element: Element, task: Task) -> bool:
    if task.project.recipe.shape == "line":
        return not cut_to(element.line, task.geometry).is_empty
    area = element.area
    return reaches_into(area if area and area.is_valid else element.line, task.geometry)


def _shape(element: Element, recipe: Recipe) -> shapely.Geometry:
    shape = element.line if recipe.shape == "line" else element.area
    if shape is None:
        raise at_place(element.line, _("is not closed. Join its ends, or delete it."))
    if not shape.is_valid or shape.is_empty:
        raise at_place(element.line, _("crosses itself or has no area. Move its corners, or delete it."))
    return shape


def _downloaded_as(element: Element, task: Task, pieces: list[Piece]) -> str:
    """OpenStreetMap's own shapes have its licence and its offset, so they must not pass for drawn ones."""
    if not element.osm_id:
        return ""
    footprint = task.project.footprints.filter(source_id=element.osm_id).values_list("pk", flat=True).first()
    name = next((piece.name for piece in pieces if footprint and piece.footprint == footprint), "")
    if not name:
        raise at_place(
            element.line,
            _("was downloaded from OpenStreetMap. Ask an organiser to import it as a footprint."),
        )
    return name


def _attributes(
    element: Element, piece: Piece | None, recipe: Recipe, unknown: set[str]
) -> dict[str, str | None]:
    """The changes that the recipe offers. Other new tags are added to `unknown`."""
    start = osm_tags(recipe, piece.attributes if piece else {})
    offered = {each.name: each.values for each in recipe.attributes if each.values}
    changes: dict[str, str | None] = {
        key: None for key in offered if key in start and key not in element.tags
    }
    for key, value in element.tags.items():
        if value in offered.get(key, ()):
            changes[key] = value
        elif key not in (START, CLASS) and value != str(start.get(key)):
            unknown.add(f"{key}={value}")
    return changes
