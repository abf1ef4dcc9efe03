"""Letting someone back in to their account, with no email."""

from django.db import transaction
from django.utils.translation import gettext as _

from hub.accounts import guesses
from hub.accounts.audit.recording import Actor, record
from hub.accounts.links import create_link
from hub.accounts.models import Act, User
from hub.errors import Conflict


@transaction.atomic
def give_link(person: User, by: Actor) -> str:
    """The path of a one-time sign-in link. Whoever has it can act as that person, so it is recorded."""
    record(by, Act.LINK_MADE, person=person)
    return create_link(person)


@transaction.atomic
def reset_password(person: User, by: Actor) -> str:
    """Close every way in that an intruder could have or add, and give the path of a one-time sign-in link."""
    if person == by:
        raise Conflict(_("Change your own password on your account page."))
    # Each session holds a hash of the password, and each unusable password is different.
    person.set_unusable_password()
    person.osm_id, person.osm_name = None, ""
    person.save(update_fields=["password", "osm_id", "osm_name"])
    person.keys.all().delete()
    guesses.forget(person)
    record(by, Act.PASSWORD_RESET, person=person)
    return create_link(person)
