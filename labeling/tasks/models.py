import uuid
from typing import Any, ClassVar

from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from hub.accounts.models import User
from hub.footprints.models import Footprint
from hub.geo.fields import ShapeField
from hub.history import AppendOnly
from hub.imagery.models import Imagery
from hub.projects.models import Project


class Split(models.TextChoices):
    TRAIN = "train", _("Train")
    VALIDATION = "validation", _("Validation")
    TEST = "test", _("Test")


class Level(models.TextChoices):
    """How well accepted work was checked."""

    UNREVIEWED = "unreviewed", _("unreviewed")
    VALIDATED = "validated", _("validated")
    CONFIRMED = "confirmed", _("confirmed")


class UndividedTasks(models.Manager["Task"]):
    """A divided task is only history: its quarters hold its ground."""

    def get_queryset(self) -> models.QuerySet["Task"]:
        return super().get_queryset().exclude(state=Task.State.DIVIDED)


class Task(models.Model):
    """A batch of things to grade, or a map tile, which the area's edge, the test area's or a mapper may cut.

    A batch has no ground of its own, so no search by place ever finds one.
    """

    class State(models.TextChoices):
        OPEN = "open", _("Open")
        SUBMITTED = "submitted", _("Awaiting review")
        RETURNED = "returned", _("Returned")
        ACCEPTED = "accepted", _("Accepted")
        UNUSABLE = "unusable", _("Bad imagery")
        IDLE = "idle", _("Nothing to grade")
        DIVIDED = "divided", _("Split into smaller tasks")

    TO_MAP = (State.OPEN, State.RETURNED)
    SETTLED = (State.ACCEPTED, State.UNUSABLE)

    project = models.ForeignKey(Project, models.CASCADE, related_name="tasks")
    is_batch = models.BooleanField(default=False)
    is_asked = models.BooleanField(default=False, help_text="A model chose this batch, and may replace it.")
    # These are null for a batch. Most code meets only tiles, and `Any` spares it the check.
    zoom: Any = models.PositiveSmallIntegerField(null=True)
    x: Any = models.PositiveIntegerField(null=True)
    y: Any = models.PositiveIntegerField(null=True)
    geometry: Any = ShapeField(null=True)
    parent = models.ForeignKey("self", models.CASCADE, null=True, related_name="quarters")
    part = models.CharField(max_length=2, blank=True, help_text="A letter for each time that it was divided.")
    wave = models.PositiveSmallIntegerField(default=0, help_text="Which delivery of imagery added it.")
    has_work = models.BooleanField(default=True, help_text="False where there is nothing to grade.")
    block: Any = models.PositiveIntegerField(
        null=True, help_text="Tiles of one block were drawn into a split together."
    )
    split = models.CharField(max_length=10, choices=Split)
    in_test_area = models.BooleanField(
        default=False, help_text="The organiser chose its split; chance did not."
    )
    priority = models.FloatField(help_text="The highest is served first. See `priorities`.")
    is_gold = models.BooleanField(default=False, help_text="While it is confirmed, it also tests mappers.")
    suggested_by = models.BigIntegerField(null=True, help_text="The model whose suggestions it offers.")

    # Derived from submissions and reviews. Only `states.refresh` writes these.
    state = models.CharField(max_length=10, choices=State, default=State.OPEN)
    level = models.CharField(max_length=10, choices=Level, blank=True)
    latest = models.ForeignKey("Submission", models.RESTRICT, null=True, related_name="+")
    accepted = models.ForeignKey("Submission", models.RESTRICT, null=True, related_name="+")
    votes = models.PositiveSmallIntegerField(default=0, help_text="Cast since the last consensus.")
    is_second_try = models.BooleanField(default=False, help_text="A distrusted mapper's work was put aside.")
    awaits_review = models.BooleanField(default=False, help_text="Also if it is accepted, but was sampled.")
    awaits_audit = models.BooleanField(default=False)
    changed_at = models.DateTimeField(null=True)

    objects: ClassVar[UndividedTasks] = UndividedTasks()
    with_divided: ClassVar[models.Manager["Task"]] = models.Manager()

    class Meta:
        indexes = [
            models.Index(fields=["project", "state", "-priority"]),
            models.Index(fields=["project", "changed_at"]),
            models.Index(fields=["project", "changed_at"], condition=Q(awaits_review=True), name="to_review"),
            models.Index(fields=["project", "changed_at"], condition=Q(awaits_audit=True), name="to_audit"),
            # With fewer columns, SQLite would take the first index, and visit every accepted task.
            models.Index(fields=["project", "state", "level"], condition=Q(is_gold=True), name="gold_tasks"),
            models.Index(fields=["project"], condition=Q(accepted__isnull=False), name="tasks_with_work"),
        ]
        constraints = [
            models.CheckConstraint(
                condition=~Q(state="accepted") | Q(accepted__isnull=False), name="accepted_task_has_work"
            ),
            models.CheckConstraint(
                condition=Q(state__in=["open", "idle"]) | Q(latest__isnull=False),
                name="started_task_has_a_submission",
            ),
            models.CheckConstraint(
                condition=Q(split="train") | Q(suggested_by__isnull=True),
                name="blind_task_has_no_suggestions",
            ),
            models.CheckConstraint(
                condition=Q(is_batch=True, geometry__isnull=True) | Q(is_batch=False, geometry__isnull=False),
                name="only_a_tile_has_ground",
            ),
        ]

    def __str__(self) -> str:
        return gettext("Task %(id)s") % {"id": self.pk}

    def get_absolute_url(self) -> str:
        return reverse("task", args=[self.project.slug, self.pk])

    @property
    def is_blind(self) -> bool:
        return self.split != Split.TRAIN


