"""Which account an OpenStreetMap user has. Only their number decides: anyone can take any name there."""

import itertools
import unicodedata
from dataclasses import dataclass

from django.db import transaction
from django.utils.translation import gettext as _

from hub.accounts.models import User
from hub.accounts.names import fits_a_name
from hub.errors import Conflict

# Leaves room in a name for a number.
LONGEST_STEM = 34


@dataclass(frozen=True)
class Identity:
    id: str
    name: str


@transaction.atomic
def account_of(identity: Identity) -> User:
    """The account that is connected to it, or a new mapper's."""
    user = User.objects.filter(osm_id=identity.id).first()
    if user is None:
        user = User(username=_free_name(identity.name), osm_id=identity.id)
        user.set_unusable_password()
    user.osm_name = identity.name
    user.save()
    return user


@transaction.atomic
def connect(user: User, identity: Identity) -> None:
    if User.objects.filter(osm_id=identity.id).exclude(pk=user.pk).exists():
        raise Conflict(_("That OpenStreetMap account is connected to another account on this hub."))
    user.osm_id, user.osm_name = identity.id, identity.name
    user.save(update_fields=["osm_id", "osm_name"])


def disconnect(user: User) -> None:
    if not user.has_usable_password():
        raise Conflict(_("Choose a password first, so that you can come back."))
    user.osm_id, user.osm_name = None, ""
    user.save(update_fields=["osm_id", "osm_name"])


def _free_name(wanted: str) -> str:
    words = "".join(
        each if fits_a_name(each) else " " for each in unicodedata.normalize("NFKC", wanted)
    ).split()
    stem = "-".join(words)[:LONGEST_STEM].strip("-")
    stem = stem if any(map(str.isalnum, stem)) else "osm"
    names = itertools.chain([stem], (f"{stem}-{number}" for number in itertools.count(2)))
    return next(name for name in names if not User.objects.filter(username__iexact=name).exists())
