from django.db import models

from hub.geo.fields import ShapeField
from hub.imagery.models import Imagery
from hub.projects.models import Project


class ImageryRequest(models.Model):
    """A note that imagery was asked for. The hub sends nothing to anyone."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="imagery_requests")
    area = ShapeField(spatial_index=False)
    area_km2 = models.FloatField()
    date = models.DateField(help_text="When the imagery is to be captured.")
    provider = models.CharField(max_length=200, blank=True, help_text="Who was asked.")
    note = models.CharField(max_length=500, blank=True)
    deliveries = models.ManyToManyField(Imagery, related_name="requests", blank=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"Request {self.pk}"
