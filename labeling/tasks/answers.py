"""Checking the shapes that an editor sends, and working out where each came from."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import shapely
from django.db.models import QuerySet

from hub import licences
from hub.errors import HubError
from hub.footprints.models import Footprint
from hub.geo.plane import grown, to_plane, units_per_metre
from hub.geo.polygons import repaired
from labeling.tasks.models import Label, Suggestion, Task
from labeling.tasks.suggestions import clear_of
from labeling.tasks.surroundings import Surroundings

MOST_LABELS = 5000
MOST_CORNERS = 5000
SMALLEST_M2 = 0.05
# About a millimetre: what a trip through the editor's projection may move an untouched corner.
UNTOUCHED_DEGREES = 1e-8


@dataclass(frozen=True)
class Drawn:
    """One shape as it was sent, with the id of whatever it started as."""

    geometry: shapely.Geometry
    class_name: str = ""
    label: int | None = None
    footprint: int | None = None
    suggestion: int | None = None


@dataclass(frozen=True)
class Answer:
    shapes: Sequence[Drawn]
    gone: Sequence[int] = field(default_factory=list)
    rejected: Sequence[int] = field(default_factory=list)
    seconds: float | None = None

    def content(self) -> str:
        """Equal for two answers that say the same, however long each took."""
        shapes = [(d.geometry.wkb_hex, d.class_name, d.label, d.footprint, d.suggestion) for d in self.shapes]
        return repr((shapes, sorted(self.gone)))


def labels_from(answer: Answer, around: Surroundings) -> list[Label]:
    """Unsaved labels. An origin is never taken on trust: it follows from what the shape started as."""
    task, shapes = around.task, answer.shapes
    earlier = _by_id(Label.objects.filter(submission__task=task), [each.label for each in shapes])
    suggestions = _by_id(task.suggestions.all(), [each.suggestion for each in shapes])
    footprints = _by_id(task.project.footprints.all(), [each.footprint for each in shapes])
    labels: dict[bytes, Label] = {}
    for index, drawn in enumerate(shapes):
        try:
            label = Label(geometry=_checked(drawn.geometry, task), class_name=_class_of(drawn, task))
            label.origin, label.licence = Label.Origin.DRAWN, licences.LABELS_DEFAULT
            if drawn.label:
                _carry(label, _known(earlier, drawn.label, "label"))
            elif drawn.footprint:
                _keep(label, _known(footprints, drawn.footprint, "footprint"))
            elif drawn.suggestion:
                suggestion = label.suggestion = _known(suggestions, drawn.suggestion, "suggestion")
                untouched = _is_as_offered(label, suggestion, around)
                label.origin = Label.Origin.SUGGESTED if untouched else Label.Origin.EDITED
            _require_near(label, around)
        except HubError as error:
            raise HubError(f"Shape {index + 1} {error}", index=index) from error
        labels.setdefault(shapely.normalize(label.geometry).wkb, label)
    return list(labels.values())


def carried(source: Label) -> Label:
    """A copy of a label for a new submission."""
    label = Label(geometry=source.geometry, class_name=source.class_name)
    _carry(label, source)
    return label


def kept_footprint(footprint: Footprint, class_name: str) -> Label:
    label = Label(geometry=footprint.geometry, class_name=class_name)
    _keep(label, footprint)
    return label


def _keep(label: Label, footprint: Footprint) -> None:
    label.footprint, label.origin = footprint, Label.Origin.IMPORTED
    label.licence, label.attributes = footprint.licence, footprint.attributes


def _carry(label: Label, source: Label) -> None:
    label.source, label.footprint_id, label.suggestion_id = source, source.footprint_id, source.suggestion_id
    label.origin, label.licence, label.attributes = source.origin, source.licence, source.attributes
    if source.origin == Label.Origin.SUGGESTED and not _same(label, source):
        label.origin = Label.Origin.EDITED


def _is_as_offered(label: Label, suggestion: Suggestion, around: Surroundings) -> bool:
    if _same(label, suggestion):
        return True
    return any(_same(label, trimmed) for trimmed in clear_of([suggestion], around.mapped))


def _same(label: Label, other: Label | Suggestion) -> bool:
    moved = shapely.hausdorff_distance(label.geometry, other.geometry)
    return label.class_name == other.class_name and moved <= UNTOUCHED_DEGREES


def _by_id(rows: QuerySet[Any], ids: list[int | None]) -> dict[int, Any]:
    return rows.in_bulk(list(filter(None, ids)))


def _known(rows: dict[int, Any], key: int, kind: str) -> Any:
    if key not in rows:
        raise HubError(f"names {kind} {key}, which is not part of this task.")
    return rows[key]


def _class_of(drawn: Drawn, task: Task) -> str:
    recipe = task.project.recipe
    name = recipe.class_named(drawn.class_name)
    if name is None:
        raise HubError(f"has the unknown class {drawn.class_name}. Use {' or '.join(recipe.class_names)}.")
    return name


def _require_near(label: Label, around: Surroundings) -> None:
    """A slip or a prank must not paint over the neighbourhood. What was that large already may stay so."""
    start = label.source or label.footprint or label.suggestion
    reach = around.task.project.recipe.task_metres
    if not (
        around.reach.covers(label.geometry)
        or (start and grown(start.geometry.envelope, reach).covers(label.geometry))
    ):
        raise HubError(f"reaches more than {reach:g} m beyond this task. Make it smaller, or delete it.")


def _checked(shape: shapely.Geometry, task: Task) -> shapely.Geometry:
    if shapely.get_num_coordinates(shape) > MOST_CORNERS:
        raise HubError(f"has more than {MOST_CORNERS:,} corners.")
    if not shape.is_valid:
        raise HubError("crosses itself or has no area. Move its corners, or delete it.")
    shape = repaired(shape)
    if not shape.intersects(task.geometry):
        raise HubError("lies outside this task. Delete it: whoever maps that task will draw it.")
    if to_plane(shape).area / units_per_metre(shape) ** 2 < SMALLEST_M2:
        raise HubError("is too small to be anything. Delete it.")
    return shape
