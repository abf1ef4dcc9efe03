from django.db import models

from hub.projects.models import Project
from training.models import Model


class Sweep(models.Model):
    """One model's pass over the whole area. Counts use it once it is finished."""

    model = models.OneToOneField(Model, models.CASCADE, related_name="sweep")
    finished_at = models.DateTimeField(null=True)

    def __str__(self) -> str:
        return f"Sweep by {self.model}"


class Chunk(models.Model):
    """What a sweep found in one square of tiles."""

    sweep = models.ForeignKey(Sweep, models.CASCADE, related_name="chunks")
    column = models.PositiveIntegerField()
    row = models.PositiveIntegerField()
    structures = models.BinaryField(help_text="An array of `structures.STRUCTURE`.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["sweep", "column", "row"], name="one_chunk_a_square")]

    def __str__(self) -> str:
        return f"Chunk {self.column}, {self.row}"


def finished_sweep(project: Project) -> Sweep | None:
    sweeps = Sweep.objects.filter(model__project=project, finished_at__isnull=False)
    return sweeps.select_related("model").defer("model__submission_ids").first()
