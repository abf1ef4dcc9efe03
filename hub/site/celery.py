"""The Celery app. Messages only wake a worker: the job table is the truth, so losing one loses nothing."""

from celery import Celery
from django.conf import settings
from kombu.transport import TRANSPORT_ALIASES

from hub import cache
from hub.jobs import queue, runner
from hub.jobs.kinds import GENERAL
from hub.uploads import store
from stac_export import schedules
from training import scheduling
from training.tracing import scheduling as tracing

TRANSPORT_ALIASES["embedded"] = "hub.site.broker:Transport"

app = Celery("trainathon", broker=f"embedded+sqlite:///{settings.BROKER_FILE}")


@app.task
def run_job(job_id: int) -> None:
    runner.run_queued(job_id)


@app.task
def tick() -> None:
    queue.recover()
    scheduling.schedule()
    tracing.schedule()
    schedules.ask_for_due_releases()


@app.task
def trim_cache() -> None:
    cache.trim_cache()


@app.task
def expire_uploads() -> None:
    store.expire()


app.conf.update(
    task_default_queue=GENERAL,
    task_ignore_result=True,
    worker_prefetch_multiplier=1,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
    beat_scheduler="celery.beat:Scheduler",
    beat_schedule={
        task.name: {"task": task.name, "schedule": seconds, "options": {"expires": 2 * seconds}}
        for task, seconds in [(tick, 2), (trim_cache, 300), (expire_uploads, 600)]
    },
)
