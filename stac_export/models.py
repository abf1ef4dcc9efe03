import json
from datetime import datetime
from typing import Any, ClassVar

import shapely
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from hub.accounts.models import User
from hub.geo.fields import ShapeField
from hub.geo.polygons import EMPTY
from hub.history import AppendOnly
from hub.projects.models import Project


class ReleaseManager(models.Manager["Release"]):
    def published(self) -> models.QuerySet["Release"]:
        return self.filter(is_complete=True)

    def served(self) -> models.QuerySet["Release"]:
        return self.published().filter(withdrawal=None)

    def visible_to(self, user: Any) -> models.QuerySet["Release"]:
        """Every list, search and page starts here. The user may be anonymous."""
        return self.known_to(user).filter(withdrawal=None)

    def listed_for(self, user: Any) -> models.QuerySet["Release"]:
        """On pages, where organisers need the withdrawn ones in order to restore them."""
        is_organiser = user.is_authenticated and user.is_organiser
        releases = self.known_to(user) if is_organiser else self.visible_to(user)
        return releases.select_related("withdrawal", "project").defer("project__area")

    def known_to(self, user: Any) -> models.QuerySet["Release"]:
        """With those that are withdrawn."""
        if not user.is_authenticated:
            return self.published().filter(is_public=True)
        if user.is_organiser:
            return self.published()
        return self.published().filter(Q(is_public=True) | Q(pk__in=user.grants.values("release")))


class Release(AppendOnly):
    """A frozen, versioned dataset. It copies what it says of its project, which may change."""

    name = models.CharField(max_length=70, unique=True, help_text="Its id outside the hub: banepa_v1.")
    project = models.ForeignKey(Project, models.CASCADE, related_name="releases")
    version = models.PositiveIntegerField()
    is_public = models.BooleanField()
    is_complete = models.BooleanField(default=False, help_text="Set last. Until then nothing is served.")
    folder = models.CharField(max_length=100, unique=True, help_text="Its files in storage.")
    title = models.CharField(max_length=130)
    description = models.TextField()
    tags = models.JSONField()
    summary = models.JSONField(help_text="Counts, licences and the model's scores.")
    notes = models.JSONField(help_text="What someone who uses it should know.")
    submission_ids = models.JSONField(default=list, help_text="The accepted work that it holds.")
    is_totals = models.BooleanField(default=False, help_text="It holds only totals for each grid cell.")
    layer_keys = models.JSONField(default=dict, help_text="The imagery that it holds, by kind of collection.")
    fingerprint = models.CharField(max_length=64, help_text="Of all that went into it.")
    size = models.BigIntegerField(help_text="Of its files, in bytes.")
    created_at = models.DateTimeField()

    objects: ClassVar[ReleaseManager] = ReleaseManager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.name])

    def shows_too_much(self) -> bool:
        """Whether it holds more than totals, and its project is sensitive by now."""
        return not self.is_totals and Project.objects.filter(pk=self.project_id, is_sensitive=True).exists()

    @property
    def is_table(self) -> bool:
        return "table" in self.summary

    @property
    def main_collection(self) -> str:
        """The one that has the datasheet."""
        return f"{self.name}_{Collection.Kind.TOTALS if self.is_totals else Collection.Kind.LABELS}"


class Collection(AppendOnly):
    """A STAC Collection. Its links, and its items', are relative, as in a static catalog."""

    class Kind(models.TextChoices):
        SOURCE = "source"
        BEFORE = "before"
        LABELS = "labels"
        MODEL = "model"
        PREDICTIONS = "predictions"
        TOTALS = "totals"

    release = models.ForeignKey(Release, models.CASCADE, related_name="collections")
    name = models.CharField(max_length=80, unique=True)
    kind = models.CharField(max_length=12, choices=Kind)
    extent = ShapeField(spatial_index=False, help_text="A box around its items.")
    # Text, because PostgreSQL's JSON type forgets the order of keys, and readers take the first asset.
    document = models.TextField()

    class Meta:
        ordering = ["-release_id", "pk"]

    def __str__(self) -> str:
        return self.name


class Item(AppendOnly):
    """A STAC Item, with copies of the fields that `serving.index` is made from."""

    collection = models.ForeignKey(Collection, models.CASCADE, related_name="items", db_index=False)
    name = models.CharField(max_length=120, unique=True)
    geometry = ShapeField(spatial_index=False)
    datetime = models.DateTimeField()
    document = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["collection", "name"])]

    def __str__(self) -> str:
        return self.name

    @classmethod
    def from_document(cls, collection: Collection, document: dict[str, Any]) -> "Item":
        return cls(
            collection=collection,
            name=document["id"],
            geometry=shapely.geometry.shape(document["geometry"]) if document["geometry"] else EMPTY,
            datetime=datetime.fromisoformat(document["properties"]["datetime"]),
            document=json.dumps(document, allow_nan=False),
        )


class Grant(models.Model):
    """Lets one person read a private release."""

    release = models.ForeignKey(Release, models.CASCADE, related_name="grants")
    user = models.ForeignKey(User, models.CASCADE, related_name="grants")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["release", "user"], name="one_grant_per_person")]

    def __str__(self) -> str:
        return f"{self.user} may read {self.release}"


class ReleaseWithdrawal(models.Model):
    """Stops a release from being served. Its files stay, so that it can be restored."""

    release = models.OneToOneField(Release, models.CASCADE, related_name="withdrawal")
    reason = models.CharField(max_length=500, blank=True, help_text="Whoever could read the release sees it.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Withdrawal of {self.release}"


class Schedule(models.Model):
    """A project's standing order for a release, whenever it has something new."""

    class Period(models.TextChoices):
        HOUR = "hour", _("Every hour")
        DAY = "day", _("Every day")
        WEEK = "week", _("Every week")

    project = models.OneToOneField(Project, models.CASCADE, related_name="schedule")
    every = models.CharField(max_length=4, choices=Period)
    public = models.BooleanField()
    predictions = models.BooleanField()
    due_at = models.DateTimeField()

    def __str__(self) -> str:
        return f"{self.project}, every {self.every}"
