"""Taking a release out of service, and putting it back."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from hub.accounts.audit.recording import Actor, record
from hub.accounts.models import Act, Agent
from hub.errors import Conflict
from hub.projects.models import Project
from hub.validation import require_valid
from stac_export.models import Release, ReleaseWithdrawal


@transaction.atomic
def withdraw(release: Release, reason: str = "", by: Actor = Agent.COMMAND) -> None:
    require_valid(ReleaseWithdrawal(reason=reason), only=["reason"])
    ReleaseWithdrawal.objects.update_or_create(release=release, defaults={"reason": reason})
    record(by, Act.RELEASE_WITHDRAWN, release.name)


@transaction.atomic
def restore(release: Release, by: Actor = Agent.COMMAND) -> None:
    release.project.lock()
    if release.shows_too_much():
        raise Conflict(_("Its project is sensitive, and this release holds more than totals."))
    if ReleaseWithdrawal.objects.filter(release=release).delete()[0]:
        record(by, Act.RELEASE_RESTORED, release.name)


def withdraw_details(project: Project, by: Actor = Agent.COMMAND, **kwargs: Any) -> None:
    for release in Release.objects.served().filter(project=project, is_totals=False):
        withdraw(release, by=by)
