"""The Celery app. Messages only wake a worker: the job table is the truth, so losing one loses nothing."""

from celery import Celery
from celery.signals import worker_ready
from django.conf import settings
from kombu.transport import TRANSPORT_ALIASES

from hub.jobs import queue, runner
from hub.jobs.kinds import GENERAL

TRANSPORT_ALIASES["embedded"] = "hub.site.broker:Transport"
# A request that asks for a job must not wait for a Redis that is down.
IMPATIENT = {"socket_connect_timeout": 1, "socket_timeout": 5, "max_retries": 0}

app = Celery("trainathon", broker=settings.REDIS_URL or f"embedded+sqlite:///{settings.BROKER_FILE}")


@worker_ready.connect
def take_over(**signal: object) -> None:
    """It may be starting because the worker before it died."""
    queue.end_dead_leases()


@app.task
def run_job(job_id: int) -> None:
    runner.run_queued(job_id)


app.conf.update(
    accept_content=["json"],
    broker_connection_max_retries=None,
    broker_connection_retry_on_startup=True,
    broker_transport_options=IMPATIENT if settings.REDIS_URL else {},
    task_default_queue=GENERAL,
    task_ignore_result=True,
    task_publish_retry=False,
    # Together, these keep a busy worker from holding a message that an idle one could take.
    task_acks_late=True,
    worker_prefetch_multiplier=1,
    worker_cancel_long_running_tasks_on_connection_loss=False,
    worker_hijack_root_logger=False,
    worker_enable_remote_control=False,
)
