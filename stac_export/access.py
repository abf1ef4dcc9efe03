"""Grants, and the signatures that let a client fetch a private file without its key."""

import re

from django.db import transaction
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.translation import gettext as _

from hub.accounts.audit.recording import Actor, record
from hub.accounts.models import Act, Agent, User
from hub.accounts.people import find_user
from hub.errors import HubError
from stac_export.models import Release


@transaction.atomic
def grant(release: Release, name: str, by: Actor = Agent.COMMAND) -> None:
    if release.is_public:
        raise HubError(_("This release is public, so everyone can read it already."))
    user = find_user(name)
    if user.is_organiser:
        raise HubError(
            _("%(person)s is an organiser, and can read every release already.") % {"person": user}
        )
    if release.grants.get_or_create(user=user)[1]:
        record(by, Act.ACCESS_GRANTED, release.name, person=user)


@transaction.atomic
def revoke(release: Release, name: str, by: Actor = Agent.COMMAND) -> None:
    user = find_user(name)
    if release.grants.filter(user=user).delete()[0]:
        record(by, Act.ACCESS_REVOKED, release.name, person=user)


class Signer:
    """Signs a private release's files for one person. A signature lasts as long as their right does."""

    def __init__(self, release: Release, user: User) -> None:
        self.release, self.user = release, user
        # The grant's own id is signed, so that granting again does not revive old links.
        self.right = (
            "organiser" if user.is_organiser else release.grants.filter(user=user).values_list("pk").first()
        )

    def sign(self, path: str) -> str:
        message = f"{self.release.folder} {self.user.pk} {self.right} {path}"
        return f"{self.user.pk}-{salted_hmac(__name__, message, algorithm='sha256').hexdigest()[:32]}"


def is_signed(release: Release, path: str, signature: str) -> bool:
    match = re.fullmatch(r"([0-9]{1,18})-[0-9a-f]+", signature)
    user = User.objects.filter(pk=match[1]).first() if match else None
    if user is None:
        return False
    signer = Signer(release, user)
    return signer.right is not None and constant_time_compare(signer.sign(path), signature)
