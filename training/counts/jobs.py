from django.utils.translation import gettext as _

from hub.errors import Conflict
from hub.jobs.kinds import LEARNING, PREDICTION, job_kind
from hub.jobs.models import Job
from hub.jobs.queue import are_waiting, enqueue, jobs_of
from hub.jobs.runner import run_now
from hub.progress import Progress
from hub.projects.models import Project
from training.counts.models import Sweep
from training.counts.sweeping import advance
from training.models import champion_of


@job_kind("Count with the model", PREDICTION)
def count(project: Project, progress: Progress, sweep_id: int, yields: bool = True, after: int = 0) -> str:
    """`after` is how many chunks were done before. It tells a job from the one that it continues."""
    sweep = Sweep.objects.filter(pk=sweep_id).first()
    if sweep is None:
        return "Another model has counted since."
    if not sweep.finished_at and not sweep.model.weights:
        raise Conflict(f"{sweep.model} was replaced before it had finished. Count again.")
    if sweep.finished_at or advance(sweep, progress, lambda: yields and are_waiting(LEARNING, besides=count)):
        return f"{sweep.model} has counted the whole area."
    enqueue(count, project, sweep_id=sweep_id, after=sweep.chunks.count())
    return "Made way for training or suggestions. The count goes on after them."


def queue_count(project: Project) -> Job:
    """Have the champion count the whole area, unless a count is already under way."""
    sweep = _champions_sweep(project)
    if sweep is None:
        raise Conflict(_("%(project)s has no model to count with yet.") % {"project": project})
    under_way = jobs_of(project, count).filter(state__in=Job.ACTIVE, cancel_requested=False).first()
    return under_way or enqueue(count, project, sweep_id=sweep.pk)


def count_now(project: Project, progress: Progress) -> None:
    """Have the champion count in this process, if there is one and it has not yet."""
    sweep = _champions_sweep(project)
    if sweep and not sweep.finished_at:
        run_now(count, project, progress, sweep_id=sweep.pk, yields=False)


def _champions_sweep(project: Project) -> Sweep | None:
    champion = champion_of(project)
    return Sweep.objects.get_or_create(model=champion)[0] if champion else None
