"""What every kind of attachment is given, and what it gives back."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field

import numpy as np
import shapely

from hub.attachments.models import Photo
from hub.errors import HubError
from hub.geo.matching import as_array
from hub.projects.models import Project
from hub.tables import Value

DIGITS = 6


@dataclass
class Found:
    """What an attachment holds for a project's footprints."""

    columns: list[str] = field(default_factory=list)
    values: Callable[[int], Mapping[str, Value]] = lambda footprint_id: {}
    photos: list[tuple[Photo, int]] = field(default_factory=list)
    """Each with a footprint's id."""
    matched: int = 0
    notes: list[str] = field(default_factory=list)


def places(project: Project) -> tuple[np.ndarray, np.ndarray]:
    """The ids and shapes of the footprints that are on the map."""
    rows = list(project.footprints.order_by("pk").values_list("pk", "geometry").iterator())
    shapes = as_array([shape for _id, shape in rows])
    mapped = shapely.get_num_coordinates(shapes) > 0
    if rows and not mapped.any():
        raise HubError(
            f"The {project.recipe.things} of {project} are not on a map, so only a key can join them."
        )
    return np.array([key for key, _shape in rows], int)[mapped], shapes[mapped]


def measured(ids: np.ndarray, columns: Mapping[str, np.ndarray]) -> Found:
    """From an array for each column, in which NaN and the empty text are missing."""
    place = {key: at for at, key in enumerate(ids.tolist())}
    given = {
        name: each != "" if each.dtype.kind == "U" else np.isfinite(each) for name, each in columns.items()
    }

    def values(footprint_id: int) -> dict[str, Value]:
        if (at := place.get(footprint_id)) is None:
            return {}
        return {name: rounded(each.item(at)) for name, each in columns.items() if given[name][at]}

    return Found(list(columns), values, matched=int(np.any(list(given.values()), axis=0).sum()))


def rounded(value: Value) -> Value:
    return float(f"{value:.{DIGITS}g}") if isinstance(value, float) else value


def some(names: Iterable[object], most: int = 5) -> str:
    """The first few, for a report."""
    texts = [f"{name!s:.60}" for name in names]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most:,} more" if texts[most:] else "")
