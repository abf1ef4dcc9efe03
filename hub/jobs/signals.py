from django.dispatch import Signal

# Sent with `job_id` and `queue` when a job is waiting for a worker.
job_queued = Signal()
# Sent with `job` once it has succeeded, and will never be run again.
job_done = Signal()