class TestArea(models.Model):
    """As the organiser gave it. It may reach over ground that gets imagery only later."""

    project = models.OneToOneField(Project, models.CASCADE, primary_key=True, related_name="+")
    geometry = ShapeField(spatial_index=False)

    def __str__(self) -> str:
        return f"Test area of {self.project}"


class Placement(models.Model):
    """Which task has a footprint to grade: its batch if it is in one, and otherwise its tile."""

    footprint = models.OneToOneField(Footprint, models.CASCADE, primary_key=True, related_name="placement")
    batch = models.ForeignKey(Task, models.SET_NULL, null=True, related_name="members")
    # Derived from geometry. Only `placing.place` writes these.
    tile = models.ForeignKey(Task, models.SET_NULL, null=True, related_name="placements")
    is_district = models.BooleanField(default=False, help_text="It is too large to be graded in a tile.")

    def __str__(self) -> str:
        return f"Placement {self.pk}"


class Lease(models.Model):
    """One person's hold on a task. It lapses unless their editor renews it."""

    class Purpose(models.TextChoices):
        MAP = "map"
        REVIEW = "review"
        AUDIT = "audit"

    class Trial(models.TextChoices):
        """Mapping that sees nobody else's answer, and so shuts nobody else out."""

        VOTE = "vote"
        GOLD = "gold"

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    task = models.ForeignKey(Task, models.CASCADE, related_name="leases")
    holder = models.ForeignKey(User, models.CASCADE, related_name="leases")
    purpose = models.CharField(max_length=10, choices=Purpose)
    trial = models.CharField(max_length=4, choices=Trial, blank=True)
    seen = models.DateTimeField(null=True, help_text="The task's `changed_at` when the lease began.")
    started_at = models.DateTimeField(auto_now_add=True)
    expires_at = models.DateTimeField()
    is_ahead = models.BooleanField(
        default=False, help_text="Fetched for later. Someone who would otherwise have nothing may take it."
    )
    ended = models.BooleanField(default=False)
    given_back = models.BooleanField(default=False)
    answer = models.CharField(
        max_length=64, blank=True, help_text="A digest of what was sent, to spot a repeat."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["task"], condition=Q(ended=False, trial=""), name="one_holder")
        ]
        indexes = [
            models.Index(fields=["holder", "purpose"], condition=Q(ended=False), name="unended_leases"),
            models.Index(fields=["task", "holder"], condition=Q(given_back=True), name="given_back"),
            models.Index(
                fields=["purpose", "given_back", "task"], condition=Q(purpose="review"), name="review_leases"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.holder} holds {self.task}"

    @property
    def is_blind(self) -> bool:
        return bool(self.trial)


class Suggestion(models.Model):
    """A model's proposal. It becomes a label only when a person accepts it."""

    task = models.ForeignKey(Task, models.CASCADE, related_name="suggestions")
    model_id = models.BigIntegerField(null=True, help_text="Null if it was traced with no champion's help.")
    geometry: Any = ShapeField(null=True, spatial_index=False)
    footprint = models.ForeignKey(
        Footprint, models.CASCADE, null=True, related_name="+", help_text="A grade's."
    )
    class_name = models.CharField(max_length=40)
    value = models.FloatField(null=True, help_text="If the recipe asks for a number.")
    confidence = models.FloatField()
    traced = models.BooleanField(default=False, help_text="It answered a click, and is not offered unasked.")

    def __str__(self) -> str:
        return f"Suggestion {self.pk}"


class Submission(AppendOnly):
    """One answer to a task. A correction is a new one."""

    class Kind(models.TextChoices):
        MAPPED = "mapped", _("Mapped")
        IMPORTED = "imported", _("Imported")
        FOOTPRINTS = "footprints", _("Footprints kept")
        CORRECTION = "correction", _("Correction")
        UNUSABLE = "unusable", _("Marked as bad imagery")
        DIVIDED = "divided", _("Split into smaller tasks")
        # The task begins again. Nothing that came before was drawn on its present imagery.
        REIMAGED = "reimaged", _("Reopened on new imagery")
        # Work for the next mapper to start from.
        UNFINISHED = "unfinished", _("Left unfinished")
        # It came after the task had gone to someone else. It decides nothing, but a validator is shown it.
        LATE = "late", _("Sent late")
        # A validator's use of late work, on a task whose own submission was reviewed already.
        COMBINED = "combined", _("Combined with late work")
        VOTE = "vote", _("One of several answers")
        CONSENSUS = "consensus", _("Consensus")
        # An answer to a gold task. To its mapper it must look like any other.
        GOLD = "gold", _("Mapped")
        # Part of a vote or of a gold task, which was given back.
        DROPPED = "dropped", _("Left unfinished")

    class Reason(models.TextChoices):
        """Why it was made to wait for a validator."""

        NEWCOMER = "newcomer", _("It is this mapper's first task.")
        UNPROVEN = "unproven", _("Too little of this mapper's work has passed a check.")
        RISKY = "risky", _("It shows signs of poor work.")
        RANDOM = "random", _("It was drawn at random.")
        POLICY = "policy", _("This project reviews everything.")
        LATE_WORK = "late_work", _("Someone else mapped it too.")
        DISSENT = "dissent", _("The mappers disagree.")
        OUTSIDE = "outside", _("It was mapped in Label Studio.")

    task = models.ForeignKey(Task, models.CASCADE, related_name="submissions")
    kind = models.CharField(max_length=10, choices=Kind)
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="submissions")
    lease = models.OneToOneField(Lease, models.SET_NULL, null=True)
    imagery = models.ForeignKey(Imagery, models.RESTRICT, null=True, help_text="The labels are in its frame.")
    ground = ShapeField(
        spatial_index=False, help_text="Where it is complete. An import may cover only a part."
    )
    is_whole = models.BooleanField(default=True, help_text="Its ground is the whole task.")
    needs_review = models.BooleanField(default=False, help_text="What the policy decided when it came.")
    reason = models.CharField(max_length=10, choices=Reason, blank=True)
    is_random = models.BooleanField(default=False, help_text="It is in the sample that measures quality.")
    signs = models.JSONField(default=dict, help_text="Signs of poor work, each from 0 to 1.")
    suspicion = models.FloatField(default=0, help_text="Their weighted sum.")
    votes = models.JSONField(default=list, help_text="The submissions that a consensus combines.")
    agreement = models.FloatField(null=True, help_text="Among those votes, or with a gold task's labels.")
    gone = models.JSONField(default=list, help_text="Footprints that are not there.")
    unsure = models.JSONField(default=list, help_text="Footprints that could not be graded.")
    comment = models.CharField(max_length=500, blank=True)
    rejected = models.JSONField(default=list, help_text="Suggestions that were turned down.")
    assisted = models.BooleanField(default=False, help_text="The task had suggestions.")
    seconds = models.FloatField(null=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        indexes = [models.Index(fields=["task"], condition=Q(kind="late"), name="late_submissions")]

    def __str__(self) -> str:
        return f"Submission {self.pk}"


class Label(AppendOnly):
    class Origin(models.TextChoices):
        DRAWN = "drawn"
        SUGGESTED = "suggested", "Suggested and accepted"
        EDITED = "edited", "Suggested and edited"
        IMPORTED = "imported"

    submission = models.ForeignKey(Submission, models.CASCADE, related_name="labels")
    geometry: Any = ShapeField(null=True, help_text="Null for a table's row.")
    class_name = models.CharField(max_length=40)
    value = models.FloatField(null=True, help_text="If the recipe asks for a number.")
    attributes = models.JSONField(default=dict)
    origin = models.CharField(max_length=10, choices=Origin)
    agreement = models.FloatField(null=True, help_text="In a consensus, the share of votes that have it.")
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
