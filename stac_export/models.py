import json
from datetime import datetime
from typing import Any, ClassVar

import shapely
from django.db import models
from django.db.models import Q
from django.urls import reverse

from hub.accounts.models import User
from hub.geo.fields import ShapeField
from hub.projects.models import Project
from labeling.history import AppendOnly


class ReleaseManager(models.Manager["Release"]):
    def published(self) -> models.QuerySet["Release"]:
        return self.filter(is_complete=True)

    def visible_to(self, user: Any) -> models.QuerySet["Release"]:
        """Every list, search and page starts here. The user may be anonymous."""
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
    size = models.BigIntegerField(help_text="Of its files, in bytes.")
    created_at = models.DateTimeField()

    objects: ClassVar[ReleaseManager] = ReleaseManager()

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("release", args=[self.name])


class Collection(AppendOnly):
    """A STAC Collection. Its links, and its items', are relative, as in a static catalog."""

    class Kind(models.TextChoices):
        SOURCE = "source"
        LABELS = "labels"
        MODEL = "model"

    release = models.ForeignKey(Release, models.CASCADE, related_name="collections")
    name = models.CharField(max_length=80, unique=True)
    kind = models.CharField(max_length=10, choices=Kind)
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
            geometry=shapely.geometry.shape(document["geometry"]),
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
