"""Areas for the pixel learner: a mask to learn, and regions with few corners from the mask found."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np
import shapely
from rasterio import Affine, features
from scipy import ndimage

from hub.geo.matching import as_array
from hub.geo.polygons import polygon_parts
from hub.progress import Progress
from training.learners import maps
from training.learners.field import Extent, Field
from training.learners.ground import Area, Examples, Outline, Pixels, metre_on, polygonal, squares_over
from training.learners.outlining import OUTWARD

HEADLINE = "iou"
CUTOFF = 0.6  # on ground unlike any that it was taught, a head marks too much rather than too little
# Coarser than this, roofs and lanes blur, and with them what tells one district from another.
COARSEST_CELL_METRES = 2
CELLS_ACROSS = 24  # a region of typical width
# All in cells.
TILE = 64
CONTEXT = 8
SMALLEST = 6  # in area, of a region or a hole
SMALLEST_CORNER = 1.2  # the side of a square as large as the triangle that it cuts off
LIKE_AN_OUTLINE = 96  # this much edge teaches about as much as one outline
FINENESS = 2  # edges are found on a grid this much finer


def cell_size(pixels: Pixels, examples: Examples) -> float:
    """The head reads two pixels to a cell, so finer cells would show it nothing more."""
    whole = shapely.union_all(examples.shapes)
    ideal = min(2 * whole.area / whole.length / CELLS_ACROSS, COARSEST_CELL_METRES * metre_on(examples.known))
    return pixels.resolution * 2 ** max(round(np.log2(ideal / pixels.resolution)), 1)


def amount(examples: Examples, cell: float) -> float:
    return shapely.length(examples.shapes).sum() / cell / LIKE_AN_OUTLINE


def draw(area: Area, xs: np.ndarray, ys: np.ndarray, cell: float) -> np.ndarray:
    """The share of each cell that it covers, by four points in it."""
    shapely.prepare(area)
    quarters = [(x * cell, y * cell) for x in (-0.25, 0.25) for y in (-0.25, 0.25)]
    return np.mean([shapely.contains_xy(area, xs + x, ys + y) for x, y in quarters], axis=0)


def find(field: Field, region: Area, cutoff: float, progress: Progress) -> Iterator[Outline]:
    """The regions in `region`, cut at its edge. They are drawn in fixed tiles, so all requests agree."""
    places = squares_over(region, TILE * field.cell)
    pieces: list[Outline] = []
    for done, place in enumerate(places):
        tile = np.array([*place, *np.add(place, 1)]) * TILE
        extent = Extent(*(tile + CONTEXT * OUTWARD).tolist())
        drawn = field.read(extent, partial(progress, done / len(places), "Finding areas"))
        pieces += _in_tile(drawn, cutoff, *tile[:2])
    shapely.prepare(region)
    for index in sorted({each.class_index for each in pieces}):
        alike = [each for each in pieces if each.class_index == index]
        tree = shapely.STRtree([each.shape for each in alike])
        for whole in polygon_parts(shapely.union_all(tree.geometries)):
            members = tree.query(whole, "intersects")
            chances = [alike[member].confidence for member in members]
            confidence = float(np.average(chances, weights=shapely.area(tree.geometries[members])))
            shape = shapely.transform(whole.simplify(0), lambda points: points * field.cell)
            for part in polygon_parts(shape if region.covers(shape) else shapely.make_valid(shape) & region):
                yield Outline(part, index, confidence)


def _in_tile(drawn: np.ndarray, cutoff: float, west: int, south: int) -> Iterator[Outline]:
    """In cells. Background is simplified with the rest, so nothing overlaps and the tile's edge stays."""
    if drawn[maps.MASK].max() <= cutoff:
        return
    fine = ndimage.zoom(drawn, (1, FINENESS, FINENESS), order=1, mode="nearest", grid_mode=True)
    kinds = np.where(fine[maps.MASK] > cutoff, 1 + fine[maps.PLAIN_CLASSES].argmax(axis=0), 0).astype(
        np.uint8
    )
    inner = np.s_[CONTEXT * FINENESS : -CONTEXT * FINENESS]
    kinds, chance = features.sieve(kinds, SMALLEST * FINENESS**2)[inner, inner], fine[maps.MASK, inner, inner]
    frame = Affine(1 / FINENESS, 0, west, 0, 1 / FINENESS, south)
    outlines, values = zip(*features.shapes(np.ascontiguousarray(kinds), transform=frame), strict=True)
    stepped = shapely.segmentize([shapely.geometry.shape(each) for each in outlines], 1 / FINENESS)
    simple = shapely.coverage_simplify(stepped, SMALLEST_CORNER, simplify_boundary=False)
    numbers = features.rasterize(
        zip(outlines, range(len(values)), strict=True), kinds.shape, transform=frame, dtype="int32"
    )
    means = ndimage.mean(chance, numbers, range(len(values)))
    for shape, value, mean in zip(shapely.make_valid(simple), values, means, strict=True):
        if value:
            yield Outline(polygonal(shape), int(value) - 1, float(mean))


def compare(found: Sequence[Outline], examples: Examples) -> tuple[shapely.Geometry, ...]:
    """On known ground: the model's areas, people's, what of the first is false, and of the second missed."""
    sides = as_array([each.shape for each in found]), as_array(examples.shapes)
    ours, theirs = (polygonal(shapely.union_all(shapely.make_valid(side))) for side in sides)
    ours, theirs = polygonal(ours & examples.known), polygonal(theirs & examples.known)
    return ours, theirs, ours - theirs, theirs - ours


def score(found: Sequence[Outline], examples: Examples) -> dict[str, float]:
    """By area, whatever the class."""
    ours, theirs, false, _ = (each.area for each in compare(found, examples))
    common = max(ours - false, 0)
    return {
        "iou": common / (theirs + false or 1),
        "precision": common / (ours or 1),
        "recall": common / (theirs or 1),
        "true": len(examples.shapes) if theirs else 0,
        "hectares": theirs / metre_on(examples.known) ** 2 / 10_000,
    }
