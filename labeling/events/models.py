from typing import ClassVar

from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.db.models import F, Q
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from hub.accounts.models import User
from hub.projects.models import Project
from labeling.events.codes import new_code


class EventManager(models.Manager["Event"]):
    def visible_to(self, user: User) -> models.QuerySet["Event"]:
        return self.all() if user.is_organiser else self.filter(participants__user=user)


class Event(models.Model):
    """A trainathon: a time, some projects and a join code."""

    class Unit(models.TextChoices):
        OBJECTS = "objects", _("Objects")
        TASKS = "tasks", _("Tasks")

    name = models.CharField(_("name"), max_length=100)
    starts_at = models.DateTimeField(_("start"))
    ends_at = models.DateTimeField(_("end"))
    projects = models.ManyToManyField(Project, related_name="events")
    goal = models.PositiveIntegerField(
        _("goal"), validators=[MinValueValidator(1), MaxValueValidator(10_000_000)]
    )
    goal_unit = models.CharField(_("the goal counts"), max_length=10, choices=Unit, default=Unit.OBJECTS)
    code = models.CharField(max_length=12, unique=True, default=new_code)

    objects: ClassVar[EventManager] = EventManager()

    class Meta:
        ordering = ["-starts_at", "-pk"]
        constraints = [
            models.CheckConstraint(
                condition=Q(ends_at__gt=F("starts_at")),
                name="event_ends_after_it_starts",
                violation_error_message=_("The end must come after the start."),
            )
        ]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("event", args=[self.pk])

    @property
    def is_over(self) -> bool:
        return self.ends_at <= timezone.now()

    @property
    def is_running(self) -> bool:
        return self.starts_at <= timezone.now() < self.ends_at

    def listed_projects(self) -> list[Project]:
        return list(self.projects.defer("area").order_by("pk"))


class Participant(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="participants")
    user = models.ForeignKey(User, models.CASCADE, related_name="participations")
    team = models.CharField(max_length=40, blank=True)
    joined_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "event"], name="one_participation_each")]

    def __str__(self) -> str:
        return f"{self.user} at {self.event}"


class Announcement(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="announcements")
    text = models.CharField(max_length=200)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return self.text


class WrongCode(models.Model):
    """A recent guess. It is a row because the web server is several processes."""

    address = models.CharField(max_length=64)
    code = models.CharField(max_length=12)
    tried_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["address", "code"], name="a_guess_counts_once")]

    def __str__(self) -> str:
        return f"{self.code} from {self.address}"
