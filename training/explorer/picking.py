"""What is known of the footprint at a place on the map."""

from typing import Any

import numpy as np
import shapely
from django.utils.translation import gettext as _

from hub.geo.geojson import geometry_json
from hub.geo.plane import to_plane
from hub.projects.models import Project
from training.explorer.shades import amount, legend
from training.explorer.survey import Survey
from training.explorer.wording import percent, severe_title

MOST_CANDIDATES = 200


def footprint_at(project: Project, survey: Survey, x: float, y: float, reach: float) -> dict[str, Any] | None:
    """The nearest within reach, in the reader's language. The place and the reach are in the plane."""
    layout = survey.layout
    rows = layout.near(x - reach, y - reach, x + reach, y + reach)
    rows = rows[np.argsort(np.hypot(*(layout.places[rows] - (x, y)).T))[:MOST_CANDIDATES]]
    found = project.footprints.filter(pk__in=layout.ids[rows].tolist()).only(
        "source_id", "geometry", "project"
    )
    away = {each: to_plane(each.geometry).distance(shapely.Point(x, y)) for each in found}
    footprint = min(away, key=away.__getitem__, default=None)
    if footprint is None or away[footprint] > reach:
        return None
    row = int(np.searchsorted(layout.ids, footprint.pk))
    return {"geometry": geometry_json(footprint.geometry), "name": footprint.source_id, **_told(survey, row)}


def _told(survey: Survey, row: int) -> dict[str, Any]:
    if not (survey.by_people[row] or survey.by_model[row]):
        return {
            "grade": _("Not assessed"),
            "source": _("Neither a person nor a model has graded it."),
            "said": [],
        }
    titles, said = [each.title for each in legend(survey)], []
    if survey.recipe.number:
        grade = amount(survey, survey.values[row])
        if survey.is_seen[row]:
            said = [(_("Estimate"), amount(survey, survey.said.values[row]))]
    else:
        grade = titles[survey.grades[row]]
        if survey.is_seen[row]:
            said = list(zip(titles, map(percent, survey.said.chances[row]), strict=True))
        if said and survey.has_severe and sum(survey.recipe.severe) > 1:
            said.append((severe_title(survey), percent(survey.severity[row] / 100)))
    by_model = _("Graded by %(model)s. Nobody has checked it.") % {"model": survey.model}
    return {
        "grade": grade,
        "source": _("Graded by people.") if survey.by_people[row] else by_model,
        "said": said,
    }
