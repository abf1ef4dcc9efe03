"""Adding imagery in the background."""

from typing import Any

from hub.imagery.jobs import Order, carrying_out, ordered
from hub.jobs.kinds import job_kind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.progress import Progress
from hub.projects.lifecycle import require_ground
from hub.projects.models import Project
from labeling.deliveries.asking import find_request, lacking
from labeling.deliveries.delivering import deliver


def queue_delivery(project: Project, request: int | None = None, **given: Any) -> Job:
    """It takes what `ordered` does."""
    require_ground(project)
    asked = find_request(project, request).area if request else None
    with ordered(project, **given, has_area=bool(asked or lacking(project))) as order:
        return enqueue(delivery, project, order=order, request=request)


@job_kind("Add imagery")
def delivery(project: Project, progress: Progress, order: Order, request: int | None) -> str:
    asked = project.imagery_requests.filter(pk=request).first() if request else None
    with carrying_out(order) as (source, facts):
        return " ".join(deliver(project, source, progress, asked, **facts))
