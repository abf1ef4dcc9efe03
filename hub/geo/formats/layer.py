"""What each format's reader gives, and the limits that they share."""

import json
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import shapely
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.wording import number

MOST_MEGABYTES = 1000
MOST_SHAPES = 2_000_000
MOST_VERTICES = 50_000_000
MOST_LAYERS = 1000


@dataclass
class Layer:
    format: str
    shapes: np.ndarray
    """None where a row has none that can be read."""
    properties: list[dict[str, Any]]
    crs: str | None = None
    name: str = ""
    remarks: list[str] = field(default_factory=list)


class Tally:
    """What has been read of one file. Readers add to it as early as they can."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.size = self.shapes = self.vertices = self.layers = 0

    def add(self, size: int = 0, shapes: int = 0, vertices: int = 0, layers: int = 0) -> None:
        self.size += size
        self.shapes += shapes
        self.vertices += vertices
        self.layers += layers
        if (
            self.size > MOST_MEGABYTES * 1e6
            or self.shapes > MOST_SHAPES
            or self.vertices > MOST_VERTICES
            or self.layers > MOST_LAYERS
        ):
            text = _(
                "%(file)s is past the limit of %(size)s MB, %(shapes)s shapes, %(vertices)s corners or "
                "%(layers)s layers. Keep only the part near the project."
            )
            limits = {
                "size": MOST_MEGABYTES,
                "shapes": MOST_SHAPES,
                "vertices": MOST_VERTICES,
                "layers": MOST_LAYERS,
            }
            raise HubError(text % {"file": self.name, **{key: number(most) for key, most in limits.items()}})

    def counted(self, shapes: np.ndarray) -> np.ndarray:
        self.add(vertices=int(shapely.get_num_coordinates(shapes).sum()))
        return shapes


def tidy(pairs: Iterable[tuple[str, Any]]) -> dict[str, Any]:
    """Only texts and finite numbers, which any database and JSON can hold."""
    return {_text(name): kept for name, value in pairs if (kept := _value(value)) is not None}


def rows_of(columns: dict[str, Sequence[Any]], count: int) -> list[dict[str, Any]]:
    rows = zip(*columns.values(), strict=True) if columns else [()] * count
    return [tidy(zip(columns, row, strict=True)) for row in rows]


def _value(value: Any) -> Any:
    if isinstance(value, str):
        return _text(value) or None
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, int):
        return value if abs(value) < 2**63 else str(value)
    return json.dumps(value, default=str) if isinstance(value, dict) else None


def _text(text: str) -> str:
    return (text if text.isascii() else text.encode(errors="replace").decode()).replace("\0", "")


def unreadable(name: str) -> HubError:
    text = _("%(file)s could not be read: it is damaged or cut short. Save or download it again.")
    return HubError(text % {"file": name})


def other_format(name: str) -> HubError:
    text = _(
        "%(file)s is in a format that is not read here. Save it as GeoJSON, KML, KMZ, GeoPackage, "
        "a zipped Shapefile, GeoParquet, or CSV or xlsx with coordinates."
    )
    return HubError(text % {"file": name})
