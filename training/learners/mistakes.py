"""A closer look at outlines against what people drew: looser scores, sizes, and what went wrong."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely

from hub.geo.lines import line_parts
from hub.geo.matching import as_array, overlaps
from hub.geo.polygons import polygon_parts
from training.learners.ground import Area, Examples, Outline
from training.learners.scoring import LEAST_IOU, judge

LOOSE_IOU = 0.25
# One shape holds another when it covers this much of it.
HOLDS = 0.5


@dataclass(frozen=True)
class Mistake:
    kind: str  # missed, false, merged, split or loose
    shape: Area
    weight: float


def average_precision(outlines: Sequence[Outline], examples: Examples, least_iou: float) -> float:
    """The area under the precision-recall curve. `outlines` must include those below the cut-off."""
    ranked = sorted(outlines, key=lambda outline: -outline.confidence)
    verdicts = judge([outline.shape for outline in ranked], examples, least_iou)
    right = verdicts.right[verdicts.judged]
    precision = np.cumsum(right) / np.arange(1, len(right) + 1)
    best_from_here = np.maximum.accumulate(precision[::-1])[::-1]
    return float(best_from_here[right].sum() / max(verdicts.true, 1))


def stray_parts(false: shapely.Geometry, missed: shapely.Geometry) -> list[Mistake]:
    """For lines and areas: each piece that only one side drew, the largest first."""
    found = [
        Mistake(kind, part, part.area or part.length)
        for kind, shape in [("false", false), ("missed", missed)]
        for part in polygon_parts(shape) or line_parts(shapely.line_merge(shape))
    ]
    return sorted(found, key=lambda mistake: -mistake.weight)


def by_size(outlines: Sequence[Outline], examples: Examples, edges: Sequence[float]) -> list[dict[str, int]]:
    """For each band of area that the edges make: how many there were, were found, and were false."""
    shapes = [outline.shape for outline in outlines]
    verdicts = judge(shapes, examples)
    true, ours = (np.digitize(shapely.area(as_array(each)), edges) for each in (examples.shapes, shapes))
    return [
        {
            "true": int((verdicts.wanted & (true == band)).sum()),
            "found": int((verdicts.wanted & verdicts.found & (true == band)).sum()),
            "false": int((verdicts.judged & ~verdicts.right & (ours == band)).sum()),
        }
        for band in range(len(edges) + 1)
    ]


def mistakes(outlines: Sequence[Outline], examples: Examples) -> list[Mistake]:
    """What went wrong at IoU 0.5, each fault once, and the costliest first."""
    ours, theirs = as_array([outline.shape for outline in outlines]), as_array(examples.shapes)
    verdicts = judge(list(ours), examples, LEAST_IOU)
    i, j, common = overlaps(ours, theirs)
    holds, inside = common > HOLDS * shapely.area(theirs[j]), common > HOLDS * shapely.area(ours[i])
    near = common > LOOSE_IOU * np.minimum(shapely.area(ours[i]), shapely.area(theirs[j]))
    wrong, lost = verdicts.judged & ~verdicts.right, verdicts.wanted & ~verdicts.found
    typical = np.median(shapely.area(theirs)) if len(theirs) else 1.0
    found = []

    def add(kind: str, shape: Area, weight: float) -> None:
        found.append(Mistake(kind, shape, float(weight * np.sqrt(min(shape.area / typical, 4)))))

    for index in range(len(ours)):
        held = j[holds & (i == index)]
        if len(held) > 1 and lost[held].any():
            add("merged", ours[index], lost[held].sum())
            lost[held] = False
        elif wrong[index] and not (near & (i == index)).any():
            add("false", ours[index], 2 * outlines[index].confidence)
    for index in np.flatnonzero(lost).tolist():
        pieces, touched = (inside & (j == index)).sum(), (near & (j == index)).any()
        add("split" if pieces > 1 else "loose" if touched else "missed", theirs[index], max(pieces, 1))
    return sorted(found, key=lambda mistake: -mistake.weight)
