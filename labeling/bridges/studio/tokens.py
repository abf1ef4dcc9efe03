"""Label Studio's access token is stored encrypted, so that a copy of the database does not give it away."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from hub.errors import Conflict


def _cipher() -> Fernet:
    """Its key is derived from the hub's secret key."""
    key = salted_hmac("label-studio token", "", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))


def encrypt(token: str) -> str:
    return _cipher().encrypt(token.encode()).decode()


def decrypt(stored: str) -> str:
    try:
        return _cipher().decrypt(stored).decode()
    except InvalidToken:
        raise Conflict(
            _("The hub's secret key has changed, so Label Studio's access token is lost. Connect again.")
        ) from None
