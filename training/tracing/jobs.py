from hub.jobs.kinds import TRACING, job_kind
from hub.progress import Progress
from hub.projects.models import Project
from training.tracing.courtesy import pausing
from training.tracing.preparing import prepare_ahead


@job_kind("Get ready for click to trace", TRACING)
def prepare_tracing(project: Project, progress: Progress) -> str:
    return f"Tiles made ready for clicks: {prepare_ahead(project, progress):,}."


@job_kind("Tune click to trace", TRACING)
def tune_tracing(project: Project, progress: Progress, yields: bool = True) -> str:
    from training.tracing.tuning import tune

    return tune(project, pausing(progress) if yields else progress)
