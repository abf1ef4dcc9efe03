from typing import Any

from django.db import models

from hub.geo.fields import ShapeField
from hub.projects.models import Project
from hub.recipes.recipe import LONGEST_TAG


class Footprint(models.Model):
    """A thing already known, from OpenStreetMap or a file. It is not ground truth until a person keeps it."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="footprints", db_index=False)
    source_id = models.CharField(max_length=60, help_text="Such as way/123. A second import updates by it.")
    geometry: Any = ShapeField(
        null=True, help_text="In the imagery's frame: the project's offset is applied."
    )
    group = models.CharField(max_length=200, default="", help_text="A table's rows are split by it.")
    attributes = models.JSONField(default=dict)
    identifiers = models.JSONField(
        default=dict, help_text="Its ids in its source. No model learns from them."
    )
    columns = models.JSONField(default=dict, help_text="What the model may learn from: numbers and texts.")
    tag = models.CharField(
        max_length=LONGEST_TAG, default="", help_text="Only seeding reads it: it is the answer."
    )
    seeded_as = models.CharField(
        max_length=40, default="", help_text="The class that its tag was last taken for."
    )
    licence = models.CharField(max_length=100)
    placed_at = models.DateTimeField(auto_now_add=True, help_text="When it was added, or moved by an offset.")

    class Meta:
        indexes = [models.Index(fields=["project"])]
        constraints = [
            models.UniqueConstraint(fields=["source_id", "project"], name="one_footprint_per_source")
        ]

    def __str__(self) -> str:
        return self.source_id
