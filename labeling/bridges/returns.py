"""From the shapes that another editor gives back to an answer like the hub's own editor's."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import shapely

from hub.geo.lines import body
from hub.geo.matching import covered_share
from labeling.bridges.handouts import Piece
from labeling.tasks.answers import Answer, Drawn
from labeling.tasks.borders import SAME_OBJECT

# OpenStreetMap files round to this, about a centimetre. A shape that moved less was not touched.
ROUNDING_DEGREES = 1e-7


@dataclass(frozen=True)
class Returned:
    geometry: shapely.Geometry
    class_name: str = ""
    """Blank keeps the class that it started with."""
    name: str = ""
    """Of the piece that it says it started as."""
    attributes: Mapping[str, str | None] = field(default_factory=dict)


def is_untouched(shape: shapely.Geometry, piece: Piece) -> bool:
    """Whether only rounding tells them apart, wherever their rings start."""
    start = piece.geometry
    if any(abs(a - b) > ROUNDING_DEGREES for a, b in zip(shape.bounds, start.bounds, strict=True)):
        return False
    # Corners alone would miss an edge that was deleted or joined up anew.
    return shapely.hausdorff_distance(shape, start, densify=0.5) <= ROUNDING_DEGREES


def answer_from(
    shapes: Sequence[Returned],
    pieces: Sequence[Piece],
    gone: Collection[int],
    undecided: Collection[str] = (),
) -> Answer:
    """A footprint that does not come back is gone, and a suggestion is rejected unless it is `undecided`."""
    named = {piece.name: piece for piece in pieces}
    claims: dict[str, list[Returned]] = defaultdict(list)
    drawn = []
    for shape in shapes:
        name = shape.name if shape.name in named else _recognised(shape, pieces)
        if name:
            claims[name].append(shape)
        else:
            drawn.append(_new(shape))
    for name, group in claims.items():
        drawn += _heirs(group, named[name])

    missing = [piece for piece in pieces if piece.name not in claims]
    deleted = [piece for piece in missing if piece.footprint]
    covered = covered_share(
        [body(each.geometry) for each in deleted], [body(each.geometry) for each in shapes]
    )
    bare = [piece.footprint for piece, share in zip(deleted, covered, strict=True) if share <= SAME_OBJECT]
    rejected = [each.key for each in missing if each.kind == "suggestion" and each.name not in undecided]
    # If none came back, they may have arrived after the mapper began, and never been seen.
    were_seen = len(rejected) < sum(piece.kind == "suggestion" for piece in pieces)
    return Answer(drawn, gone=sorted({*gone, *filter(None, bare)}), rejected=rejected if were_seen else [])


def _recognised(shape: Returned, pieces: Sequence[Piece]) -> str:
    """A shape that has lost its name still has its origin and its licence."""
    return next((piece.name for piece in pieces if is_untouched(shape.geometry, piece)), "")


def _new(shape: Returned) -> Drawn:
    attributes = {name: value for name, value in shape.attributes.items() if value is not None}
    return Drawn(shape.geometry, shape.class_name, attributes=attributes)


def _heirs(group: list[Returned], piece: Piece) -> Iterator[Drawn]:
    """Several shapes may bear one name: the parts of a piece, its halves, or copies pasted elsewhere."""
    parts = shapely.get_parts([each.geometry for each in group])
    if 1 < len(group) == shapely.get_num_geometries(piece.geometry) == len(parts):
        whole = type(piece.geometry)(list(parts))
        if whole.is_valid and all(each.class_name == group[0].class_name for each in group):
            group = [replace(group[0], geometry=whole)]
    shares = covered_share([body(each.geometry) for each in group], [body(piece.geometry)])
    for index, (shape, share) in enumerate(zip(group, shares, strict=True)):
        if share <= SAME_OBJECT and index != shares.argmax():
            yield _new(replace(shape, class_name=shape.class_name or piece.class_name))
            continue
        geometry = piece.geometry if is_untouched(shape.geometry, piece) else shape.geometry
        start = {piece.kind: piece.key}
        yield Drawn(geometry, shape.class_name or piece.class_name, attributes=shape.attributes, **start)
