import uuid

from django.db import models
from django.db.models import Q
from django.urls import reverse

from hub.accounts.models import User
from hub.footprints.models import Footprint
from hub.geo.fields import ShapeField
from hub.imagery.models import Imagery
from hub.projects.models import Project
from labeling.history import AppendOnly


class Split(models.TextChoices):
    TRAIN = "train"
    VALIDATION = "validation"
    TEST = "test"


class Level(models.TextChoices):
    """How well accepted work was checked."""

    UNREVIEWED = "unreviewed"
    VALIDATED = "validated"
    CONFIRMED = "confirmed"


class Task(models.Model):
    """A map tile, or the part of one that is inside the area and on one side of the test area's edge."""

    class State(models.TextChoices):
        OPEN = "open"
        SUBMITTED = "submitted", "Awaiting review"
        RETURNED = "returned"
        ACCEPTED = "accepted"

    TO_MAP = (State.OPEN, State.RETURNED)

    project = models.ForeignKey(Project, models.CASCADE, related_name="tasks")
    zoom = models.PositiveSmallIntegerField()
    x = models.PositiveIntegerField()
    y = models.PositiveIntegerField()
    geometry = ShapeField()
    block = models.PositiveIntegerField(help_text="Tasks of one block were drawn into a split together.")
    split = models.CharField(max_length=10, choices=Split)
    in_test_area = models.BooleanField(
        default=False, help_text="The organiser chose its split; chance did not."
    )
    priority = models.FloatField(help_text="The highest is served first. See `priorities`.")
    suggested_by = models.BigIntegerField(null=True, help_text="The model whose suggestions it offers.")

    # Derived from submissions and reviews. Only `states.refresh` writes these.
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    level = models.CharField(max_length=10, choices=Level, blank=True)
    latest = models.ForeignKey("Submission", models.RESTRICT, null=True, related_name="+")
    accepted = models.ForeignKey("Submission", models.RESTRICT, null=True, related_name="+")
    awaits_audit = models.BooleanField(default=False)
    changed_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["project", "state", "-priority"]),
            models.Index(fields=["project", "changed_at"]),
        ]
        constraints = [
            models.CheckConstraint(
                condition=~Q(state="accepted") | Q(accepted__isnull=False), name="accepted_task_has_work"
            ),
            models.CheckConstraint(
                condition=Q(state="open") | Q(latest__isnull=False), name="started_task_has_a_submission"
            ),
            models.CheckConstraint(
                condition=Q(split="train") | Q(suggested_by__isnull=True),
                name="blind_task_has_no_suggestions",
            ),
        ]

    def __str__(self) -> str:
        return f"Task {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.project.slug, self.pk])

    @property
    def is_blind(self) -> bool:
        return self.split != Split.TRAIN


class Lease(models.Model):
    """One person's hold on a task. It lapses unless their editor renews it."""

    class Purpose(models.TextChoices):
        MAP = "map"
        REVIEW = "review"
        AUDIT = "audit"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    task = models.ForeignKey(Task, models.CASCADE, related_name="leases")
    holder = models.ForeignKey(User, models.CASCADE, related_name="leases")
    purpose = models.CharField(max_length=10, choices=Purpose)
    seen = models.DateTimeField(null=True, help_text="The task's `changed_at` when the lease began.")
    started_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    ended = models.BooleanField(default=False)
    given_back = models.BooleanField(default=False)
    answer = models.CharField(
        max_length=64, blank=True, help_text="A digest of what was sent, to spot a repeat."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["task"], condition=Q(ended=False), name="one_holder")]
        indexes = [models.Index(fields=["holder", "ended"])]

    def __str__(self) -> str:
        return f"{self.holder} holds {self.task}"


class Suggestion(models.Model):
    """A model's proposal. It becomes a label only when a person accepts it."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="suggestions")
    model_id = models.BigIntegerField(null=True, help_text="Null if it was traced with no champion's help.")
    geometry = ShapeField(spatial_index=False)
    class_name = models.CharField(max_length=40)
    confidence = models.FloatField()
    traced = models.BooleanField(default=False, help_text="It answered a click, and is not offered unasked.")

    def __str__(self) -> str:
        return f"Suggestion {self.pk}"


class Submission(AppendOnly):
    """One answer to a task. A correction is a new one."""

    class Kind(models.TextChoices):
        MAPPED = "mapped"
        IMPORTED = "imported"
        FOOTPRINTS = "footprints", "Footprints kept"
        CORRECTION = "correction"
        LATE = "late"  # It came after the task had gone to someone else. It is kept, but decides nothing.

    task = models.ForeignKey(Task, models.CASCADE, related_name="submissions")
    kind = models.CharField(max_length=10, choices=Kind)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="submissions")
    lease = models.OneToOneField(Lease, models.SET_NULL, null=True)
    imagery = models.ForeignKey(Imagery, models.RESTRICT, help_text="The labels are in its frame.")
    ground = ShapeField(
        spatial_index=False, help_text="Where it is complete. An import may cover only a part."
    )
    is_whole = models.BooleanField(default=True, help_text="Its ground is the whole task.")
    needs_review = models.BooleanField(default=False, help_text="What the policy decided when it came.")
    gone = models.JSONField(default=list, help_text="Footprints that are not there.")
    rejected = models.JSONField(default=list, help_text="Suggestions that were turned down.")
    assisted = models.BooleanField(default=False, help_text="The task had suggestions.")
    seconds = models.FloatField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Submission {self.pk}"


class Label(AppendOnly):
    class Origin(models.TextChoices):
        DRAWN = "drawn"
        SUGGESTED = "suggested", "Suggested and accepted"
        EDITED = "edited", "Suggested and edited"
        IMPORTED = "imported"

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="labels")
    geometry = ShapeField()
    class_name = models.CharField(max_length=40)
    attributes = models.JSONField(default=dict)
    origin = models.CharField(max_length=10, choices=Origin)
    licence = models.CharField(max_length=100)
    footprint = models.ForeignKey(Footprint, models.RESTRICT, null=True, related_name="labels")
    suggestion = models.ForeignKey(Suggestion, models.RESTRICT, null=True, related_name="labels")
    source = models.ForeignKey(
        "self", models.RESTRICT, null=True, related_name="+", help_text="Its earlier form."
    )
    # Derived, and written only by `states.refresh`: set while the label is part of the project's ground
    # truth, which it is if its submission is accepted and no neighbouring task has the same object.
    standing_in = models.ForeignKey(Project, models.CASCADE, null=True, related_name="labels")

    def __str__(self) -> str:
        return f"Label {self.pk}"
