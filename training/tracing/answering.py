"""Answering clicks. Nothing here waits for the encoder, or for training."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import shapely
from django.utils.translation import gettext as _

from hub.errors import Conflict, HubError, NotAllowed
from hub.geo.plane import grown, to_lonlat, to_plane
from hub.geo.polygons import polygon_parts, repaired
from hub.projects.lifecycle import require_outliner, require_tasks
from hub.projects.models import Project
from labeling.tasks import leases
from labeling.tasks.models import Lease, Suggestion
from training.learners.tracing.grid import WIDE_VIEW, Place
from training.tracing.loading import tracer_for
from training.tracing.preparing import wish_for
from training.tracing.scheduling import hurry
from training.tracing.setups import Setup, setup_of


class GettingReady(Conflict):
    code = "getting_ready"

    def __init__(self) -> None:
        super().__init__(_("Getting ready to trace here. It takes a few seconds."))


@dataclass(frozen=True)
class Question:
    """Geometry is in longitude and latitude."""

    clicks: Sequence[tuple[shapely.Point, bool]]
    avoid: Sequence[shapely.Geometry] = ()
    class_name: str = ""


def trace_in_task(lease: Lease, question: Question) -> list[Suggestion]:
    """Outlines that a label of this task may name. With no clicks, the task is only made ready."""
    task, project = lease.task, lease.task.project
    require_outliner(project)
    if lease.purpose != Lease.Purpose.MAP:
        raise NotAllowed(_("Tracing is for mapping. Reviews are made without the model."))
    if task.is_blind:
        raise NotAllowed(_("This task measures the model, so it is drawn by hand."))
    if not leases.is_current(lease):
        raise leases.LeaseLost(_("This task is no longer yours, so the model cannot trace in it."))
    setup = setup_of(project)
    if not question.clicks:
        tracer_for(setup.tuning)
        _ask_for(setup, setup.grid.places_for(to_plane(task.geometry)), clicked=False)
        return []
    if not grown(task.geometry, project.recipe.reach_metres).intersects(question.clicks[0][0]):
        raise HubError(_("That is outside this task. Click in the bright area."))
    found = [each for each in _trace(setup, question) if each.geometry.intersects(task.geometry)]
    for suggestion in found:
        suggestion.task = task
    return Suggestion.objects.bulk_create(found)


def trace_anywhere(project: Project, question: Question) -> list[Suggestion]:
    """Unsaved outlines, for an organiser who wants to see how well tracing does."""
    require_tasks(project)
    if not question.clicks:
        raise HubError(_("Give at least one click."))
    setup = setup_of(project)
    if not len(setup.layer.coverage.query(to_plane(question.clicks[0][0]), predicate="intersects")):
        raise HubError(_("The project has no imagery there."))
    return _trace(setup, question)


def _trace(setup: Setup, question: Question) -> list[Suggestion]:
    grid, recipe = setup.grid, setup.project.recipe
    class_name = recipe.class_named(question.class_name)
    if class_name is None:
        raise HubError(
            _("There is no class %(name)s. Use %(known)s.")
            % {"name": question.class_name, "known": _(" or ").join(recipe.class_names)}
        )
    points = shapely.get_coordinates(to_plane([point for point, _ in question.clicks]))
    inside = np.array([on for _, on in question.clicks])
    if not inside[0]:
        raise HubError(_("The first click must be on the object."))
    view = grid.view_of(points)
    if view.tokens > WIDE_VIEW:
        raise HubError(_("That is too far from the first click to be part of the same object."))

    tracer = tracer_for(setup.tuning)
    if _ask_for(setup, view.places, clicked=True) or tracer is None:
        raise GettingReady
    # Loaded by now, with the tracer.
    from training.learners.tracing.candidates import read_candidates
    from training.learners.tracing.tracer import Clicks

    near = [to_plane(part) for shape in question.avoid for part in polygon_parts(repaired(shape))]
    try:
        place = grid.place_of(points[0])
        model_id, candidates = read_candidates(grid, place) if setup.asks_champion else (None, [])
        found = tracer.trace(grid, Clicks(points, inside), candidates, near)
    except FileNotFoundError as error:  # The cache was trimmed just now. Asking again will notice.
        raise GettingReady from error
    return [
        Suggestion(
            traced=True,
            model_id=model_id,
            geometry=to_lonlat(shape),
            class_name=class_name,
            confidence=round(confidence, 3),
        )
        for shape, confidence in found
    ]


def _ask_for(setup: Setup, places: list[Place], clicked: bool) -> bool:
    """Have any of these tiles that are not ready made so, and say whether there were any."""
    if unready := setup.unready(places):
        wish_for(setup.project, unready, clicked)
        hurry(setup.project)
    return bool(unready)
