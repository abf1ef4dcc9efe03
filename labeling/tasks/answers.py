"""From what an editor sends to labels, each with where it came from."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import shapely
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from hub import licences
from hub.errors import HubError
from hub.footprints.models import Footprint
from hub.geo.matching import as_array
from hub.geo.plane import grown
from hub.prepared import prepared
from hub.recipes.numbers import checked_number
from hub.recipes.recipe import Recipe
from labeling.tasks.models import Label, Suggestion, Task
from labeling.tasks.shapes import checked
from labeling.tasks.suggestions import trimmed
from labeling.tasks.surroundings import Surroundings

MOST_LABELS = 5000
# About a millimetre: what a trip through the editor's projection may move an untouched corner.
UNTOUCHED_DEGREES = 1e-8

Start = Label | Footprint | Suggestion | None


@dataclass(frozen=True)
class Drawn:
    """One shape as it was sent, with the id of whatever it started as."""

    geometry: shapely.Geometry | None = None
    """A grade needs none: it has its footprint's."""
    class_name: str = ""
    label: int | None = None
    footprint: int | None = None
    suggestion: int | None = None
    attributes: Mapping[str, str | None] = field(default_factory=dict)
    """Changes to those that it started with. None takes one away."""
    value: float | None = None
    """The grade, if the recipe asks for a number."""


@dataclass(frozen=True)
class Answer:
    shapes: Sequence[Drawn]
    gone: Sequence[int] = field(default_factory=list)
    rejected: Sequence[int] = field(default_factory=list)
    seconds: float | None = None
    unsure: Sequence[int] = field(default_factory=list)
    comment: str = ""

    def content(self) -> str:
        """Equal for two answers that say the same, however long each took."""
        forms = shapely.to_wkb(as_array([each.geometry for each in self.shapes]))
        shapes = [
            vars(each) | {"geometry": form and form.hex()}
            for each, form in zip(self.shapes, forms, strict=True)
        ]
        return repr((shapes, sorted(self.gone), sorted(self.unsure), self.comment))


def labels_from(answer: Answer, around: Surroundings) -> list[Label]:
    """Unsaved labels. An origin is never taken on trust: it follows from what the shape started as."""
    task, shapes = around.task, answer.shapes
    earlier = _by_id(_earlier(task, _ids(each.label for each in shapes)))
    suggestions = _by_id(around.suggestions_among(_ids(each.suggestion for each in shapes)))
    footprints = _by_id(_footprints(task.project_id, _ids(each.footprint for each in shapes)))
    is_grade = task.project.recipe.shape == "grade"
    labels: dict[object, Label] = {}
    traced: list[Label] = []
    for index, drawn in enumerate(shapes):
        try:
            start = _known(earlier, drawn.label) or _known(footprints, drawn.footprint)
            if is_grade:
                label = _graded(drawn, start, _known(suggestions, drawn.suggestion), around)
            else:
                label = _traced(drawn, start or _known(suggestions, drawn.suggestion), around)
            label.attributes = _attributes(label.attributes, drawn.attributes, task.project.recipe)
        except HubError as error:
            message = _("Shape %(number)s %(fault)s") % {"number": index + 1, "fault": error}
            raise HubError(message, index=index) from error
        if not is_grade:
            traced.append(label)
        elif _grade(labels.setdefault(label.footprint_id, label)) != _grade(label):
            raise HubError(_("Footprint %(id)s has two grades.") % {"id": label.footprint_id}, index=index)
    forms = shapely.to_wkb(shapely.normalize(as_array([each.geometry for each in traced])))
    for form, label in zip(forms, traced, strict=True):
        labels.setdefault(form, label)
    return list(labels.values())


def _traced(drawn: Drawn, start: Start, around: Surroundings) -> Label:
    label = Label(geometry=checked(drawn.geometry, around.task), class_name=_class_of(drawn, around.task))
    label.origin, label.licence = Label.Origin.DRAWN, licences.LABELS_DEFAULT
    if isinstance(start, Label):
        _carry(label, start)
    elif isinstance(start, Footprint):
        _keep(label, start)
    elif start:
        label.suggestion = start
        label.origin = Label.Origin.SUGGESTED if _is_as_offered(label, start, around) else Label.Origin.EDITED
    _require_near(label, around)
    return label


