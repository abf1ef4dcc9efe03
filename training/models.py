from django.db import models

from hub.projects.models import Project


class Model(models.Model):
    """One trained version, with its metrics and the submissions that it learned from."""

    class Basis(models.TextChoices):
        """What it was scored on."""

        WINDOWS = "windows", "held-out windows of finished ground"
        SPLIT = "split", "the validation split"

    project = models.ForeignKey(Project, models.CASCADE, related_name="trained")
    version = models.PositiveIntegerField()
    parent = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="+", help_text="Its warm start."
    )
    is_champion = models.BooleanField(default=False)
    won = models.BooleanField(default=False, help_text="It became champion when it was trained.")
    deep = models.BooleanField(default=False, help_text="The encoder was tuned too.")
    encoder = models.CharField(max_length=500)
    weights = models.CharField(max_length=300, help_text="A safetensors file in storage.")
    card = models.JSONField(help_text="The learner's own description of the architecture and its inputs.")
    basis = models.CharField(max_length=10, choices=Basis)
    metrics = models.JSONField(
        help_text="Scores under `validation` and, once test ground is finished, `test`."
    )
    cutoff = models.FloatField(help_text="The least confidence that it suggests.")
    label_count = models.PositiveIntegerField(help_text="Accepted labels outside the test split at the time.")
    submission_ids = models.JSONField()
    seconds = models.FloatField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["version"]
        constraints = [
            models.UniqueConstraint(fields=["project", "version"], name="one_model_per_version"),
            models.UniqueConstraint(
                fields=["project"], condition=models.Q(is_champion=True), name="one_champion"
            ),
        ]

    def __str__(self) -> str:
        return f"Model {self.version}"

    @property
    def f1(self) -> float | None:
        """On validation. None if there was nothing to score it on."""
        return self.metrics.get("validation", {}).get("f1")


def champion_of(project: Project) -> Model | None:
    return project.trained.filter(is_champion=True).defer("submission_ids").first()
