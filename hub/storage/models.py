from django.db import models

from hub.projects.models import Project


class Slot(models.Model):
    """A project's one file for some purpose. Stored files never change, so a new one takes its place."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="slots")
    purpose = models.CharField(max_length=20)
    file = models.CharField(max_length=400)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "purpose"], name="one_file_per_purpose")]

    def __str__(self) -> str:
        return self.file
