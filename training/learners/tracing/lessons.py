"""Fitting a tracer to a project's labels, and measuring one by simulated clicks."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np
import shapely

from hub.progress import Progress
from training.learners.ground import Area, Examples, Outline, mostly_inside
from training.learners.squaring import iou
from training.learners.tracing.blending import fit_blend, opinions
from training.learners.tracing.features import read_tile, stitch
from training.learners.tracing.grid import Grid, Place
from training.learners.tracing.tracer import Clicks, Tracer
from training.learners.tracing.tuning import BATCH, point_in, tune

EPOCHS = 3
FEWEST_STEPS, MOST_STEPS = 60, 400
CLICKS = 200  # that a score or a blend rests on

CandidatesAt = Callable[[np.ndarray], Sequence[Outline]]
Trial = tuple[Area, np.ndarray]  # an object, and a click on it


def choose(examples: Examples, grid: Grid, most_tiles: int) -> tuple[list[Area], list[Place]]:
    """The shapes to use and the tiles under them: all of them, or scattered patches within the limit."""
    by_tile: dict[Place, list[Area]] = {}
    for shape, counts in zip(examples.shapes, mostly_inside(examples.shapes, examples.known), strict=True):
        if counts:
            by_tile.setdefault(grid.place_of(shapely.get_coordinates(shape)[0]), []).append(shape)
    groups = list(by_tile.values())
    shapes: list[Area] = []
    places: set[Place] = set()
    for index in np.random.default_rng(0).permutation(len(groups)):
        wider = places | set(grid.places_for(shapely.union_all(groups[index])))
        if len(wider) <= most_tiles:
            places = wider
            shapes += groups[index]
    return shapes, sorted(places)


def trials_on(shapes: Sequence[Area]) -> list[Trial]:
    """Seeded clicks, up to three on each shape."""
    random = np.random.default_rng(0)
    order = np.tile(random.permutation(len(shapes)), 3)[:CLICKS]
    return [(shapes[index], point_in(shapes[index], random)) for index in order]


def tuned(published: Tracer, grid: Grid, shapes: Sequence[Area], progress: Progress) -> Tracer:
    steps = int(np.clip(EPOCHS * len(shapes) / BATCH, FEWEST_STEPS, MOST_STEPS))
    return Tracer(tune(published.weights, grid, cache(partial(read_tile, grid)), shapes, steps, progress))


def blended(tracer: Tracer, grid: Grid, trials: Sequence[Trial], candidates_at: CandidatesAt) -> Tracer:
    """The trials must be on ground that neither the decoder nor the champion has learned from."""
    seen, truths = [], []
    for shape, point in trials:
        view = grid.view(point)
        masks, _ = tracer.masks(view, stitch(view, partial(read_tile, grid)), Clicks.single(point))
        seen.append(opinions(view, point, masks, candidates_at(point)))
        truths.append(view.mask(shape))
    return Tracer(tracer.weights, fit_blend(seen, truths))


def mean_iou(
    tracer: Tracer, grid: Grid, trials: Sequence[Trial], candidates_at: CandidatesAt, progress: Progress
) -> float:
    """Of the first outline offered. A click that gets none scores 0."""
    total = 0.0
    for done, (shape, point) in enumerate(trials):
        progress(done / len(trials), "Scoring on validation ground")
        for first in tracer.trace(grid, Clicks.single(point), candidates_at(point), most=1):
            total += iou(first.shape, shape)
    return total / len(trials)
