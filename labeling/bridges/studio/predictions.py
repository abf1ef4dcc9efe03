"""What Label Studio is told to start a task from, whether it is sent along or asked for."""

import uuid
from statistics import fmean
from typing import Any

from django.db.models import Max

from labeling.bridges.handouts import pieces_of, top_up
from labeling.bridges.models import Handout, Studio
from labeling.bridges.studio.frames import Frame
from labeling.bridges.studio.regions import regions_of
from labeling.tasks.models import Suggestion

# The ML backend's title, and the version of predictions where there is no backend. Label Studio starts
# annotations from whichever of the two its project names, so one name serves with or without.
NAME = "Trainathon"
# The key in a task's data that names its handout.
HANDOUT = "trainathon"


def version_of(studio: Studio) -> str:
    """It changes when a sent task gets suggestions, which is what makes Label Studio ask again."""
    suggestions = Suggestion.objects.filter(task__handouts__studio=studio, traced=False)
    newest = suggestions.aggregate(newest=Max("pk"))["newest"] if studio.is_backend else None
    return f"{NAME} {newest}" if newest else NAME


def handout_named(studio: Studio, data: dict[str, Any]) -> Handout | None:
    """None for a task that the hub did not send to this twin."""
    try:
        key = uuid.UUID(str(data.get(HANDOUT)))
    except ValueError:
        return None
    return studio.handouts.select_related("task__project", "lease").filter(pk=key).first()


def prediction_of(handout: Handout, version: str) -> dict[str, Any]:
    assert handout.frame
    frame = Frame(**handout.frame)
    # A suggestion that arrived after the picture was framed may not fit in it.
    pieces = [each for each in pieces_of(handout) if frame.holds(each.geometry)]
    scores = [each.confidence for each in pieces if each.confidence is not None]
    return {
        "result": list(regions_of(pieces, frame)),
        "model_version": version,
        **({"score": fmean(scores)} if scores else {}),
    }


def predict(studio: Studio, data: list[dict[str, Any]]) -> list[dict[str, Any]]:
    """One for each task's data. These are stored suggestions, so Label Studio never waits on the model."""
    version, results = version_of(studio), []
    for handout in (handout_named(studio, each) for each in data):
        if handout:
            top_up(handout)
        results.append(
            prediction_of(handout, version) if handout else {"result": [], "model_version": version}
        )
    return results
