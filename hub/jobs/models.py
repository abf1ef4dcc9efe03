from django.db import models
from django.urls import reverse
from django.utils.translation import pgettext_lazy

from hub.projects.models import Project


class Job(models.Model):
    """Long work. Whoever runs it holds a lease, so a job whose runner died can be told from a slow one."""

    class State(models.TextChoices):
        SCHEDULED = "scheduled", pgettext_lazy("job", "Scheduled")
        QUEUED = "queued", pgettext_lazy("job", "Waiting")
        RUNNING = "running", pgettext_lazy("job", "Running")
        DONE = "done", pgettext_lazy("job", "Done")
        FAILED = "failed", pgettext_lazy("job", "Failed")
        CANCELLED = "cancelled", pgettext_lazy("job", "Cancelled")

    ACTIVE = (State.SCHEDULED, State.QUEUED, State.RUNNING)

    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="jobs")
    kind = models.CharField(max_length=30)
    title = models.CharField(max_length=60)
    queue = models.CharField(max_length=20, blank=True, help_text="Blank when a command runs the job itself.")
    arguments = models.JSONField(default=dict)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True, help_text="What it is doing, what it did, or why it failed.")
    log = models.TextField(blank=True)
    attempt = models.PositiveIntegerField(default=0, help_text="How often it has been started.")
    runner = models.CharField(
        max_length=300, blank=True, help_text="The machine and the process that started it."
    )
    deaths = models.PositiveIntegerField(
        default=0, help_text="How often its runner died since it was asked for."
    )
    has_landed = models.BooleanField(
        default=False, help_text="Its results are stored, so it must not run again."
    )
    cancel_requested = models.BooleanField(default=False)
    due_at = models.DateTimeField(
        help_text="When its lease ends or, until it runs, when it is next announced."
    )
    created_at = models.DateTimeField(auto_now_add=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        ordering = ["-pk"]
        indexes = [models.Index(fields=["state", "due_at"]), models.Index(fields=["project", "kind", "-id"])]
        constraints = [
            models.UniqueConstraint(
                fields=["project", "kind"],
                condition=models.Q(state="running"),
                name="one_running_job_of_a_kind",
            )
        ]

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])

    @property
    def is_active(self) -> bool:
        return self.state in self.ACTIVE

    @property
    def can_retry(self) -> bool:
        return self.state in (self.State.FAILED, self.State.CANCELLED)
