"""Shapes as Label Studio's regions, and back."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import shapely
from pydantic import BaseModel, Field, ValidationError

from hub.geo.polygons import polygon_parts, repaired
from labeling.bridges.handouts import Piece
from labeling.bridges.returns import Returned
from labeling.bridges.studio.frames import Frame
from labeling.bridges.studio.interface import BAD_IMAGERY, HOLE, IMAGE, SHAPES, TROUBLE

# A corner may be dragged a little off the picture.
Percent = Annotated[float, Field(ge=-100, le=200)]


class Outline(BaseModel):
    points: list[tuple[Percent, Percent]] = Field(min_length=3)
    polygonlabels: list[str] = []


@dataclass
class Reading:
    shapes: list[Returned] = field(default_factory=list)
    is_bad_imagery: bool = False
    notes: Counter[str] = field(default_factory=Counter)


def regions_of(pieces: Sequence[Piece], frame: Frame) -> Iterator[dict[str, Any]]:
    """A region's id is the piece's name, then its part, then which hole of that part it is, if any."""
    for piece in pieces:
        for number, part in enumerate(polygon_parts(piece.geometry)):
            rings = [(f"{piece.name}_{number}", part.exterior, piece.class_name)]
            rings += [(f"{piece.name}_{number}_{n}", ring, HOLE) for n, ring in enumerate(part.interiors)]
            for name, ring, label in rings:
                yield {
                    "id": name,
                    "type": "polygonlabels",
                    "from_name": SHAPES,
                    "to_name": IMAGE,
                    "original_width": frame.width,
                    "original_height": frame.height,
                    "image_rotation": 0,
                    "value": {"points": frame.percent(ring), "closed": True, "polygonlabels": [label]},
                    **({} if piece.confidence is None else {"score": piece.confidence}),
                }


def read_regions(regions: Sequence[dict[str, Any]], frame: Frame) -> Reading:
    """The annotator has moved on and cannot be asked, so this mends what it can and notes the rest."""
    reading, holes = Reading(), list[Returned]()
    for region in regions:
        value = region.get("value")
        if region.get("from_name") == TROUBLE and isinstance(value, dict):
            reading.is_bad_imagery = value.get("choices") == [BAD_IMAGERY]
            continue
        try:
            outline = Outline.model_validate(value)
        except ValidationError:
            reading.notes["left out: not a polygon"] += 1
            continue
        drawn = frame.polygon(outline.points)
        shape = repaired(drawn)
        if shape.is_empty:
            reading.notes["left out: not a polygon"] += 1
            continue
        if not drawn.is_valid:
            reading.notes["mended: crossing itself"] += 1
        found = Returned(shape, next(iter(outline.polygonlabels), ""), str(region.get("id", "")))
        (holes if found.class_name == HOLE else reading.shapes).append(found)

    outlines = list(reading.shapes)
    for hole in holes:
        index = _around(hole, outlines)
        if index is None:
            reading.notes["left out: a hole in no shape"] += 1
        else:
            shape = reading.shapes[index]
            reading.shapes[index] = replace(shape, geometry=shape.geometry - hole.geometry)
    reading.shapes = [replace(each, name=each.name.partition("_")[0]) for each in reading.shapes]
    return reading


def _around(hole: Returned, outlines: Sequence[Returned]) -> int | None:
    """The shape that the hole was sent with or, failing that, the smallest one around it."""
    inside, parent = hole.geometry.point_on_surface(), hole.name.rpartition("_")[0]
    around = [
        (not (parent and each.name == parent), each.geometry.area, index)
        for index, each in enumerate(outlines)
        if each.geometry.area > hole.geometry.area and shapely.contains(each.geometry, inside)
    ]
    return min(around)[2] if around else None
