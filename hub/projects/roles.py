"""A person's role in one project: their role on the hub, or a higher one that they were given there."""

from django.utils.translation import gettext as _

from hub.accounts.models import Role, User
from hub.errors import HubError
from hub.projects.models import Membership, Project


def has_role(user: User, project: Project, role: Role) -> bool:
    if user.has_role(role):
        return True
    enough = Role.values[Role.values.index(role) :]
    return project.memberships.filter(user=user, role__in=enough).exists()


def require_role(user: User, project: Project, role: Role) -> None:
    if not has_role(user, project, role):
        user.require(role)


def admit(user: User, project: Project) -> Membership:
    """Let someone see the project and map in it, even if it is not open to all."""
    return project.memberships.get_or_create(user=user)[0]


def give_role(user: User, project: Project, role: str) -> None:
    if role not in Role.values or role == Role.ORGANISER:
        raise HubError(_("In one project, a person can be a mapper, a validator or an expert."))
    project.memberships.update_or_create(user=user, defaults={"role": role})
