"""Other services' keys are stored encrypted, so that a copy of the database does not give them away."""

import base64

from cryptography.fernet import Fernet, InvalidToken
from django.utils.crypto import salted_hmac

from hub.errors import Conflict


def _cipher() -> Fernet:
    """Its key is derived from the hub's secret key."""
    key = salted_hmac("stored secrets", "", algorithm="sha256").digest()
    return Fernet(base64.urlsafe_b64encode(key))


def encrypt(secret: str) -> str:
    return secret and _cipher().encrypt(secret.encode()).decode()


def decrypt(stored: str, if_lost: str) -> str:
    """`if_lost` is the refusal for when the hub's secret key has changed."""
    try:
        return stored and _cipher().decrypt(stored).decode()
    except InvalidToken:
        raise Conflict(if_lost) from None
