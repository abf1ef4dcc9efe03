"""Taking a release out of service, and putting it back."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from hub.errors import Conflict
from hub.projects.models import Project
from hub.validation import require_valid
from stac_export.models import Release, ReleaseWithdrawal


def withdraw(release: Release, reason: str = "") -> None:
    require_valid(ReleaseWithdrawal(reason=reason), only=["reason"])
    ReleaseWithdrawal.objects.update_or_create(release=release, defaults={"reason": reason})


@transaction.atomic
def restore(release: Release) -> None:
    release.project.lock()
    if release.shows_too_much():
        raise Conflict(_("Its project is sensitive, and this release holds more than totals."))
    ReleaseWithdrawal.objects.filter(release=release).delete()


def withdraw_details(project: Project, **kwargs: Any) -> None:
    for release in Release.objects.served().filter(project=project, is_totals=False):
        withdraw(release)
