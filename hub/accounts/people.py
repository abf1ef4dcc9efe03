"""Making accounts and keys, and changing roles."""

from django.db import transaction
from django.utils.translation import gettext as _

from hub.accounts.audit.recording import Actor, record
from hub.accounts.models import Act, Agent, ApiKey, Role, User, digest, new_token
from hub.errors import HubError
from hub.validation import save_valid


@transaction.atomic
def create_team_member(name: str, role: Role) -> User:
    """An account with no password yet, for use with a key or a sign-in link."""
    user = User(username=name, role=role, in_team=True)
    user.set_unusable_password()
    save_valid(user)
    record_role(user, Agent.COMMAND)
    return user


def record_role(user: User, by: Actor) -> None:
    record(by, Act.ROLE_GIVEN, "", user.role, *["team"] * user.in_team, person=user)


def find_user(name: str) -> User:
    try:
        return User.objects.get_by_natural_key(name)
    except User.DoesNotExist:
        raise HubError(_("There is no user named %(name)s.") % {"name": name}) from None


def require_another_organiser(user: User) -> None:
    """Refuse to lose the last one. Call it in the transaction that would."""
    if list(User.objects.select_for_update().filter(role=Role.ORGANISER).order_by("pk")) == [user]:
        raise HubError(_("The hub needs an organiser. Make someone else one first."))


@transaction.atomic
def change_role(user: User, role: Role, in_team: bool, by: Actor = Agent.COMMAND) -> None:
    if role != Role.ORGANISER:
        require_another_organiser(user)
    user.role, user.in_team = role, in_team
    if User.objects.filter(pk=user.pk).exclude(role=role, in_team=in_team).update(role=role, in_team=in_team):
        record_role(user, by)


def create_key(user: User) -> str:
    """A new API key. Only its hash is kept, so it cannot be shown again."""
    key = new_token()
    ApiKey.objects.create(user=user, digest=digest(key), prefix=key[:6])
    return key
