"""What the area picker says under its map. A figure is a name and a value, and a line a style and a text."""

from typing import Any

import shapely
from django.utils.translation import gettext as _

from hub.geo.plane import area_km2
from hub.recipes.recipe import Recipe
from hub.wording import number
from labeling.tasks.preview import Preview

NOTE, WARNING, PROBLEM = "muted small", "notice warn", "notice error"


def summary(
    recipe: Recipe,
    area: shapely.Geometry | None,
    preview: Preview | None,
    remarks: list[str],
    problems: list[Any],
) -> dict[str, Any]:
    figures, lines = [], [(PROBLEM, str(each)) for each in problems]
    if preview:
        rough = max(0.1, float(f"{preview.hours:.2g}"))
        hours = number(rough, 1 if rough < 10 else 0)
        figures = [
            (_("Tasks"), number(preview.tasks)),
            ("km²", _size(preview.km2)),
            (_("Volunteer-hours"), f"≈ {hours}"),
        ]
        lines.append((NOTE, _basis(recipe, preview)))
        if lacking := preview.km2_without_imagery:
            warning = _("Another %(size)s km² of the area has no imagery, and gets no tasks.")
            lines.append((WARNING, warning % {"size": _size(lacking)}))
    elif area and not problems:
        lines.append(("", _("The area is %(size)s km².") % {"size": _size(area_km2(area))}))
    return {"figures": figures, "lines": lines + [(NOTE, each) for each in remarks]}


def _basis(recipe: Recipe, preview: Preview) -> str:
    sentences = [_("That is five minutes for each whole task, before reviews.")]
    if preview.people_for_each > 1:
        sentences.append(_("Each task is done by %(count)s people.") % {"count": preview.people_for_each})
    if recipe.shape == "grade" and not recipe.cells:
        sentences.append(_("Tasks with nothing to grade take no time."))
    return " ".join(sentences)


def _size(km2: float) -> str:
    return number(km2, 3 if km2 < 1 else 1)
