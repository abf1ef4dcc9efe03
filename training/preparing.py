"""Getting weights and embeddings ready before they are needed. Importing this module loads torch."""

from collections.abc import Callable, Iterator
from pathlib import Path

import numpy as np
import shapely
from django.conf import settings
from django.db.models import QuerySet
from huggingface_hub import try_to_load_from_cache
from huggingface_hub.errors import HFValidationError

from hub.geo.plane import to_plane
from hub.imagery.stock import Batch
from hub.progress import Progress, silent
from hub.projects.models import Project
from labeling.tasks.claims import in_serving_order
from labeling.tasks.models import Split, Task
from training.examples import lesson
from training.learners import pixel
from training.learners.embeddings import Embeddings
from training.learners.encoder import load_encoder
from training.learners.errors import WeightsUnavailable
from training.learners.ground import Area, Examples, squares_over
from training.learners.hardware import side_by_side
from training.learners.outlining import CONTEXT, OUTWARD
from training.learners.published import WEIGHTS_FILE, locate
from training.learners.tracing.hiera import ImageEncoder
from training.learners.tracing.tracer import Tracer
from training.learners.windows import CELLS, SIZE, Window
from training.models import champion_of
from training.ordering import CONSIDERED
from training.suggesting import BATCH, LOOK_AHEAD
from training.tracing import tiles
from training.tracing.setups import setup_of
from training.workshop import Workshop, load

WINDOW_BYTES = 460_000
TRACING_BYTES = 1_200_000
# Cells that the learner reads around the ground that it is asked about.
MARGIN = 2 * CONTEXT
SAMPLED_FOOTPRINTS = 1000
CHUNK = 16


def require_encoder(fetch: bool) -> None:
    _require_source(settings.ENCODER, fetch)
    load_encoder(settings.ENCODER)


def require_tracer(fetch: bool) -> None:
    _require_source(settings.TRACER, fetch)
    ImageEncoder(locate(settings.TRACER))
    Tracer.published(locate(settings.TRACER))


def _require_source(source: str, fetch: bool) -> None:
    if Path(source).expanduser().is_dir():
        return
    try:
        is_here = isinstance(try_to_load_from_cache(source, WEIGHTS_FILE), str)
    except HFValidationError as error:
        raise WeightsUnavailable(f"{source} is neither a folder nor a name on huggingface.co.") from error
    if not is_here and not fetch:
        raise WeightsUnavailable(f"{source} is not downloaded. Run trainathon prepare while online.")


class Batching(Embeddings):
    def batch(self, name: str, windows: list[Window]) -> Batch:
        return Batch(
            name,
            windows,
            lambda window: [self.shelf.folder / self.name_of(window)],
            lambda group: list(side_by_side(self.__getitem__, group)),
            WINDOW_BYTES,
        )


def glance_batch(project: Project) -> Batch:
    """What the queue is ordered by."""
    shop, windows = Workshop(project), []
    for task in _next_tasks(project):
        west, south, east, north = to_plane(task.geometry).bounds
        windows.append(Window((west + east) / 2, (south + north) / 2, max(east - west, north - south)))
    return Batching(shop.layer, shop.encoder, shop.shelf).batch("glances at the first tasks", windows)


def learner_batch(project: Project) -> Batch | None:
    """What suggestions and counts read. None while nothing tells how large the objects are."""
    found = _learners_windows(project, in_serving_order(project.tasks.all()))
    return found and found[0].batch("windows for the learner", found[1])


def embed_ahead(project: Project, progress: Progress, should_yield: Callable[[], bool]) -> int:
    """Embed the tasks that suggestions will reach next, for whichever machine makes them."""
    waiting = project.tasks.filter(split=Split.TRAIN, state__in=Task.TO_MAP, suggested_by=None)
    # Suggestions are being made from the front.
    found = _learners_windows(project, in_serving_order(waiting)[BATCH:LOOK_AHEAD])
    if found is None:
        return 0
    embeddings, windows = found
    done = 0
    for start in range(0, len(windows), CHUNK):
        progress(start / len(windows), "Embedding the imagery")
        chunk = windows[start : start + CHUNK]
        lacking = [each for each in chunk if not embeddings.shelf.has(embeddings.name_of(each))]
        done += len(list(side_by_side(embeddings.__getitem__, lacking)))
        if should_yield():
            break
    return done


def _learners_windows(project: Project, tasks: QuerySet[Task]) -> tuple[Batching, list[Window]] | None:
    shop, champion = Workshop(project), champion_of(project)
    if champion:
        model = load(champion)
        resolution, tuned = model.resolution, model.tuned
    elif (
        shapes := lesson(project).training.shapes or _footprints(project)
    ) or project.recipe.shape == "line":
        examples = Examples(shapes, [], to_plane(project.area), project.recipe.shape)
        resolution, tuned = pixel.working_resolution(shop.layer, examples), None
    else:
        return None
    grounds = map(to_plane, tasks.values_list("geometry", flat=True))
    grids = pixel.TUNED_GRIDS if tuned else pixel.GRIDS
    windows = [each for ground in grounds for each in _windows(ground, resolution * SIZE / CELLS, grids)]
    return Batching(shop.layer, tuned or shop.encoder, shop.shelf), list(dict.fromkeys(windows))


def tracing_batch(project: Project) -> Batch:
    """Only the first tasks: tuning on their labels may well change the scale for the rest."""
    setup = setup_of(project)
    grid = setup.grid
    places = [place for task in _next_tasks(project) for place in grid.places_for(to_plane(task.geometry))]
    return Batch(
        "tiles for click to trace",
        list(dict.fromkeys(places)),
        lambda place: [grid.shelf.folder / grid.name(place, kind) for kind in grid.kinds],
        lambda group: tiles.prepare(setup, group, False, silent),
        TRACING_BYTES,
    )


def _next_tasks(project: Project) -> list[Task]:
    """Ordering shuffles these among themselves. Blind tasks are neither ordered nor traced."""
    tasks = project.tasks.filter(split=Split.TRAIN, state__in=Task.TO_MAP)
    return list(in_serving_order(tasks)[:CONSIDERED])


def _footprints(project: Project) -> list[Area]:
    shapes = project.footprints.order_by("pk").values_list("geometry", flat=True)[:SAMPLED_FOOTPRINTS]
    return [to_plane(shape) for shape in shapes if shape and shape.area]


def _windows(ground: Area, cell: float, grids: int) -> Iterator[Window]:
    """Those that a `Field` reads for this ground, to the last digit, since that names their files."""
    in_cells = np.array(ground.bounds) / cell + MARGIN * OUTWARD
    for grid in range(grids):
        shift = CELLS * grid // grids
        for place in squares_over(shapely.box(*(in_cells - shift)), CELLS):
            x, y = ((index * CELLS + shift + CELLS / 2) * cell for index in place)
            yield Window(x, y, CELLS * cell, grid * np.pi / 2)
