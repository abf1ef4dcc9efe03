"""Sign-in links: the way in when there is no password and no email."""

from datetime import timedelta

from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from hub.accounts.models import Role, SignInLink, User, digest, new_token
from hub.accounts.people import record_role
from hub.errors import NotAllowed

LIFETIME = timedelta(days=1)


def create_link(user: User | None, *, reusable: bool = False) -> str:
    """The path of a new link, which replaces the user's earlier ones."""
    token = new_token()
    SignInLink.objects.filter(user=user).delete()
    SignInLink.objects.create(
        user=user, digest=digest(token), expires_at=timezone.now() + LIFETIME, reusable=reusable
    )
    return reverse("enter" if user else "set-up", args=[token])


def needs_organiser() -> bool:
    return not User.objects.filter(role=Role.ORGANISER).exists()


def find_link(token: str, *, set_up: bool) -> SignInLink:
    links = SignInLink.objects.filter(
        digest=digest(token), expires_at__gt=timezone.now(), user__isnull=set_up
    )
    link = links.first()
    if link is None or (set_up and not needs_organiser()):
        raise _spent()
    return link


def spend(link: SignInLink) -> None:
    if not link.reusable and link.delete()[0] == 0:
        raise _spent()


@transaction.atomic
def create_first_organiser(link: SignInLink, user: User) -> None:
    spend(link)
    user.role, user.in_team = Role.ORGANISER, True
    user.save()
    record_role(user, by=user)


def _spent() -> NotAllowed:
    return NotAllowed(_("This link has been used or has expired. Ask whoever runs the hub for a new one."))
