"""Adding imagery to a project at work. It is shown only on ground where nobody's labels stand."""

import dataclasses
from typing import Any

import shapely
from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from hub.errors import HubError
from hub.footprints.models import Footprint
from hub.footprints.signals import footprints_added
from hub.geo.plane import area_km2
from hub.geo.polygons import joined, only_polygons
from hub.imagery.importing import Facts, storing
from hub.imagery.models import Imagery, imagery_of, stack_of
from hub.imagery.sources import Source
from hub.jobs.runner import land
from hub.progress import Progress, stage
from hub.projects.lifecycle import require_ground, require_tasks
from hub.projects.models import Project
from hub.wording import counted
from labeling.deliveries.asking import lacking, spoilt_ground
from labeling.deliveries.models import ImageryRequest
from labeling.tasks import grading, grid, states
from labeling.tasks.models import Submission, Task, TestArea
from labeling.tasks.planning import make_tasks
from labeling.tasks.priorities import interleaved
from labeling.tasks.recording import record
from labeling.tasks.splits import BLOCK_SIDES, draw_blocks

# A task is mapped on one imagery, so it is reopened only if the new one has nearly all of it.
ENOUGH = 0.9


def deliver(
    project: Project, source: Source, progress: Progress, request: ImageryRequest | None = None, **facts: Any
) -> list[str]:
    """Add tasks, reopen spoilt ones, and report. The source's area, or the request's, joins the project."""
    require_ground(project)
    area = source.area or (request and request.area)
    is_first = imagery_of(project) is None
    if not is_first:
        require_tasks(project)
    # Of remote imagery, only what is of use is copied.
    wanted = joined([each for each in (area, lacking(project)) if each]) if source.urls else None
    source = dataclasses.replace(source, area=wanted or None)
    role = Imagery.Role.CURRENT if is_first else Imagery.Role.DELIVERY
    with (
        storing(project, source, stage(progress, 0, 0.9), Facts(**facts), role) as stored,
        transaction.atomic(),
    ):
        progress(0.9, "Making tasks")
        project.lock()
        project.refresh_from_db(fields=["area", "area_km2"])
        if is_first:
            stored.save()
            outcome = [f"Made {counted(make_tasks(project, area), 'task')}."]
        else:
            pieces, reopened = _plan(project, stored.imagery, area)
            stored.save()
            outcome = _add(project, pieces, reopened)
        land()
        if request:
            request.deliveries.add(stored.imagery)
    return [*stored.report, *outcome]


def _plan(
    project: Project, imagery: Imagery, area: shapely.Geometry | None
) -> tuple[list[grid.Piece], list[Task]]:
    """The new tasks' ground and the tasks to reopen. The imagery learns where it is to be shown."""
    stack = list(stack_of(project))
    top, first = stack[0], stack[-1]
    _require_same_bands(project, first, imagery)
    brought, tasked = imagery.coverage, only_polygons(project.area & top.coverage)
    # A project that took all of its imagery goes on doing so.
    is_open_ended = (
        area is None and (top.coverage - project.area).area + (project.area - top.coverage).area < 1e-12
    )
    wanted = brought if is_open_ended else joined([project.area, *filter(None, [area])]) & brought
    fresh = only_polygons(only_polygons(wanted) - tasked)
    pieces = grid.cut(fresh, _zoom(project), _test_area(project)) if fresh else []
    grid.require_few(project.tasks.count() + len(pieces))
    mended = [
        (key, tile) for key, tile in spoilt_ground(project) if (tile & brought).area >= ENOUGH * tile.area
    ]
    reopened = list(project.tasks.in_bulk({key for key, _tile in mended}).values())
    if not (pieces or reopened):
        raise HubError(
            _(
                "The new imagery covers no task that is marked as bad imagery, and no untasked ground. "
                "Ground with labels on it keeps its imagery. "
                "To map more ground, note a request for it, and attach the imagery to that."
            )
        )
    imagery.ground = joined([fresh, only_polygons(brought - top.coverage), *(tile for _key, tile in mended)])
    imagery.coverage = joined([top.coverage, imagery.ground])
    project.area = joined([project.area, fresh])
    return pieces, reopened


