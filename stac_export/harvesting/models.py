from typing import Any, ClassVar
from urllib.parse import urlsplit

from django.core.validators import validate_slug
from django.db import models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from hub.encryption import decrypt, encrypt
from hub.projects.models import Project
from training.models import BaseModel


class Source(models.Model):
    """Another hub, or a static catalog."""

    name = models.CharField(
        max_length=50,
        unique=True,
        validators=[validate_slug],
        error_messages={"unique": _("another source already has this name.")},
    )
    location = models.CharField(max_length=2000, help_text="A URL or, if the operator added it, a path.")
    encrypted_key = models.TextField(blank=True)
    by_operator = models.BooleanField(
        default=False, help_text="It came from a command, so it may be on this disk or a private network."
    )
    is_public = models.BooleanField(help_text="It is read with no key or signature, so anyone may see it.")
    problem = models.TextField(blank=True, help_text="Why the last refresh failed.")
    refreshed_at = models.DateTimeField()

    class Meta:
        ordering = ["name"]

    def __str__(self) -> str:
        return self.name

    @property
    def key(self) -> str:
        """Never shown. Only its own server gets it."""
        lost = _(
            "The hub's secret key has changed, so this source's key is lost. Remove it, and add it again."
        )
        return decrypt(self.encrypted_key, str(lost))

    @key.setter
    def key(self, key: str) -> None:
        self.encrypted_key = encrypt(key)

    @property
    def is_local(self) -> bool:
        return not self.location.lower().startswith(("http://", "https://"))

    @property
    def address(self) -> str:
        """Its location, fit to be shown to organisers. A query may be a signature."""
        return self.location if self.is_local else urlsplit(self.location)._replace(query="").geturl()


class DatasetManager(models.Manager["Dataset"]):
    def visible_to(self, user: Any) -> models.QuerySet["Dataset"]:
        """The user may be anonymous."""
        datasets = self.select_related("source")
        if user.is_authenticated and user.is_organiser:
            return datasets
        return datasets.filter(source__is_public=True, state=Dataset.State.LISTED)


class Dataset(models.Model):
    """What a source said of one dataset when it was last read. All of its text is a stranger's."""

    class State(models.TextChoices):
        LISTED = "listed"
        WITHDRAWN = "withdrawn"
        GONE = "gone"

    source = models.ForeignKey(Source, models.CASCADE, related_name="datasets")
    name = models.CharField(max_length=200, help_text="Its id at the source.")
    title = models.CharField(max_length=200)
    description = models.TextField(blank=True)
    licences = models.JSONField(help_text="Of the labels or, if it has none, of what it has.")
    imagery_licences = models.JSONField()
    credits = models.JSONField()
    origin = models.CharField(max_length=2000, blank=True, help_text="Its page at the source.")
    shape = models.CharField(max_length=10, blank=True, help_text="Blank if it has no recipe.")
    collections = models.JSONField(help_text="For each kind of collection, where they are.")
    flags = models.JSONField(help_text="The source's warnings.")
    state = models.CharField(max_length=10, choices=State, default=State.LISTED)

    objects: ClassVar[DatasetManager] = DatasetManager()

    class Meta:
        ordering = ["source__name", "name"]
        constraints = [models.UniqueConstraint(fields=["source", "name"], name="one_dataset_per_name")]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("dataset", args=[self.pk])

    @property
    def has_labels(self) -> bool:
        return "labels" in self.collections

    @property
    def has_imagery(self) -> bool:
        return "source" in self.collections

    @property
    def has_model(self) -> bool:
        return "model" in self.collections

    @property
    def lends_model(self) -> bool:
        """Only a model of outlines can be imported. One with no recipe may be that."""
        return self.has_model and self.shape in ("", "outline")


class Harvest(models.Model):
    """One import of a dataset. It outlives its source, since credit stays due."""

    dataset = models.ForeignKey(Dataset, models.SET_NULL, null=True, related_name="harvests")
    project = models.ForeignKey(Project, models.CASCADE, null=True, related_name="harvests")
    base = models.ForeignKey(BaseModel, models.CASCADE, null=True, related_name="+")
    name = models.CharField(max_length=200)
    credits = models.JSONField()
    flags = models.JSONField(help_text="The source's warnings, as last seen.")
    state = models.CharField(max_length=10, choices=Dataset.State, default=Dataset.State.LISTED)
    is_complete = models.BooleanField(default=True, help_text="False while its project is being made.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return f"{self.name} in {self.project or self.base}"
