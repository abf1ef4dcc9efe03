"""The practice task for each shape of recipe: its steps and its known answer."""

from typing import Any

import shapely
from django.utils.translation import gettext as _

from hub.geo.geojson import geometry_json
from hub.recipes.recipe import Number, Recipe, parse_recipe, recipe_source
from labeling.practice import hamlet


def practice_recipe(recipe: Recipe) -> str | None:
    """The practice task that fits: it has the same tools, or asks the very same question."""
    if recipe.number:
        return "number"
    if recipe.shape != "grade":
        return {"outline": "buildings", "line": "roads", "area": "flood"}[recipe.shape]
    asked = {_question(parse_recipe(recipe_source(name))): name for name in ("damage", "presence")}
    return asked.get(_question(recipe))


def recipe_of(name: str) -> Recipe:
    if name != "number":
        return parse_recipe(recipe_source(name))
    cells = recipe_of("presence")
    changes = {
        "number": Number(unit="", least=0, most=20),
        "classes": (cells.classes[1].model_copy(update={"title": _("Buildings")}),),
        "instructions": _("How many roofs are in the marked square? Type the number, then press Save."),
    }
    return cells.model_copy(update=changes)


def _question(recipe: Recipe) -> tuple[str, ...]:
    return recipe.instructions, *recipe.class_names


def lesson(name: str) -> dict[str, Any]:
    """A step ends when a label matches its `target`, or when the suggestion there is rejected."""
    grading = {"damage": _damage, "presence": _presence, "number": _number}
    given = {"buildings": _outlines, "roads": _lines, "flood": _areas, **grading}[name]()
    return {"task": _json(hamlet.TASK), "steps": [], "footprints": [], "suggestions": [], **given}


def _outlines() -> dict[str, Any]:
    corners = shapely.get_coordinates(hamlet.HOUSE)
    across = (corners[1] + corners[2]) / 2
    steps = [
        _step(
            _("Press Rectangle, then click the three numbered spots in turn."),
            hamlet.HOUSE,
            "rectangle",
            [corners[3], corners[0], across],
        ),
        _step(
            _("This roof is no rectangle. Press Outline, click each corner, then click the first one again."),
            hamlet.WINGED,
            "polygon",
            hamlet.WINGED.exterior.coords[:-1],
        ),
        _step(
            _("This dashed blue roof was mapped before. It fits, so press Keep."),
            hamlet.MAPPED,
            "keep",
        ),
        _step(
            _("The model drew the dotted pink shapes. This one is a roof: press Accept."),
            hamlet.SUGGESTED,
            "accept",
        ),
        {
            **_step(_("Here the model took a tree for a roof. Press Reject."), hamlet.TREE, "reject"),
            "rejects": True,
        },
    ]
    return {
        "steps": steps,
        "last": _("Now on your own: trace every roof that is still missing, then press Submit."),
        "answer": [_json(each) for each in hamlet.ROOFS],
        "footprints": [_json(hamlet.MAPPED)],
        "suggestions": [_json(hamlet.SUGGESTED), _json(hamlet.TREE)],
    }


def _lines() -> dict[str, Any]:
    street, lane = (each & hamlet.TASK for each in (hamlet.STREET, hamlet.LANE))
    text = _("Press Line, click the numbered spots in turn, then click the last one again.")
    return {
        "steps": [_step(text, street, "line", street.coords)],
        "last": _("Now on your own: trace the side road, starting on your first line. Then press Submit."),
        "answer": [_json(street), _json(lane)],
    }


def _areas() -> dict[str, Any]:
    river = hamlet.RIVER & hamlet.TASK
    text = _("Press Outline, click the numbered spots in turn, then click the first one again.")
    return {
        "steps": [_step(text, hamlet.LAKE, "polygon", hamlet.LAKE.exterior.coords[:-1])],
        "last": _("Now on your own: trace the other water, as far as the task's border. Then press Submit."),
        "answer": [_json(hamlet.LAKE), _json(river)],
    }


def _damage() -> dict[str, Any]:
    roofs = [hamlet.HOUSE, *(roof for roof, _share in hamlet.STORM)]
    return {
        "last": _("Compare the marked building before and after, then choose its grade."),
        **_to_grade(roofs, ["no-damage", "destroyed", "minor-damage", "major-damage"]),
    }


def _presence() -> dict[str, Any]:
    cells = [shapely.box(x, y, x + 14, y + 14) for x, y in [(14, 42), (29.5, 50), (12, 17), (53, 26)]]
    return {
        "last": _(
            "Is there a building in the square? Press Yes or No, or swipe right for yes and left for no."
        ),
        **_to_grade(cells, ["yes", "no", "yes", "yes"]),
    }


def _number() -> dict[str, Any]:
    cells = [shapely.box(11, 40, 31, 60), shapely.box(10, 15, 36, 35), shapely.box(30, 52, 41, 63)]
    return {"last": recipe_of("number").instructions, **_to_grade(cells, ["1", "2", "0"])}


def _to_grade(shapes: list[shapely.Polygon], grades: list[str]) -> dict[str, Any]:
    return {
        "answer": [_json(each) for each in shapes],
        "footprints": [_json(each) for each in shapes],
        "grades": grades,
    }


def _step(text: str, target: shapely.Geometry, button: str, spots: Any = ()) -> dict[str, Any]:
    places = [_json(shapely.Point(spot))["coordinates"] for spot in spots]
    return {"text": text, "target": _json(target), "button": button, "spots": places}


def _json(shape: shapely.Geometry) -> dict[str, Any]:
    return geometry_json(hamlet.placed(shape))
