"""How often a count's interval holds the true count, and how wide it is, over repeated samples."""

import numpy as np
import shapely
from shapely import Polygon

from hub.geo.matching import as_array
from training.counts.structures import holders, places_of, square_metres, structures
from training.learners.counting import Blocks, Tally, estimate_rest, obstacle

SAMPLES = 1000
SAMPLED_SHARE = 0.2


def measure(predicted: list[Polygon], truth: list[Polygon], blocks: list[Polygon]) -> dict:
    """Label a random fifth of the blocks, estimate the others, and repeat.

    `coverage` and `median_half_width` are for the number of structures, and the same keys with `roof_`
    before them for roof area. Widths are shares of the true total. A sample with no interval is a miss.
    """
    grounds = as_array(blocks)
    areas, centres = square_metres(grounds), shapely.get_coordinates(shapely.centroid(grounds))
    size, random = round(SAMPLED_SHARE * len(blocks)), np.random.default_rng(0)
    samples = [random.permutation(len(blocks)) < size for _ in range(SAMPLES)]
    frames = [Blocks(centres, areas, areas * ~sampled, sampled, sampled) for sampled in samples]
    usable = [frame for frame in frames if obstacle(frame) is None]
    (found, found_roof), (true, true_roof) = _by_block(predicted, grounds), _by_block(truth, grounds)
    roof = _intervals(usable, found_roof, true_roof, unit=true_roof.sum() / true.sum())
    return {
        "blocks": len(blocks),
        "sampled_blocks": size,
        "without_interval": SAMPLES - len(usable),
        "true_count": int(true.sum()),
        "model_count": int(found.sum()),
        **_intervals(usable, found, true, unit=1),
        **{f"roof_{name}": figure for name, figure in roof.items()},
    }


def _by_block(shapes: list[Polygon], grounds: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    found = structures(shapes)
    block = holders(places_of(found), grounds)
    inside = block >= 0
    return (
        np.bincount(block[inside], minlength=len(grounds)),
        np.bincount(block[inside], found["roof_m2"][inside], minlength=len(grounds)),
    )


def _intervals(frames: list[Blocks], predicted: np.ndarray, true: np.ndarray, unit: float) -> dict:
    held, half_widths = 0, []
    for frame in frames:
        tally = Tally(predicted, predicted * ~frame.sampled, true * frame.sampled)
        low, _, high = estimate_rest(frame, tally, tally, unit).bounds()
        held += bool(low <= true[~frame.sampled].sum() <= high)
        half_widths.append((high - low) / 2 / true.sum())
    return {
        "coverage": held / SAMPLES,
        "median_half_width": float(np.median(half_widths)) if frames else float("inf"),
    }
