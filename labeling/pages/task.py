from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render

from hub.api import user_of
from hub.geo.geojson import geometry_json
from hub.imagery.tiles import map_config
from hub.projects.lifecycle import project_for
from labeling.tasks import leases
from labeling.tasks.claims import claimable
from labeling.tasks.models import Lease


def history(request: HttpRequest, slug: str, task_id: int) -> HttpResponse:
    """A task's submissions and reviews, with one submission on the map."""
    project = project_for(request, slug)
    task = get_object_or_404(project.tasks.annotate(is_held=leases.held()), pk=task_id)
    submissions = list(
        task.submissions.select_related("author").prefetch_related("reviews__reviewer").order_by("pk")
    )
    by_id = {str(submission.pk): submission for submission in submissions}
    shown = by_id.get(request.GET.get("submission", "")) or (
        task.accepted if task.state == "accepted" else task.latest
    )
    shapes = [
        ("task", task.geometry),
        *(("label", label.geometry) for label in (shown.labels.all() if shown else ())),
    ]
    features = [
        {"type": "Feature", "geometry": geometry_json(shape), "properties": {"kind": kind}}
        for kind, shape in shapes
    ]
    context = {
        "project": project,
        "task": task,
        "submissions": submissions,
        "shown": shown,
        "may": {
            each.value: claimable(project, user_of(request), each).filter(pk=task_id).exists()
            for each in Lease.Purpose
        },
        "map": {
            "imagery": map_config(project),
            "features": {"type": "FeatureCollection", "features": features},
        },
    }
    return render(request, "labeling/task.html", context)
