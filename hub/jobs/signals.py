from django.dispatch import Signal

# Sent with `job_id` and `queue` when a job is waiting for a worker.
job_queued = Signal()
