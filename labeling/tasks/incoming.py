"""Labels on their way in: what a file's rows say, in a recipe's terms."""

import contextlib
import statistics
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import shapely

from hub import licences
from hub.errors import HubError
from hub.footprints.identifiers import identifiers_in
from hub.footprints.models import Footprint
from hub.geo.geojson import Feature
from hub.geo.plane import to_plane, units_per_metre
from hub.geo.polygons import reaches_into
from hub.geo.vectors import Shapes, lines_among, polygons_among, read_features, require_overlap
from hub.recipes.recipe import Recipe
from hub.recipes.spellings import Spellings
from labeling.tasks.grade_columns import grade_column
from labeling.tasks.models import Label

LICENCE_COLUMN = "license"
# In width. If the typical shape of a file is larger, it holds areas and not objects.
MOST_OF_A_TASK = 0.8
WANTED = {"outline": "polygons", "line": "lines", "area": "polygons", "grade": "polygons or points"}
NOT_A_GRADE = "skipped: not a polygon or a point"

Row = tuple[shapely.Geometry | None, dict[str, Any]]


@dataclass(frozen=True)
class Given:
    geometry: shapely.Geometry
    class_name: str | None
    """None if the recipe does not know it."""
    attributes: dict[str, object]
    licence: str
    split: str = ""
    """If a task of this split lies under a polygon, that task gets it."""
    footprint: Footprint | None = None
    """A grade's, once they are joined. It may be unsaved."""
    tag: str = ""
    """Its grade as the file spells it, which a new footprint keeps."""
    value: float | None = None
    """If the recipe asks for a number."""
    row: Row = (None, {})
    """As the file has it."""
    identifiers: dict[str, str] = field(default_factory=dict)

    def label(self, geometry: shapely.Geometry | None = None) -> Label:
        return Label(
            geometry=self.geometry if geometry is None else geometry,
            class_name=self.class_name or "",
            value=self.value,
            attributes=self.attributes,
            origin=Label.Origin.IMPORTED,
            licence=self.licence,
            footprint=self.footprint,
        )


@dataclass
class Incoming:
    name: str
    given: list[Given]
    complete: shapely.Geometry
    """The area in which no label is missing."""
    unclear: list[shapely.Geometry] = field(default_factory=list)
    """Ground in it that must not pass for background."""
    notes: Counter[str] = field(default_factory=Counter)
    only: set[int] | None = None
    """If given, it speaks for these footprints alone, and earlier grades of others stand."""
    remarks: list[str] = field(default_factory=list)
    unmatched: list[Feature] = field(default_factory=list)

    def leave_out(self, shapes: Sequence[Given], why: str) -> None:
        """Those with no class have been put among the unmatched for that."""
        self.notes[f"left out: {why}"] += len(shapes)
        for each in shapes:
            if each.class_name:
                self.note_unmatched(each.row, why)

    def note_unmatched(self, row: Row, why: str) -> None:
        shape, properties = row
        self.unmatched.append((None, shape, {**properties, "unmatched": why}))


def read_shapes(path: Path, recipe: Recipe, area: shapely.Geometry) -> Shapes:
    found = shapes_for(recipe, read_features(path))
    if found.shapes:
        require_overlap(found.shapes, area, path.name, "the project's area")
    # A grade may be of a whole province. An area's file has no grades, and is refused for that.
    if found.shapes and recipe.shape == "outline":
        _require_object_sized(found, recipe)
    return found


def shapes_for(recipe: Recipe, given: Shapes) -> Shapes:
    """The rows that have the kind of geometry which the recipe takes."""
    if recipe.shape == "line":
        found = lines_among(given)
    else:
        found = polygons_among(given, True, NOT_A_GRADE) if recipe.shape == "grade" else polygons_among(given)
    if given.shapes and not found.shapes:
        raise HubError(
            f"{given.name} holds no {WANTED[recipe.shape]}, so it cannot be labels of {recipe.things}."
        )
    return found


def interpret(
    found: Shapes,
    recipe: Recipe,
    complete: shapely.Geometry,
    licence: str = "",
    keep_splits: bool = False,
    spellings: Spellings | None = None,
    column: str = "",
) -> Incoming:
    """A stated licence overrides the rows' own."""
    grades, remarks = grade_column(found.name, found.properties, spellings or Spellings(recipe), column)
    incoming = Incoming(found.name, [], complete, notes=Counter(found.notes), remarks=remarks)
    fallback, unknown, seen = licences.licence_of_file(found.properties, licence), [], set()
    for shape, properties, text in zip(found.shapes, found.properties, grades.texts, strict=True):
        row, said = {name.strip().casefold(): value for name, value in properties.items()}, grades.read(text)
        # Two grades for one shape are no repeat: they disagree.
        key = shapely.normalize(shape).wkb, recipe.shape == "grade" and said
        if not reaches_into(shape, complete):
            incoming.notes["left out: outside the complete area"] += 1
            continue
        if key in seen and said.class_name:
            incoming.notes["skipped: in the file twice"] += 1
            continue
        if said.class_name:
            seen.add(key)
        else:
            incoming.notes[f"skipped: {said.fault}"] += 1
            incoming.note_unmatched((shape, properties), said.fault)
            unknown.append(text)
        own = fallback if licence else _licence_in(row, fallback)
        split = str(row.get("split") or "") if keep_splits else ""
        incoming.given.append(
            Given(
                shape,
                said.class_name,
                recipe.attributes_in(properties),
                own,
                split,
                tag=recipe.tag_in(properties),
                value=said.value,
                row=(shape, properties),
                identifiers=identifiers_in(properties),
            )
        )
    if unknown and not seen:
        raise HubError(_none_known(found.name, max(unknown, key=bool), recipe))
    return incoming


def _none_known(name: str, example: str, recipe: Recipe) -> str:
    if recipe.number:
        return f"No label in {name} has a number within the recipe's limits: it has {example!r:.60}."
    return (
        f"No label in {name} has a class that the recipe knows: "
        f"it has {example!r:.60}, and the recipe {' and '.join(recipe.class_names)}."
    )


def _licence_in(row: dict[str, Any], fallback: str) -> str:
    """Terms that cannot be read are not taken for open ones."""
    text = str(row.get(LICENCE_COLUMN) or "")
    with contextlib.suppress(HubError):
        return licences.expression(text) or fallback
    return licences.PROPRIETARY


def _require_object_sized(found: Shapes, recipe: Recipe) -> None:
    metres = statistics.median(shapely.area(to_plane(found.shapes))) ** 0.5 / units_per_metre(found.shapes[0])
    if metres > recipe.task_metres * MOST_OF_A_TASK:
        raise HubError(
            f"The shapes in {found.name} are about {metres:,.0f} m across, too large to be {recipe.things}. "
            "Is it the file of the complete area?"
        )
