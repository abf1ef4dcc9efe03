"""Reading points, one for each structure, from a vector file or a table."""

from pathlib import Path

import numpy as np
import shapely
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from hub.errors import HubError
from hub.geo.matching import as_array
from hub.geo.vectors import read_features
from hub.wording import number


def read_points(path: Path) -> tuple[np.ndarray, list[str]]:
    """Distinct points in longitude and latitude, with notes on what was left out."""
    shapes = as_array(read_features(path).shapes)
    parts = shapely.get_parts(shapes)
    places = shapely.get_coordinates(parts[shapely.get_type_id(parts) == shapely.GeometryType.POINT])
    if not len(places):
        raise HubError(_("%(file)s holds no points.") % {"file": path.name})
    distinct = np.unique(places, axis=0)
    others = len(parts) - len(places) + int(shapely.is_missing(shapes).sum())
    return shapely.points(distinct), _notes(path.name, others, len(places) - len(distinct))


def _notes(file: str, others: int, repeated: int) -> list[str]:
    not_points = ngettext(
        "%(file)s: %(count)s shape skipped: not a point.",
        "%(file)s: %(count)s shapes skipped: not a point.",
        others,
    )
    twice = ngettext(
        "%(file)s: %(count)s shape skipped: in the file twice.",
        "%(file)s: %(count)s shapes skipped: in the file twice.",
        repeated,
    )
    counted = [(not_points, others), (twice, repeated)]
    return [text % {"file": file, "count": number(count)} for text, count in counted if count]
