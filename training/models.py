from django.core.validators import validate_slug
from django.db import models
from django.utils.translation import gettext_lazy as _

from hub.geo.fields import ShapeField
from hub.projects.models import Project
from hub.recipes.metrics import Metric


class Model(models.Model):
    """One trained version, with its metrics and the submissions that it learned from."""

    class Basis(models.TextChoices):
        """What it was scored on."""

        WINDOWS = "windows", _("held-out windows of finished ground")
        FOLDS = "folds", _("labels that were held out in turn")
        SPLIT = "split", _("the validation split")

    project = models.ForeignKey(Project, models.CASCADE, related_name="trained")
    version = models.PositiveIntegerField()
    parent = models.ForeignKey(
        "self", models.SET_NULL, null=True, related_name="+", help_text="Its warm start."
    )
    is_champion = models.BooleanField(default=False)
    won = models.BooleanField(default=False, help_text="It became champion when it was trained.")
    gain = models.FloatField(
        null=True, help_text="Its score less the champion's, on the same ground, at the time."
    )
    pinned = models.BooleanField(
        default=False, help_text="An organiser keeps it champion, whatever beats it."
    )
    is_borrowed = models.BooleanField(default=False, help_text="It was trained elsewhere.")
    ancestry = models.JSONField(
        default=list, help_text="The name and licences of each source outside the project."
    )
    seen = ShapeField(null=True, spatial_index=False, help_text="Ground here that those sources taught it.")
    deep = models.BooleanField(default=False, help_text="The encoder was tuned too.")
    encoder = models.CharField(max_length=500)
    weights = models.CharField(
        max_length=300, blank=True, help_text="A safetensors file in storage, while it is kept."
    )
    assessment = models.CharField(
        max_length=300, blank=True, help_text="A file in storage: what it says of each footprint."
    )
    inputs = models.CharField(max_length=200, blank=True, help_text="What that assessment was made from.")
    trials = models.JSONField(default=dict, help_text="Its scores on other projects, by their slugs.")
    card = models.JSONField(help_text="The learner's own description of the architecture and its inputs.")
    basis = models.CharField(max_length=10, choices=Basis, blank=True)
    metric = models.CharField(max_length=10, choices=Metric, default=Metric.F1, help_text="The headline.")
    metrics = models.JSONField(
        help_text="Scores under `validation` and, once test ground is finished, `test`."
    )
    cutoff = models.FloatField(help_text="The least confidence that it suggests.")
    object_size = models.FloatField(default=0, help_text="The side of its typical object, in the plane.")
    report = models.JSONField(null=True, help_text="A closer look at a champion, made when there is time.")
    label_count = models.PositiveIntegerField(help_text="Accepted labels outside the test split at the time.")
    submission_ids = models.JSONField()
    seconds = models.FloatField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["version"]
        constraints = [
            models.UniqueConstraint(fields=["project", "version"], name="one_model_per_version"),
            models.UniqueConstraint(
                fields=["project"], condition=models.Q(is_champion=True), name="one_champion"
            ),
        ]

    def __str__(self) -> str:
        return _("Model %(version)s") % {"version": self.version}

    @property
    def score(self) -> float | None:
        """The headline on validation. None if there was nothing to score it on."""
        return self.metrics.get("validation", {}).get(self.metric)

    @property
    def test_score(self) -> float | None:
        return self.metrics.get("test", {}).get(self.metric)


class BaseModel(models.Model):
    """A model pooled from several projects or releases, for any project to start from."""

    name = models.CharField(max_length=50, unique=True, validators=[validate_slug])
    weights = models.CharField(max_length=300)
    class_names = models.JSONField()
    object_size = models.FloatField(
        help_text="The side of its typical object, in the frame that it learned in."
    )
    object_metres = models.FloatField()
    ground = ShapeField(spatial_index=False, help_text="Where it learned.")
    ancestry = models.JSONField(help_text="Each source's name, licences, and scores when it was left out.")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return self.name


def champion_of(project: Project) -> Model | None:
    return project.trained.filter(is_champion=True).defer("submission_ids", "report").first()
