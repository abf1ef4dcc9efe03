from hub.jobs.kinds import PREDICTION, job_kind
from hub.jobs.models import Job
from hub.jobs.queue import enqueue
from hub.progress import Progress
from hub.projects.models import Project
from training.detection.detecting import detect_footprints, find_detector


def ask_to_detect(project: Project, source: str) -> Job:
    find_detector(project, source)
    return enqueue(detect, project, source=source)


@job_kind("Find footprints with a model", PREDICTION)
def detect(project: Project, progress: Progress, source: str) -> str:
    return " ".join(detect_footprints(project, source, progress))
