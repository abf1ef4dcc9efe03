import hashlib
import secrets
from typing import Any, ClassVar, NoReturn

from django.conf import settings
from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.db import models
from django.db.models.functions import Lower
from django.utils.translation import gettext_lazy as _

from hub.accounts.names import validate_name
from hub.errors import NotAllowed
from hub.history import AppendOnly


class Role(models.TextChoices):
    """Each role can do all that those before it can."""

    MAPPER = "mapper", _("Mapper")
    VALIDATOR = "validator", _("Validator")
    EXPERT = "expert", _("Expert")
    ORGANISER = "organiser", _("Organiser")


class UserManager(BaseUserManager["User"]):
    def get_by_natural_key(self, username: str | None) -> "User":
        # Phones put a capital on the first letter typed.
        return self.get(username__iexact=username)


class User(AbstractBaseUser):
    username = models.CharField(_("name"), max_length=40, unique=True, validators=[validate_name])
    role = models.CharField(max_length=10, choices=Role, default=Role.MAPPER)
    in_team = models.BooleanField(default=False, help_text="The team sees projects that are not open yet.")
    joined_at = models.DateTimeField(auto_now_add=True)
    osm_id = models.CharField(
        max_length=300, null=True, blank=True, unique=True, help_text="The server, and their number on it."
    )
    osm_name = models.CharField(max_length=255, blank=True, help_text="Only shown. It identifies nobody.")

    objects: ClassVar[UserManager] = UserManager()
    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(
                Lower("username"), name="one_user_per_name", violation_error_message=_("That name is taken.")
            )
        ]

    def has_role(self, role: Role) -> bool:
        return Role.values.index(self.role) >= Role.values.index(role)

    def require(self, role: Role) -> None:
        if not self.has_role(role):
            text = _("This needs the %(role)s role. An organiser can give it on the People page.")
            raise NotAllowed(text % {"role": role.label.lower()})

    @property
    def is_organiser(self) -> bool:
        return self.has_role(Role.ORGANISER)

    @property
    def can_come_back(self) -> bool:
        """Whether they could sign in again with nobody's help."""
        return self.has_usable_password() or bool(self.osm_id and settings.OSM_SIGN_IN)


def new_token() -> str:
    # Hexadecimal, so that it is safe in a URL and never starts with a dash on a command line.
    return secrets.token_hex(24)


def digest(token: str) -> str:
    """Tokens are long and random, so a fast hash is enough to keep them out of the database."""
    return hashlib.sha256(token.encode()).hexdigest()


class ApiKey(models.Model):
    user = models.ForeignKey(User, models.CASCADE, related_name="keys")
    digest = models.CharField(max_length=64, unique=True)
    prefix = models.CharField(max_length=6)
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"{self.prefix}…"


class SignInLink(models.Model):
    """Signs its user in. One with no user creates the first organiser."""

    user = models.ForeignKey(User, models.CASCADE, null=True)
    digest = models.CharField(max_length=64, unique=True)
    expires_at = models.DateTimeField()
    reusable = models.BooleanField(default=False)

    def __str__(self) -> str:
        return f"Sign-in link for {self.user or 'the first organiser'}"


class Guess(models.Model):
    """A recent try at an account's password that was not right."""

    user = models.ForeignKey(User, models.CASCADE, related_name="guesses")
    from_own_browser = models.BooleanField()
    made_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        verbose_name_plural = "guesses"

    def __str__(self) -> str:
        return f"Guess at the password of {self.user}"


class SignUp(models.Model):
    """A recent sign-up with no join code. It does not say whose, so no account is tied to an address."""

    address = models.CharField(max_length=64, db_index=True)
    made_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Sign-up from {self.address}"


class Agent(models.TextChoices):
    PERSON = "person", _("a former member")
    COMMAND = "command", _("the command line")
    SCHEDULE = "schedule", _("a schedule")


class Act(models.TextChoices):
    ROLE_GIVEN = "role_given", _("Role given")
    PASSWORD_RESET = "password_reset", _("Password reset")
    LINK_MADE = "link_made", _("Sign-in link made")
    WORK_WITHDRAWN = "work_withdrawn", _("Work withdrawn")
    WORK_RESTORED = "work_restored", _("Work restored")
    PROJECT_OPENED = "project_opened", _("Project opened")
    PROJECT_CLOSED = "project_closed", _("Project closed")
    SENSITIVE_MARKED = "sensitive_marked", _("Marked as sensitive")
    SENSITIVE_UNMARKED = "sensitive_unmarked", _("No longer sensitive")
    OFFER_MADE = "offer_made", _("Offered to OpenStreetMap")
    OFFER_ENDED = "offer_ended", _("Offer to OpenStreetMap ended")
    RELEASE_PUBLISHED = "release_published", _("Release published")
    RELEASE_WITHDRAWN = "release_withdrawn", _("Release withdrawn")
    RELEASE_RESTORED = "release_restored", _("Release restored")
    SCHEDULE_SET = "schedule_set", _("Releases scheduled")
    SCHEDULE_ENDED = "schedule_ended", _("Schedule ended")
    ACCESS_GRANTED = "access_granted", _("Access granted")
    ACCESS_REVOKED = "access_revoked", _("Access revoked")


class AuditEntries(models.QuerySet["AuditEntry"]):
    def update(self, **kwargs: Any) -> NoReturn:
        raise TypeError("The audit log is never changed.")

    def delete(self) -> NoReturn:
        raise TypeError("The audit log is never deleted.")


class AuditEntry(AppendOnly):
    """Who did what, and when. Deleting an account takes its owner out of their entries, which stay."""

    made_at = models.DateTimeField(auto_now_add=True)
    agent = models.CharField(max_length=10, choices=Agent)
    actor = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    act = models.CharField(max_length=20, choices=Act)
    person = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    subject = models.CharField(max_length=70, blank=True, help_text="A project's slug or a release's id.")
    details = models.JSONField(help_text="Such as the role, `team`, `public`, or a schedule's period.")

    objects = AuditEntries.as_manager()

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "audit entries"

    def __str__(self) -> str:
        return f"{self.act} by {self.actor or self.agent}"
