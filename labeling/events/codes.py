"""Join codes, made to be read aloud and typed on a phone."""

import secrets

# Without the look-alikes, such as 0 and O, the rhyming B, D, P and T, or vowels that could spell a word.
ALPHABET = "CFHJKLMQRWXY2345679"
LENGTH = 6


def new_code() -> str:
    return "".join(secrets.choice(ALPHABET) for _ in range(LENGTH))


def as_code(typed: str) -> str:
    """Case, spaces and dashes do not matter. What is far too long is cut, but stays too long."""
    return "".join(filter(str.isalnum, typed)).upper()[: 2 * LENGTH]
