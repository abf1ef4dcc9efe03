import hmac
from typing import ClassVar

from django.core.validators import MaxValueValidator, MinValueValidator, RegexValidator
from django.db import connection, models
from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from hub.accounts.models import Role, User, new_token
from hub.geo.fields import ShapeField
from hub.prepared import prepared
from hub.recipes.recipe import Recipe, parse_recipe


class Policy(models.TextChoices):
    SAMPLE = "sample", _("Review newcomers, then a sample")
    REVIEW = "review", _("Review everything")
    CONSENSUS = "consensus", _("Consensus: several people do each task, and validators settle disagreements")
    SOLO = "solo", _("Solo: accept work without review")


class ProjectManager(models.Manager["Project"]):
    def visible_to(self, user: User) -> models.QuerySet["Project"]:
        return self.all() if sees_all(user) else self.filter(admits(user))


def sees_all(user: User) -> bool:
    return user.in_team or user.is_organiser


def admits(user: User, path: str = "") -> models.Q:
    """Whether the project, at the end of this path of lookups, lets in someone from outside the team."""
    member = Membership.objects.filter(user=user, project=models.OuterRef(f"{path}pk"))
    return models.Q(**{f"{path}is_open": True}) | models.Q(models.Exists(member))


class Project(models.Model):
    slug = models.CharField(
        max_length=50,
        unique=True,
        validators=[
            RegexValidator(r"\A[a-z0-9][a-z0-9_-]*\Z", _("Use lower-case letters, digits, - and _."))
        ],
        error_messages={"unique": _("another project already has this name.")},
    )
    name = models.CharField(_("name"), max_length=100)
    description = models.TextField(_("description"), blank=True, max_length=2000)
    instructions = models.TextField(
        _("instructions"),
        blank=True,
        max_length=4000,
        help_text=_("Shown in the editor, after the recipe's own."),
    )
    # A copy, so that a later change to the recipe's file cannot change what the labels mean.
    recipe_source = models.TextField()
    policy = models.CharField(_("checking"), max_length=10, choices=Policy, default=Policy.SAMPLE)
    votes = models.PositiveSmallIntegerField(
        _("people for each task"),
        default=3,
        validators=[MinValueValidator(2), MaxValueValidator(9)],
        help_text=_("Only for consensus."),
    )
    is_open = models.BooleanField(
        _("open to volunteers"),
        default=False,
        help_text=_("Anyone who signs up can see the imagery and map. Until then, only the team can."),
    )
    is_sensitive = models.BooleanField(
        _("sensitive, such as a camp"),
        default=False,
        help_text=_("Its releases hold only totals for each grid cell. Any that hold more are withdrawn."),
    )
    # Only a project on a table has these. They are set with its tasks.
    group_column = models.CharField(max_length=200, blank=True)
    id_column = models.CharField(max_length=200, blank=True)
    answer_column = models.CharField(max_length=200, blank=True)
    table_credit = models.CharField(max_length=300, blank=True)
    # Both are set when the tasks are made, unless the project is on a table.
    area = ShapeField(null=True, blank=True, spatial_index=False)
    area_km2 = models.FloatField(default=0)
    # How far footprints are moved to fit the imagery, in metres.
    offset_east = models.FloatField(default=0)
    offset_north = models.FloatField(default=0)
    uses_osm = models.BooleanField(
        default=False, help_text="Its maps show OpenStreetMap data, and credit it."
    )
    salt = models.CharField(max_length=48, default=new_token)
    created_at = models.DateTimeField(auto_now_add=True)

    objects: ClassVar[ProjectManager] = ProjectManager()

    class Meta:
        ordering = ["-created_at"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.slug])

    @property
    def recipe(self) -> Recipe:
        return parse_recipe(self.recipe_source)

    @property
    def is_table(self) -> bool:
        """It has no imagery and no area, and all its tasks are batches."""
        return bool(self.group_column)

    @property
    def has_tasks(self) -> bool:
        return bool(self.area_km2) or self.is_table

    @property
    def folder(self) -> str:
        """Where the project's files are stored."""
        return f"projects/{self.pk}"

    def pseudonym(self, user_id: int) -> str:
        """What exports call a person. It differs from project to project."""
        return hmac.digest(self.salt.encode(), str(user_id).encode(), "sha256").hex()[:12]

    def lock(self) -> None:
        """Make others who lock this project wait for the end of the transaction.

        On SQLite every transaction already does.
        """
        assert connection.in_atomic_block or not connection.features.has_select_for_update
        if not _locking(self):
            raise Project.DoesNotExist


@prepared
def _locking(project: Project) -> models.QuerySet[Project, int]:
    return Project.objects.select_for_update(no_key=True).filter(pk=project.pk).values_list("pk", flat=True)


@prepared
def _named(slug: str, user: User, *, is_team: bool) -> models.QuerySet[Project]:
    found = Project.objects.filter(slug=slug).defer("area")
    return found if is_team else found.filter(admits(user))


def visible_project(user: User, slug: str) -> Project | None:
    return _named.first(slug, user, is_team=sees_all(user))


class Membership(models.Model):
    """Someone's place in one project. It lets them in even if the project is not open."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role, default=Role.MAPPER)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "project"], name="one_membership_each")]

    def __str__(self) -> str:
        return f"{self.user} in {self.project}"


class Example(models.Model):
    """A picture beside the project's instructions."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="examples")
    file = models.CharField(max_length=300, help_text="A WebP picture in storage.")
    caption = models.CharField(max_length=200)
    is_right = models.BooleanField(default=True, help_text="It shows what to do, and not what to avoid.")

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.caption

    def get_absolute_url(self) -> str:
        return reverse("example", args=[self.project.slug, self.pk])
