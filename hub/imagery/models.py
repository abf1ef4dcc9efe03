from typing import Any

import shapely
from django.db import models

from hub.accounts.models import new_token
from hub.geo.fields import ShapeField
from hub.prepared import prepared
from hub.projects.models import Project

LONGEST_CREDIT = 300


class Imagery(models.Model):
    """One or many rasters seen as a layer."""

    class Role(models.TextChoices):
        CURRENT = "current"
        BEFORE = "before"
        # It came later, and is shown over the current imagery on ground where nobody had worked.
        DELIVERY = "delivery"

    project = models.ForeignKey(Project, models.CASCADE, related_name="layers")
    role = models.CharField(max_length=10, choices=Role, default=Role.CURRENT)
    key = models.CharField(
        max_length=48, unique=True, default=new_token, help_text="Names its pixels in caches."
    )
    licence = models.CharField(max_length=100, blank=True, help_text="An SPDX identifier; blank if unknown.")
    credit = models.CharField(max_length=LONGEST_CREDIT, blank=True)
    date = models.DateField()
    date_is_assumed = models.BooleanField(
        help_text="The capture date is unknown, so this is the import date."
    )
    coverage = ShapeField(spatial_index=False, help_text="Where it has data, or the layers under it do.")
    ground = ShapeField(null=True, blank=True, spatial_index=False, help_text="Where a delivery is shown.")
    resolution = models.FloatField(help_text="The finest pixel's size in the Web Mercator plane.")
    metres_per_pixel = models.FloatField()
    bands = models.JSONField(help_text="The name of each band with data.")
    look = models.JSONField(help_text="How its values become colours.")

    class Meta:
        verbose_name_plural = "imagery"
        constraints = [
            models.UniqueConstraint(
                fields=["project", "role"], condition=~models.Q(role="delivery"), name="one_layer_per_role"
            )
        ]

    def __str__(self) -> str:
        return f"{self.role} imagery of {self.project}"


class Raster(models.Model):
    imagery = models.ForeignKey(Imagery, models.CASCADE, related_name="rasters")
    file = models.CharField(max_length=300, help_text="A cloud-optimised GeoTIFF in storage.")
    coverage = ShapeField(spatial_index=False)

    def __str__(self) -> str:
        return self.file


def imagery_of(project: Project, role: str = Imagery.Role.CURRENT) -> Imagery | None:
    """By default, the first layer that people map on. A project lacks that only while it is being set up."""
    return project.layers.filter(role=role).first()


def stack_of(project: Project | int, role: str = Imagery.Role.CURRENT) -> models.QuerySet[Imagery]:
    """The layers that are shown as one, from the top down. The top one's key names the whole."""
    roles = [role, *[Imagery.Role.DELIVERY] * (role == Imagery.Role.CURRENT)]
    return Imagery.objects.filter(project=project, role__in=roles).defer("ground").order_by("-pk")


def imagery_under(project: Project | int, ground: shapely.Geometry | None) -> int | None:
    """The id of the one layer that a task with this ground is mapped on. A batch has the top one's."""
    inside = ground.point_on_surface() if ground else None
    layers = _grounds(project)
    return next(
        (pk for pk, shown in layers if shown is None or inside is None or shown.contains(inside)), None
    )


@prepared
def _grounds(project: Project | int) -> models.QuerySet[Imagery, Any]:
    return stack_of(project).values_list("pk", "ground")
