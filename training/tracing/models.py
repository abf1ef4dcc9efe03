from django.db import models

from hub.projects.models import Project
from training.models import Model


class Tuning(models.Model):
    """One attempt to fit click-to-trace to a project's labels."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="tunings")
    source = models.CharField(max_length=500, help_text="The published weights that it started from.")
    encoder = models.CharField(max_length=500, help_text="The pixel learner's, whose features it reads too.")
    weights = models.CharField(
        max_length=300, blank=True, help_text="A safetensors file in storage, for as long as it is in use."
    )
    resolution = models.FloatField(help_text="Units of the plane to an encoder pixel.")
    asks_champion = models.BooleanField(help_text="It weighs the champion's candidates too.")
    basis = models.CharField(max_length=10, choices=Model.Basis)
    iou = models.FloatField(null=True, help_text="Of the first outline after one click, on validation.")
    label_count = models.PositiveIntegerField(help_text="Accepted labels outside the test split at the time.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["project"], condition=~models.Q(weights=""), name="one_tuning_in_use"
            )
        ]

    def __str__(self) -> str:
        return f"Tuning {self.pk}"


class Wish(models.Model):
    """A tile that someone is waiting for."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="wishes")
    column = models.BigIntegerField()
    row = models.BigIntegerField()
    clicked = models.BooleanField(help_text="A click is waiting, and not only a tool in someone's hand.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "column", "row", "clicked"], name="one_wish_per_tile")
        ]

    def __str__(self) -> str:
        return f"Tile {self.column}, {self.row}"
