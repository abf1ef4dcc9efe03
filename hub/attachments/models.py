from collections.abc import Sequence

from django.db import models
from django.utils.translation import gettext_lazy as _

from hub.accounts.models import new_token
from hub.footprints.models import Footprint
from hub.projects.models import Project


class Kind(models.TextChoices):
    TRACK = "track", _("Storm track")
    RASTER = "raster", _("Weather or hazard raster")
    ELEVATION = "elevation", _("Elevation")
    TABLE = "table", _("Table")
    PHOTOS = "photos", _("Ground photos")


class Attachment(models.Model):
    """A source of columns or photos. It is kept, so that footprints which come or move later get them too."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="attachments")
    kind = models.CharField(max_length=10, choices=Kind)
    name = models.CharField(max_length=60)
    licence = models.CharField(max_length=100, blank=True, help_text="An SPDX identifier; blank if unknown.")
    credit = models.CharField(max_length=300, blank=True)
    folder = models.CharField(max_length=300, help_text="Where its files are stored.")
    options = models.JSONField(default=dict, help_text="What its kind needs to read and join them again.")
    columns = models.JSONField(default=list, help_text="The names of the footprints' columns that it fills.")
    matched = models.PositiveIntegerField(default=0, help_text="The footprints that get anything from it.")
    report = models.TextField(blank=True)

    # Those that have been read, until they are saved with it.
    new_photos: Sequence["Photo"] = ()

    class Meta:
        ordering = ["pk"]
        constraints = [models.UniqueConstraint(fields=["project", "name"], name="one_attachment_per_name")]

    def __str__(self) -> str:
        return self.name


class Photo(models.Model):
    attachment = models.ForeignKey(Attachment, models.CASCADE, related_name="photos")
    name = models.CharField(max_length=300, help_text="Its path in the folder or zip that it came in.")
    file = models.CharField(max_length=300, help_text="A JPEG in storage, named for its content.")
    longitude = models.FloatField(null=True)
    latitude = models.FloatField(null=True)
    heading = models.FloatField(null=True, help_text="Where the camera faced, in degrees from north.")
    footprints = models.ManyToManyField(Footprint, related_name="photos")

    def __str__(self) -> str:
        return self.name


class Removal(models.Model):
    """The terms of an attachment that is gone. Models trained before then still owe them."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    name = models.CharField(max_length=60)
    licence = models.CharField(max_length=100, blank=True)
    credit = models.CharField(max_length=300, blank=True)
    removed_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


class Inputs(models.Model):
    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    version = models.CharField(
        max_length=48, default=new_token, help_text="New when columns or photos change."
    )

    class Meta:
        verbose_name_plural = "inputs"

    def __str__(self) -> str:
        return self.version
