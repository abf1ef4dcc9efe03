"""Hashing passwords fast enough for a whole room to sign in at once.

Argon2id resists guessing by the memory that it needs, and so takes a tenth of the time of Django's PBKDF2.
Django's own Argon2 hasher needs a further library, and 100 MB for each password.
"""

from typing import Any

from cryptography.exceptions import InvalidKey
from cryptography.hazmat.primitives.kdf.argon2 import Argon2id
from django.contrib.auth.hashers import BasePasswordHasher
from django.utils.encoding import force_bytes

# OWASP's recommendation.
KIBIBYTES, PASSES, LANES = 19 * 1024, 2, 1


class Argon2Hasher(BasePasswordHasher):
    """It writes what Django's does, so either can take the other's place."""

    algorithm = "argon2"

    def encode(self, password: Any, salt: str) -> str:
        hasher = Argon2id(
            salt=salt.encode(), length=32, iterations=PASSES, lanes=LANES, memory_cost=KIBIBYTES
        )
        return self.algorithm + hasher.derive_phc_encoded(force_bytes(password))

    def verify(self, password: Any, encoded: str) -> bool:
        try:
            Argon2id.verify_phc_encoded(force_bytes(password), encoded.removeprefix(self.algorithm))
        except InvalidKey:
            return False
        return True

    def must_update(self, encoded: str) -> bool:
        return f"$m={KIBIBYTES},t={PASSES},p={LANES}$" not in encoded

    def harden_runtime(self, password: str, encoded: str) -> None:
        """Argon2's cost cannot be topped up."""
