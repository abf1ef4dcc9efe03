"""Making and changing an event."""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from hub.accounts.audit.recording import record
from hub.accounts.models import Act, User
from hub.errors import HubError
from hub.projects.lifecycle import require_tasks
from hub.projects.models import Project
from hub.projects.roles import admit, give_role
from hub.validation import save_valid
from labeling.events.codes import new_code
from labeling.events.models import Event


@transaction.atomic
def save_event(event: Event, projects: Sequence[Project] | None = None, **settings: Any) -> Event:
    """Those who have joined are admitted to any project that is added."""
    for name, value in settings.items():
        setattr(event, name, value)
    save_valid(event)
    if projects is None:
        return event
    if not projects:
        raise HubError(_("Choose at least one project."))
    for project in set(projects) - set(event.listed_projects()):
        require_tasks(project)
        for user in User.objects.filter(participations__event=event):
            admit(user, project)
    event.projects.set(projects)
    return event


def renew_code(event: Event) -> None:
    """The old code stops working. Those who have joined stay."""
    save_event(event, code=new_code())


@transaction.atomic
def give_roles(person: User, projects: Sequence[Project], role: str, by: User) -> None:
    for project in projects:
        give_role(person, project, role)
        record(by, Act.ROLE_GIVEN, project.slug, role, person=person)
