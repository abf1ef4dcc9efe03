"""Sessions, signed links and encrypted tokens need every process of a hub to have one secret key."""

from django.db import connection
from django.utils.crypto import salted_hmac

from hub.errors import HubError
from hub.site.models import Secret

DIFFERS = (
    "The secret key differs from the one that the rest of this hub uses. Set TRAINATHON_SECRET_KEY to that "
    "one or, to change it on purpose, run: trainathon rekey"
)


def _fingerprint() -> str:
    return salted_hmac("fingerprint of the secret key", "", algorithm="sha256").hexdigest()


def differs() -> bool:
    is_migrated = Secret._meta.db_table in connection.introspection.table_names()
    return is_migrated and Secret.objects.exclude(fingerprint=_fingerprint()).exists()


def agree() -> None:
    """The first process to start sets the key for the others."""
    Secret.objects.get_or_create(pk=1, defaults={"fingerprint": _fingerprint()})
    if differs():
        raise HubError(DIFFERS)


def rekey() -> None:
    Secret.objects.update_or_create(pk=1, defaults={"fingerprint": _fingerprint()})
