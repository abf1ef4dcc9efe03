"""Leaving the processor to the pixel model, whose suggestions everyone is waiting for."""

import time

from hub.jobs.models import Job
from hub.progress import Progress
from training import jobs

LOOK_SECONDS = 0.5


def model_is_busy() -> bool:
    # Deep training and counts are left out: they can run for hours.
    kinds = [jobs.train.name, jobs.suggest.name]
    return Job.objects.filter(kind__in=kinds, state__in=[Job.State.QUEUED, Job.State.RUNNING]).exists()


def pausing(progress: Progress) -> Progress:
    """Progress that holds up the work which reports to it, for as long as the model is busy."""

    def report(share: float, message: str) -> None:
        while model_is_busy():
            progress(share, "Waiting for training and suggestions")
            time.sleep(LOOK_SECONDS)
        progress(share, message)

    return report
