"""Preparing ground and tuning with no one asking. Beat calls `schedule` every few seconds."""

from django.db.models import Q
from django.utils.translation import gettext as _

from hub.errors import Conflict
from hub.jobs.models import Job
from hub.jobs.queue import jobs_of
from hub.projects.models import Project
from labeling.tasks.models import Lease, Split
from training.models import champion_of
from training.scheduling import ask, is_free
from training.tracing import jobs
from training.tracing.courtesy import model_is_busy
from training.tracing.models import Wish
from training.tracing.preparing import mappers_at_work, next_tiles
from training.tracing.setups import setup_of, tunings_of

FEWEST_LABELS = 30
# Tuning starts afresh each time, so it waits until the labels have grown by this factor.
GROWTH = 1.5


class TracingUnavailable(Conflict):
    code = "tracing_unavailable"

    def __init__(self, cause: str) -> None:
        super().__init__(_("Tracing is not available just now. %(cause)s") % {"cause": cause})


def schedule() -> None:
    wished, held = Wish.objects.values("project"), Lease.objects.filter(ended=False).values("task__project")
    for project in Project.objects.filter(Q(pk__in=wished) | Q(pk__in=held)).defer("area"):
        if not project.recipe.learns_outlines:
            continue
        if is_free(project, jobs.prepare_tracing) and next_tiles(setup_of(project)):
            ask(project, jobs.prepare_tracing)
        if is_free(project, jobs.tune_tracing) and _wants_tuning(project):
            ask(project, jobs.tune_tracing)


def hurry(project: Project) -> None:
    """Start on the project's wishes now, or say why that failed a moment ago."""
    last = jobs_of(project, jobs.prepare_tracing).first()
    if is_free(project, jobs.prepare_tracing):
        ask(project, jobs.prepare_tracing)
    elif last and last.state in (Job.State.FAILED, Job.State.CANCELLED):
        raise TracingUnavailable(last.message)


def _wants_tuning(project: Project) -> bool:
    # Waiting for the first champion lets the first tuning weigh its candidates.
    if not mappers_at_work(project) or model_is_busy() or champion_of(project) is None:
        return False
    last = tunings_of(project).last()
    count = project.labels.exclude(submission__task__split=Split.TEST).count()
    return count >= max(FEWEST_LABELS, GROWTH * last.label_count if last else 0)
