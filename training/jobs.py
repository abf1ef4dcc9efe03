from hub.jobs.kinds import MODEL, job_kind
from hub.jobs.models import Job
from hub.progress import Progress
from hub.projects.models import Project
from training.champions import train_challenger
from training.suggesting import suggest_ahead


@job_kind("Train a model", MODEL)
def train(project: Project, progress: Progress, deep: bool) -> str:
    return train_challenger(project, progress, deep)


@job_kind("Suggest outlines", MODEL)
def suggest(project: Project, progress: Progress) -> str:
    others_wait = Job.objects.filter(queue=MODEL, state=Job.State.QUEUED).exists
    return f"Tasks given suggestions: {suggest_ahead(project, progress, others_wait):,}."