def _add(project: Project, pieces: list[grid.Piece], reopened: list[Task]) -> list[str]:
    zoom, wave = _zoom(project), project.tasks.aggregate(last=Max("wave"))["last"] + 1
    test_area = _test_area(project)
    tasks = _tasks_for(project, pieces, zoom, wave, bool(test_area))
    Task.objects.bulk_create(tasks, batch_size=1000)
    if pieces and project.recipe.cells:
        cells = grading.cells_of(project, joined([each.shape for each in pieces]), zoom, test_area)
        for cell in cells:
            cell.source_id += f"/{wave}"
        Footprint.objects.bulk_create(cells, batch_size=1000)
        footprints_added.send(Footprint, project=project)
    project.area_km2 = area_km2(project.area)
    project.save(update_fields=["area", "area_km2"])
    for task in reopened:
        record(task, [], kind=Submission.Kind.REIMAGED)
        task.suggestions.filter(labels=None).delete()
        task.leases.filter(ended=False).update(ended=True)
        project.tasks.filter(pk=task.pk).update(suggested_by=None)
    states.refresh(project, reopened)
    grading.find_work(project)
    report = [f"Added {counted(len(tasks), 'task')}, and reopened {len(reopened):,} that had bad imagery."]
    if tasks and not project.recipe.cells and project.footprints.exists():
        report.append("Import the footprints again, for those on the new ground.")
    return report


def _tasks_for(
    project: Project, pieces: list[grid.Piece], zoom: int, wave: int, has_test_area: bool
) -> list[Task]:
    """A piece of a block that has tasks joins it, and so its split. The others are drawn as at first."""
    tiles = project.tasks.filter(is_batch=False)
    known = list(tiles.values_list("x", "y", "in_test_area", "block", "split"))
    side = next(side for side in (*BLOCK_SIDES, 1) if side == 1 or _are_blocks(known, side))
    blocks = {(x // side, y // side, is_chosen): (block, split) for x, y, is_chosen, block, split in known}
    placed = [(each, blocks.get((each.x // side, each.y // side, each.in_test_area))) for each in pieces]
    found = [(piece, *block) for piece, block in placed if block]
    first = tiles.aggregate(last=Max("block", default=-1))["last"] + 1
    if free := [piece for piece, block in placed if not block]:
        for number, drawn in enumerate(draw_blocks(free, f"{project.slug} {wave}", not has_test_area), first):
            found += [(piece, number, drawn.split) for piece in drawn.pieces]
    return [
        Task(
            project=project,
            zoom=zoom,
            x=piece.x,
            y=piece.y,
            wave=wave,
            geometry=piece.shape,
            block=block,
            split=split,
            in_test_area=piece.in_test_area,
            priority=priority,
        )
        for (piece, block, split), priority in zip(
            found, interleaved([each[2] for each in found]), strict=True
        )
    ]


def _are_blocks(known: list[tuple[int, int, bool, int, str]], side: int) -> bool:
    squares = {(x // side, y // side, is_chosen, block) for x, y, is_chosen, block, _split in known}
    return len(squares) == len({square[:3] for square in squares})


def _require_same_bands(project: Project, first: Imagery, later: Imagery) -> None:
    """A model of lines or areas learns from every band, and not only from the colours."""
    if (
        project.recipe.is_cut
        and first.look["levels"]
        and not (later.look["levels"] and len(later.bands) == len(first.bands))
    ):
        text = _("This project's model reads the bands %(bands)s, so new imagery needs the same ones.")
        raise HubError(text % {"bands": ", ".join(first.bands)})


def _zoom(project: Project) -> int:
    return project.tasks.filter(is_batch=False).values_list("zoom", flat=True)[0]


def _test_area(project: Project) -> shapely.Geometry | None:
    return TestArea.objects.filter(project=project).values_list("geometry", flat=True).first()
