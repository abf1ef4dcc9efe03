"""Deleting an account. The history of its tasks stays, with no author."""

from django.db import transaction
from django.utils.translation import gettext as _

from hub.accounts.models import User
from hub.accounts.people import require_another_organiser
from hub.errors import HubError
from hub.projects.models import Project


@transaction.atomic
def delete_account(user: User, name: str) -> None:
    """`name` is the account's own, given again to confirm."""
    if name.casefold() != user.username.casefold():
        raise HubError(_("That is not your name. Nothing was deleted."))
    require_another_organiser(user)
    # Their leases go with them, which frees their tasks. An answer that is on its way must land first.
    for project in (
        Project.objects.filter(pk__in=user.leases.values("task__project")).only("pk").order_by("pk")
    ):
        project.lock()
    user.delete()