def _graded(drawn: Drawn, start: Start, shown: Suggestion | None, around: Surroundings) -> Label:
    """The shape is the footprint's, whatever was sent. `shown` is the suggestion that the person saw."""
    start, number = start or (shown and shown.footprint), around.task.project.recipe.number
    if not (isinstance(start, Label) or (isinstance(start, Footprint) and _is_on_task(start, around))):
        raise HubError(_("must name one of this task's footprints."))
    if not drawn.class_name and not number:
        raise HubError(_("has no grade."))
    label = Label(geometry=start.geometry, class_name=_class_of(drawn, around.task))
    if number:
        label.value = checked_number(number, drawn.value)
    elif drawn.value is not None:
        raise HubError(_("has a number, but the recipe asks for a class."))
    if isinstance(start, Label):
        _carry(label, start)
        if _grade(label) == _grade(start):
            return label
    else:
        _keep(label, start)
        if shown and shown.footprint_id != start.pk:
            raise HubError(_("names the suggestion for another footprint."))
        label.suggestion = shown
    label.origin = Label.Origin.DRAWN
    if label.suggestion:
        is_taken = _grade(label) == _grade(label.suggestion)
        label.origin = Label.Origin.SUGGESTED if is_taken else Label.Origin.EDITED
    return label


def _is_on_task(footprint: Footprint, around: Surroundings) -> bool:
    task, project = around.task, around.task.project
    if footprint in around.own_footprints:
        return True
    # A new offset may have moved a footprint out of the task while it was being graded.
    offset = math.hypot(project.offset_east, project.offset_north)
    return bool(task.geometry) and grown(task.geometry, offset).intersects(footprint.geometry)


def _grade(of: Label | Suggestion) -> tuple[str, float | None]:
    return of.class_name, of.value


def _attributes(start: dict[str, Any], changes: Mapping[str, str | None], recipe: Recipe) -> dict[str, Any]:
    """A value that the recipe does not list may stay, but cannot be brought in."""
    result, allowed = dict(start), {each.name: each.values for each in recipe.attributes if each.values}
    for name, value in changes.items():
        if value is not None and name in start and value == str(start[name]):
            continue
        if name not in allowed or (value is not None and value not in allowed[name]):
            raise HubError(
                _("has %(name)s = %(value)s, which the recipe does not offer.")
                % {"name": name, "value": value}
            )
        result[name] = value
    return {name: value for name, value in result.items() if value is not None}


def carried(source: Label) -> Label:
    """A copy of a label for a new submission."""
    label = Label(geometry=source.geometry, class_name=source.class_name, value=source.value)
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
    label.agreement = source.agreement if _same(label, source) else None
    label.source, label.footprint_id, label.suggestion_id = source, source.footprint_id, source.suggestion_id
    label.origin, label.licence, label.attributes = source.origin, source.licence, source.attributes
    if source.origin == Label.Origin.SUGGESTED and not _same(label, source):
        label.origin = Label.Origin.EDITED


def _is_as_offered(label: Label, suggestion: Suggestion, around: Surroundings) -> bool:
    if _same(label, suggestion):
        return True
    return any(_same(label, rest) for rest in trimmed([suggestion], around))


def _same(label: Label, other: Label | Suggestion) -> bool:
    return _grade(label) == _grade(other) and (
        label.geometry is other.geometry
        or label.geometry.equals_exact(other.geometry, 0)
        or shapely.hausdorff_distance(label.geometry, other.geometry) <= UNTOUCHED_DEGREES
    )


@prepared
def _earlier(task: Task, keys: list[int]) -> QuerySet[Label]:
    return Label.objects.filter(submission__task=task, pk__in=keys)


@prepared
def _footprints(project_id: int, keys: list[int]) -> QuerySet[Footprint]:
    return Footprint.objects.filter(project=project_id, pk__in=keys)


def _ids(keys: Iterable[int | None]) -> list[int]:
    return [key for key in keys if key]


def _by_id(rows: list[Any]) -> dict[int, Any]:
    return {row.pk: row for row in rows}


def _known(rows: dict[int, Any], key: int | None) -> Any:
    if key and key not in rows:
        raise HubError(_("says that it started as %(id)s, which is not part of this task.") % {"id": key})
    return rows[key] if key else None


def _class_of(drawn: Drawn, task: Task) -> str:
    recipe = task.project.recipe
    name = recipe.class_named(drawn.class_name)
    if name is None:
        raise HubError(
            _("has the unknown class %(name)s. Use one of: %(names)s.")
            % {"name": drawn.class_name, "names": ", ".join(recipe.class_names)}
        )
    return name


def _require_near(label: Label, around: Surroundings) -> None:
    """A slip or a prank must not paint over the neighbourhood. What was that large already may stay so."""
    if around.reach.covers(label.geometry):
        return
    start = label.source or label.footprint or label.suggestion
    reach = around.task.project.recipe.task_metres
    if not (start and grown(start.geometry.envelope, reach).covers(label.geometry)):
        raise HubError(
            _("reaches more than %(metres)s m beyond this task. Make it smaller, or delete it.")
            % {"metres": f"{reach:g}"}
        )
